import subprocess
import sys
from copy import deepcopy

import msgspec
import numpy as np
import onnx
import pytest

import tagwright
from tagwright import TagwrightError
from tagwright.core.saved_model import SavedModel
from tagwright.io.model_folder import read_model_files, write_model
from tagwright.tasks.registry import TASKS
from tagwright.text.pieces import Alphabet, Cutting, Method

from tests.support import ORDERS, SAVED, TEXT, run


def test_predicting_never_imports_pytorch(model_folder):
    code = f"import sys, tagwright; tagwright.load({str(model_folder)!r}).predict('a'); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_opening_a_model_imports_no_reader_of_labelled_data():
    code = "import sys, tagwright; tagwright.load(); print('tagwright.io.formats' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def changed(name, change, folder):
    """A copy of a saved model with good checksums, whatever the change."""
    saved = deepcopy(read_model_files(SAVED / name))
    change(saved)
    folder.mkdir()
    for file, content in saved.contents().items():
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
        ("tagger", lambda saved: saved.config.update(labels=["A", "A", "B", "C"])),
        ("tagger", lambda saved: saved.config.update(unheard_of=1)),
        ("tagger", lambda saved: saved.config["architecture"].pop("layers")),
        ("tagger", lambda saved: saved.config["conventions"].update(split_everything=True)),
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


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [["info"], ["check", ORDERS, "-m"], ["train", ORDERS, "--from"], ["distill", ORDERS, "--teacher"]]
)
def test_every_command_refuses_a_malformed_model_in_one_line(tmp_path, command):
    odd = changed("tagger", lambda saved: saved.graphs.update(word=saved.graphs["context"]), tmp_path / "odd")
    result = run(*command, odd, cwd=tmp_path)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1), result.stderr
    assert "do not fit" in result.stderr


def unchecked(folder):
    config, graphs, arrays = read_model_files(folder)
    return SavedModel(msgspec.convert(config, TASKS[config["task"]].description), graphs, arrays)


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
        write_model(unchecked(odd), tmp_path / "again")
    assert list(tmp_path.iterdir()) == [odd]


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


def test_min_score(model_folder, classifier_folder, tagger):
    text = "Town by nine to paper Cape three mugs Friday of"
    spans = tagger.predict(text)
    least = sorted(span.score for span in spans)[1]
    kept = tagwright.load(model_folder, min_score=least).predict(text)
    assert kept == [span for span in spans if span.score >= least]
    assert len(kept) < len(spans)
    assert tagwright.load(classifier_folder, min_score=1).predict("the").label is None
