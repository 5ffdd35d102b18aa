import hashlib
import json
import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tagwright
from tagwright import TagwrightError
from tagwright.io.model_folder import write_model
from tagwright.tasks.loading import read_model

from tests.support import SAVED, TEXT

FILES = [
    "model.json",
    "word.onnx",
    "context.onnx",
    "lexicon.safetensors",
    "vocabularies.safetensors",
    "chain.safetensors",
]


@pytest.fixture
def copy(small_tagger, tmp_path):
    small_tagger.save(tmp_path / "copy")
    return tmp_path / "copy"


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


def test_edited_labels_are_refused_but_line_endings_may_change(copy, small_tagger):
    manifest = copy / "model.json"
    manifest.write_bytes(manifest.read_bytes().replace(b"\n", b"\r\n"))
    assert tagwright.load(copy).predict(TEXT) == small_tagger.predict(TEXT)
    manifest.write_bytes(manifest.read_bytes().replace(b"CITY", b"TOWN"))
    with pytest.raises(TagwrightError, match=r"model\.json: is missing, cut short or edited"):
        tagwright.load(copy)


def test_a_newer_format_asks_for_an_upgrade(copy):
    (copy / "model.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(TagwrightError, match=r"format 99.*upgrade"):
        tagwright.load(copy)


@pytest.mark.parametrize("name", ["notes.txt", "model.json", "word.onnx"])
def test_a_folder_with_other_files_is_left_alone(small_tagger, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(TagwrightError, match="other files"):
        small_tagger.save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_saving_replaces_an_earlier_model_and_leaves_nothing_else(small_tagger, copy):
    (copy / "word.onnx").write_bytes(b"")
    small_tagger.save(copy)
    assert tagwright.load(copy).predict(TEXT) == small_tagger.predict(TEXT)
    assert list(copy.parent.iterdir()) == [copy]


def test_a_full_disk_leaves_the_earlier_model(small_tagger, copy, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(TagwrightError, match="No space left"):
        small_tagger.save(copy)
    assert tagwright.load(copy).predict(TEXT) == small_tagger.predict(TEXT)
    assert list(copy.parent.iterdir()) == [copy]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o700, 0o644), (0o750, 0o600)])
def test_a_private_folder_stays_private(small_tagger, copy, folder_mode, file_mode):
    copy.chmod(folder_mode)
    (copy / "word.onnx").chmod(file_mode)
    small_tagger.save(copy)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (copy, copy / "word.onnx")] == [folder_mode, file_mode]


@pytest.fixture
def old_and_new():
    return read_model(SAVED / "classifier"), read_model(SAVED / "pairs")


@pytest.mark.parametrize("given", ["run", "run/model"])
def test_loading_at_each_step_of_a_save_gets_a_whole_model(old_and_new, tmp_path, monkeypatch, given):
    old, new = old_and_new
    write_model(old, tmp_path / "run" / "model")
    rename, seen = Path.rename, []

    def rename_and_load(source, target):
        rename(source, target)
        seen.append(read_model(tmp_path / given).graphs)

    monkeypatch.setattr(Path, "rename", rename_and_load)
    write_model(new, tmp_path / "run" / "model")
    assert seen == [old.graphs, new.graphs]


@pytest.mark.parametrize("name", ["model.json", "context.onnx", "ngrams.safetensors"])
def test_saving_in_the_middle_of_a_load_gives_the_new_model(old_and_new, tmp_path, monkeypatch, name):
    old, new = old_and_new
    write_model(old, tmp_path / "m")
    read_bytes = Path.read_bytes

    def save_and_read(path):
        if path.name == name:
            monkeypatch.undo()
            write_model(new, tmp_path / "m")
        return read_bytes(path)

    monkeypatch.setattr(Path, "read_bytes", save_and_read)
    assert read_model(tmp_path / "m").graphs == new.graphs


def test_loading_while_another_thread_saves(old_and_new, tmp_path):
    write_model(old_and_new[0], tmp_path / "m")
    with ThreadPoolExecutor(1) as pool:
        saves = [pool.submit(write_model, model, tmp_path / "m") for model in old_and_new * 20]
        while not saves[-1].done():
            assert read_model(tmp_path / "m").graphs in [model.graphs for model in old_and_new]
    assert [save.exception() for save in saves] == [None] * 40


@pytest.mark.parametrize("header", [b"no JSON", b'{"a":{"dtype":"BF16","shape":[1],"data_offsets":[0,2]}}'])
def test_arrays_that_cannot_be_read_are_named_even_with_good_checksums(copy, header):
    content = len(header).to_bytes(8, "little") + header + bytes(2)
    manifest = json.loads((copy / "model.json").read_text())
    manifest["sha256"]["chain.safetensors"] = hashlib.sha256(content).hexdigest()
    (copy / "model.json").write_text(json.dumps(manifest))
    (copy / "chain.safetensors").write_bytes(content)
    with pytest.raises(TagwrightError, match=r"chain\.safetensors: is missing, cut short or edited"):
        tagwright.load(copy)
