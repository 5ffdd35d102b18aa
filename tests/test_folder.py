import hashlib
import json
import os
import shutil
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from pathlib import Path

import numpy as np
import onnx
import pytest

import tagwright
from tagwright import TagwrightError
from tagwright.core.finite import is_finite_graph
from tagwright.io.model_folder import files_of, read_model, write_model
from tagwright.text.pieces import Alphabet, Cutting, Method

from tests.support import ORDERS, SAVED, TEXT, run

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


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o700, 0o644), (0o750, 0o600)])
def test_a_private_folder_stays_private(tagger, copy, folder_mode, file_mode):
    copy.chmod(folder_mode)
    (copy / "word.onnx").chmod(file_mode)
    tagger.save(copy)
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


def changed(name, change, folder):
    """A copy of a saved model with good checksums, whatever the change."""
    change(saved := deepcopy(read_model(SAVED / name)))
    folder.mkdir()
    for file, content in files_of(saved).items():
        (folder / file).write_bytes(content)
    return folder


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("tagger", lambda saved: saved.config["labels"].pop()),
        ("tagger", lambda saved: saved.config.update(labels="ABCD")),
        ("tagger", lambda saved: saved.config.update(task=["tag"])),
        ("tagger", lambda saved: saved.config.update(temperature=0)),
        ("tagger", lambda saved: saved.config.update(training=None)),
        ("tagger", lambda saved: saved.config.pop("conventions")),
        ("tagger", lambda saved: saved.config.pop("gazetteers")),
        ("tagger", lambda saved: saved.config["conventions"].pop("abbreviations")),
        ("tagger", lambda saved: saved.config["conventions"].update(split_hyphens=7)),
        ("tagger", lambda saved: saved.config["architecture"].update(window=3)),
        ("tagger", lambda saved: saved.config["architecture"].update(reads_documents="no")),
        ("tagger", lambda saved: saved.arrays["lexicon"].update({"0.words.codes": np.zeros((2, 2), np.uint8)})),
        ("tagger", lambda saved: saved.arrays["lexicon"].update({"0.words.keys": np.zeros((2, 2))})),
        ("tagger", lambda saved: saved.arrays.pop("chain")),
        ("tagger", lambda saved: saved.graphs.update(word=saved.graphs["context"])),
        ("tagger", lambda saved: saved.graphs.update(word=b"nothing")),
        ("ensemble", lambda saved: saved.config["architecture"].update(marks_shared_words=True)),
        ("classifier", lambda saved: saved.config["architecture"].update(pooling=["max", "median"])),
        ("classifier", lambda saved: saved.config.update(biases=["1", "2"])),
        ("classifier", lambda saved: saved.graphs.pop("verdict")),
        ("nbsvm", lambda saved: saved.config.update(blend={})),
        ("nbsvm", lambda saved: saved.config.update(curve=[1, 2])),
    ],
)
def test_parts_that_do_not_fit_are_refused_even_with_good_checksums(tmp_path, name, change):
    with pytest.raises(TagwrightError, match="odd: has parts that do not fit"):
        tagwright.load(changed(name, change, tmp_path / "odd"))


def test_a_misfit_that_shows_only_in_use_is_one_line_too(tmp_path, capfd):
    def lengthen(saved):
        keys = saved.arrays["vocabularies"]["spelling"]
        saved.arrays["vocabularies"]["spelling"] = np.concatenate([keys + np.uint64(1), keys])

    with pytest.raises(TagwrightError, match=r"^[^\n]*train it anew[^\n]*$"):
        tagwright.load(changed("ensemble", lengthen, tmp_path / "odd")).predict(TEXT)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("header", [b"no JSON", b'{"a":{"dtype":"BF16","shape":[1],"data_offsets":[0,2]}}'])
def test_arrays_that_cannot_be_read_are_named_even_with_good_checksums(copy, header):
    content = len(header).to_bytes(8, "little") + header + bytes(2)
    manifest = json.loads((copy / "model.json").read_text())
    manifest["sha256"]["chain.safetensors"] = hashlib.sha256(content).hexdigest()
    (copy / "model.json").write_text(json.dumps(manifest))
    (copy / "chain.safetensors").write_bytes(content)
    with pytest.raises(TagwrightError, match=r"chain\.safetensors: is missing, cut short or edited"):
        tagwright.load(copy)


