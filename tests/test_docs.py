"""The manual's examples run. Those that need a network, a cluster or a corpus are marked as not run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    blocks = re.findall(
        rf"(?<!<!-- not run -->\n)^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE
    )
    # The environment is there already, and benchmarks take hours.
    setting_up = r"python3 -m venv \S+ && |\S+pip install \S+ && |\.venv/bin/"
    return [
        re.sub(setting_up, "", block) for block in blocks if not re.search("scripts/test|benchmarks/|recipes/", block)
    ]


@pytest.mark.parametrize(
    ("page", "language"),
    [(page, language) for page in PAGES for language in ("sh", "python") if examples(page, language)],
    ids=lambda value: getattr(value, "name", value),
)
def test_examples_run(page, language, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    code = "\n".join(examples(page, language))
    if language == "python":
        exec(code, {})
    else:
        subprocess.run(["bash", "-euo", "pipefail", "-c", code], check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "code", page.read_text())
    for name, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", prose)):
        target = page.parent / name if name else page
        assert target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]
