import json
import shutil
import sys
from copy import deepcopy
from pathlib import Path

import pytest
from conftest import TEXT

import tagwright
from tagwright import TagwrightError
from tagwright.runtime.folder import read_model, write_model

FILES = [
    "model.json",
    "word.onnx",
    "context.onnx",
    "lexicon.safetensors",
    "vocabularies.safetensors",
    "chain.safetensors",
]


@pytest.fixture
def copy(model_folder, tmp_path):
    return shutil.copytree(model_folder, tmp_path / "copy")


def test_a_model_holds_no_sentence_and_no_path(model_folder):
    assert sorted(path.name for path in model_folder.iterdir()) == sorted(FILES)
    content = b"".join(path.read_bytes() for path in model_folder.iterdir())
    for private in [
        "invoice",
        "Nairobi",
        str(model_folder.parent),
        str(Path(tagwright.__file__).parent),
        sys.prefix + "/",
    ]:
        assert private.encode() not in content


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:99] + b"!" + data[100:], None])
def test_a_damaged_file_is_named(copy, name, damage):
    if damage:
        (copy / name).write_bytes(damage((copy / name).read_bytes()))
    else:
        (copy / name).unlink()
    with pytest.raises(TagwrightError, match=name):
        tagwright.load(copy)


def test_edited_labels_are_refused_but_line_endings_may_change(copy, tagger):
    manifest = copy / "model.json"
    manifest.write_bytes(manifest.read_bytes().replace(b"\n", b"\r\n"))
    assert tagwright.load(copy).predict(TEXT) == tagger.predict(TEXT)
    manifest.write_bytes(manifest.read_bytes().replace(b"CITY", b"TOWN"))
    with pytest.raises(TagwrightError, match="edited"):
        tagwright.load(copy)


def test_a_newer_format_asks_for_an_upgrade(copy):
    (copy / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(TagwrightError, match=r"format 99.*upgrade"):
        tagwright.load(copy)


@pytest.mark.parametrize("name", ["notes.txt", "model.json", "word.onnx"])
def test_a_folder_with_other_files_is_left_alone(tagger, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(TagwrightError, match="other files"):
        tagger.save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_saving_replaces_an_earlier_model_and_leaves_nothing_else(tagger, copy):
    (copy / "word.onnx").write_bytes(b"")
    tagger.save(copy)
    assert tagwright.load(copy).predict(TEXT) == tagger.predict(TEXT)
    assert list(copy.parent.iterdir()) == [copy]


def test_a_full_disk_leaves_the_earlier_model(tagger, copy, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(TagwrightError, match="No space left"):
        tagger.save(copy)
    assert tagwright.load(copy).predict(TEXT) == tagger.predict(TEXT)
    assert list(copy.parent.iterdir()) == [copy]


@pytest.mark.parametrize(
    "change",
    [
        lambda saved: saved.config["labels"].pop(),
        lambda saved: saved.config.update(temperature=0),
        lambda saved: saved.config["architecture"].update(marks_shared_words=True),
        lambda saved: saved.config.pop("conventions"),
        lambda saved: saved.config["architecture"].update(window=3),
        lambda saved: saved.arrays["lexicon"].update({"0.words.codes": saved.arrays["lexicon"]["0.words.codes"][:2]}),
        lambda saved: saved.arrays["chain"]["transitions"].fill(float("nan")),
        lambda saved: saved.graphs.update(word=saved.graphs["context"]),
        lambda saved: saved.graphs.update(word=b"nothing"),
    ],
)
def test_parts_that_do_not_fit_are_refused_even_with_good_checksums(model_folder, tmp_path, change):
    change(saved := deepcopy(read_model(model_folder)))
    write_model(saved, tmp_path / "odd")
    with pytest.raises(TagwrightError, match="odd: has parts that do not fit"):
        tagwright.load(tmp_path / "odd")
