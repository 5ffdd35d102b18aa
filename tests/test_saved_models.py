"""Models that earlier releases saved must open and predict as they did. Never change or remake those in `saved`."""

import json
from pathlib import Path

import pytest

import tagwright

FOLDERS = sorted(path.parent for path in (Path(__file__).parent / "saved").glob("format-*/*/model.json"))


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(rounded, value))
    return pytest.approx(value, abs=1e-3) if isinstance(value, float) else value


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: f"{folder.parent.name}-{folder.name}")
def test_a_saved_model_predicts_as_recorded(folder, tmp_path):
    records = json.loads(folder.with_suffix(".json").read_text(encoding="utf-8"))
    inputs = [(record["text"], record["text_pair"]) if "text_pair" in record else record["text"] for record in records]
    tagwright.load(folder).save(tmp_path / "again")
    for model in map(tagwright.load, (folder, tmp_path / "again")):
        assert list(map(model.record, inputs, model.predict_many(inputs))) == rounded(records)


def test_every_task_has_one():
    assert {tagwright.load(folder).task for folder in FOLDERS} == {"tag", "srl", "classify", "pair"}