@pytest.mark.parametrize(
    "command", [["info"], ["check", ORDERS, "-m"], ["train", ORDERS, "--from"], ["distill", ORDERS, "--teacher"]]
)
def test_every_command_refuses_a_malformed_model_in_one_line(tmp_path, command):
    odd = changed("tagger", lambda saved: saved.graphs.update(word=saved.graphs["context"]), tmp_path / "odd")
    result = run(*command, odd, cwd=tmp_path)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1), result.stderr
    assert "do not fit" in result.stderr


def spoil_graph(saved, name, value):
    model = onnx.load_from_string(saved.graphs[name])
    tensor = model.graph.initializer[-1]
    weights = onnx.numpy_helper.to_array(tensor).copy()
    weights.flat[-1] = value
    tensor.CopyFrom(onnx.numpy_helper.from_array(weights, tensor.name))
    saved.graphs[name] = model.SerializeToString()


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("tagger", lambda saved, value: spoil_graph(saved, "word", value)),
        ("tagger", lambda saved, value: spoil_graph(saved, "context", value)),
        ("pairs", lambda saved, value: spoil_graph(saved, "verdict", value)),
        ("tagger", lambda saved, value: saved.arrays["chain"]["transitions"].fill(value)),
        ("tagger", lambda saved, value: saved.arrays["lexicon"]["0.words.steps"].fill(value)),
        ("nbsvm", lambda saved, value: saved.arrays["ngrams"]["weights"].fill(value)),
        ("nbsvm", lambda saved, value: saved.config.update(biases=[0, value])),
    ],
)
def test_weights_that_are_not_finite_are_neither_loaded_nor_saved(tmp_path, name, spoil, value):
    odd = changed(name, lambda saved: spoil(saved, value), tmp_path / "odd")
    with pytest.raises(TagwrightError, match="odd: has NaN or infinite weights"):
        tagwright.load(odd)
    with pytest.raises(TagwrightError, match="NaN or infinite weights"):
        write_model(read_model(odd), tmp_path / "again")
    assert list(tmp_path.iterdir()) == [odd]


@pytest.mark.parametrize("value", [1.0, np.nan])
@pytest.mark.parametrize(
    "attributes",
    [
        lambda value: {"value_float": value},
        lambda value: {"value_floats": [0.0, value]},
        lambda value: {"value": onnx.helper.make_tensor("t", onnx.TensorProto.FLOAT, [2], [0, value])},
        lambda value: {"value": onnx.helper.make_tensor("t", onnx.TensorProto.DOUBLE, [2], [0, value])},
        lambda value: {"value": onnx.numpy_helper.from_array(np.array([0, value], np.float16))},
    ],
)
def test_a_graphs_constants_count_as_weights(attributes, value):
    node = onnx.helper.make_node("Constant", [], ["output"], **attributes(value))
    model = onnx.helper.make_model(onnx.helper.make_graph([node], "graph", [], []))
    assert is_finite_graph(model.SerializeToString()) == (value == 1)


def test_a_word_piece_may_score_minus_infinity_but_not_nan(tmp_path):
    def with_pieces(saved, score):
        lexicon = saved.arrays["lexicon"]
        table = {name: lexicon.pop(f"0.words.{name}") for name in ("keys", "codes", "steps")}
        table["scores"] = np.full(len(table["keys"]), score, np.float32)
        table["cutting"] = Cutting(Method.LONGEST_FIRST, Alphabet.WORDPIECE, True, True).to_array()
        lexicon.update({f"0.tokenizer_pieces.{name}": array for name, array in table.items()})

    model = tagwright.load(changed("tagger", lambda saved: with_pieces(saved, -np.inf), tmp_path / "sound"))
    assert model.info["vectors"][0]["kind"] == "tokenizer_pieces"
    with pytest.raises(TagwrightError, match="train it anew"):
        tagwright.load(changed("tagger", lambda saved: with_pieces(saved, np.nan), tmp_path / "odd"))
