import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import serving


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium and not os.environ.get("TAGWRIGHT_TEST_ALL"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"]).new_page()


def test_the_page_shows_spans_keeps_markup_as_text_and_filters(page, model_folder, tagger):
    text, fetched = "👩‍💻😀 <img src=x onerror=alert(1)> Send mugs to Cape Town", []
    page.on("request", lambda request: fetched.append(request.url))
    with serving("-m", model_folder, "--token", "sesame") as (url, _):
        page.goto(url)
        page.fill("#text", text)
        page.fill("#token", "sesame")
        expect(page.locator("mark")).to_have_text([span.text for span in tagger.predict(text)])
        assert page.inner_text("#result") == text
        assert page.locator("img").count() == 0
        page.fill("#least", "1")
        expect(page.locator("mark")).to_have_count(0)
    assert all(address.startswith(url) for address in fetched)


def test_the_page_explains_a_classifier(page, classifier_folder):
    with serving("-m", classifier_folder) as (url, _):
        page.goto(url)
        text = "😀 <b>The lamp</b> was awful"
        page.fill("#text", text)
        expect(page.locator("mark").first).to_have_text("negative")
        assert page.locator("#result p").last.inner_text() == text
        assert any("awful" in shown for shown in page.locator("mark").all_inner_texts())
