import os
import re
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from tagwright.server import endpoint
from tagwright.server.app import create_app

from tests.support import TEXT, entities, inputs_for, serving


@pytest.fixture(scope="module")
def client(tagger):
    with TestClient(create_app(tagger, max_body=100_000, max_text=50_000)) as client:
        yield client


def test_answers_have_the_shape_of_pipelines(client, tagger):
    long = TEXT * 300
    assert client.post("/predict", json={"inputs": TEXT}).json() == entities(tagger, TEXT)
    assert client.post("/predict", json={"inputs": [TEXT, "", long]}).json() == [
        entities(tagger, t) for t in (TEXT, "", long)
    ]
    assert client.post("/predict", json={"inputs": []}).json() == []


def test_every_kind_of_model(any_model):
    inputs = inputs_for(any_model)
    sent = (
        [dict(zip(["text", "text_pair"], pair, strict=True)) for pair in inputs] if any_model.task == "pair" else inputs
    )
    with TestClient(create_app(any_model)) as client:
        answers = client.post("/predict", json={"inputs": sent}).json()
        alone = client.post("/predict", json={"inputs": sent[2], "parameters": {"top_k": None}}).json()
    results = list(any_model.predict_many(inputs))
    if any_model.task.labels_texts:
        assert [(answer["label"], answer["score"]) for answer in answers] == [result[:2] for result in results]
        assert {item["label"]: item["score"] for item in alone} == results[2].scores
    else:
        assert (list(map(len, answers)), alone) == (list(map(len, results)), answers[2])


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b"secret", 400, "Invalid JSON"),
        (b'{"inputs": "secret \xff"}', 400, "UTF-8"),
        (b'{"text": "secret"}', 422, '"inputs"'),
        (b'{"inputs": ["secret", 1]}', 422, "list of up to"),
        (b'{"inputs": {"text": "secret", "text_pair": ""}}', 422, "not pairs"),
        (b'{"inputs": "secret", "parameters": {"top_k": 0}}', 422, "parameters.top_k"),
        (b'{"inputs": "secret", "parameters": {"topk": 3}}', 422, "unknown field `topk`; the parameters are top_k"),
        (b'{"inputs": "secret", "parameters": {"top_k": 3}}', 422, "for classifiers"),
        (b'{"inputs": "secret", "parameters": {"offsets": "bytes"}}', 422, "parameters.offsets"),
        (b'{"inputs": "secret", "parameters": {"ignore_labels": ["TOWN"]}}', 422, "choose from CITY"),
        (b'{"inputs": "secret", "other": ' + b"[" * 90_000, 400, "Invalid JSON"),
        (b'{"inputs": "' + b"secret " * 9_000 + b'"}', 413, "--max-text"),
        (b'{"inputs": [' + b'"",' * 10_000 + b'"secret"]}', 422, "list of up to"),
        (b" " * 100_001, 413, "--max-body"),
        (iter([b" " * 60_000] * 2), 413, "--max-body"),
    ],
    ids=range(15),
)
def test_refusals_name_the_cause_and_quote_nothing(client, body, status, message):
    response = client.post("/predict", content=body)
    assert response.status_code == status
    assert message in response.json()["detail"]
    assert "secret" not in response.text


def test_openapi_describes_the_request(client):
    description = client.get("/openapi.json").json()["paths"]["/predict"]["post"]
    assert description["requestBody"]["content"]["application/json"]["schema"]["required"] == ["inputs"]
    assert "$defs" not in str(description)
    assert description["responses"].keys() >= {"200", "413", "422", "503"}
    document = client.get("/openapi.json")
    referred = set(re.findall(r'"#/components/schemas/(\w+)"', document.text))
    assert {"Parameters", "Entity"} <= referred <= document.json()["components"]["schemas"].keys()


def test_a_long_document_does_not_hold_up_a_short_one(client, monkeypatch):
    started, release = Event(), Event()
    monkeypatch.setattr(endpoint, "results_for", lambda *_: (started.set(), release.wait(60), [[]])[2])
    with ThreadPoolExecutor() as pool:
        long = pool.submit(client.post, "/predict", json={"inputs": TEXT * 100})
        assert started.wait(60)
        assert client.post("/predict", json={"inputs": TEXT}).json()
        assert not long.done()
        release.set()


def test_workers_token_metrics_and_silence(model_folder, tagger):
    texts = [f"Send {n} mugs to Lima" for n in range(40)]
    with (
        serving("-m", model_folder, "--workers", 2, "--token", "sesame") as (url, process),
        ThreadPoolExecutor(8) as pool,
    ):
        assert url.startswith("http://127.0.0.1:")
        headers = {"Authorization": "Bearer sesame"}
        answers = pool.map(
            lambda text: httpx.post(url + "predict?Lima", json={"inputs": text}, headers=headers, timeout=60).json(),
            texts,
        )
        assert list(answers) == [entities(tagger, text) for text in texts]
        assert httpx.post(url + "predict", headers={"Authorization": "Bearer other"}).status_code == 401
        assert httpx.get(url + "metrics").status_code == 401
        assert 'tagwright_requests_total{status="200"} 40.0' in httpx.get(url + "metrics", headers=headers).text
        process.terminate()
        assert process.stdout.read() == ""


def test_a_request_under_way_is_answered_before_stopping(model_folder, tagger):
    with serving("-m", model_folder) as (url, process):

        def slowly():
            yield b'{"inputs": '
            time.sleep(0.5)
            process.send_signal(signal.SIGTERM)
            time.sleep(0.5)
            yield f'"{TEXT}"}}'.encode()

        assert httpx.post(url + "predict", content=slowly()).json() == entities(tagger, TEXT)
        process.wait(30)
        assert process.stdout.read() == ""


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
        page.fill("#text", text := "😀 <b>The lamp</b> was awful")
        expect(page.locator("mark").first).to_have_text("negative")
        assert page.locator("#result p").last.inner_text() == text
        assert any("awful" in shown for shown in page.locator("mark").all_inner_texts())
