import csv
import shutil

import numpy as np
import pytest
import torch
from matplotlib.figure import Figure

import tagwright
from tagwright import TagwrightError
from tagwright.chain.tagset import TagSet
from tagwright.core.examples import Corpus, Document, Sentence
from tagwright.core.schemes import Chunk
from tagwright.fitting.presets import preset_named
from tagwright.fitting.settings import configured
from tagwright.tasks.spans.scoring_files import score_file
from tagwright.tasks.spans.supervision import supervision
from tagwright.text.tokens import MAX_SENTENCE
from tagwright.training import run
from tagwright.training.run_folders import dated_run
from tagwright.training.split import hold_out

from tests.support import ORDERS, REVIEWS, TEXT


def test_the_same_seed_gives_the_same_model_and_leaves_the_callers_random_state(orders):
    state = torch.get_rng_state()
    first, second = (tagwright.train(orders, epochs=2, threads=2).saved for _ in range(2))
    assert first.graphs == second.graphs
    assert torch.equal(state, torch.get_rng_state())


def test_plain_tags_from_a_few_examples_in_memory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = [(["the", "dog", "house", "fell"], ["DET", "NOUN", "NOUN", "VERB"]), (["it", "fell"], ["PRON", "VERB"])]
    tagger = tagwright.train(examples, threads=1)
    assert tagger.tag([words for words, _ in examples]) == [tags for _, tags in examples]
    assert [span.text for span in tagger.predict("the dog house fell")] == examples[0][0]
    assert tagger.evaluate(examples).accuracy == 1
    assert not list(tmp_path.iterdir())


def test_a_run_leaves_reports_beside_the_model(model_folder, tagger):
    reports = model_folder.with_name("orders.run")
    assert sorted(path.name for path in reports.iterdir()) == [
        "log",
        "predictions.conll",
        "results.txt",
        "training.png",
    ]
    assert "gold \\ predicted" in (reports / "log").read_text()
    rows = (reports / "results.txt").read_text().split("\n\n")[1].splitlines()
    assert [line[:3] for line in rows] == ["x :", "y*:", "y':"]
    assert score_file(reports / "predictions.conll", tagwright.Reading()).f1 == tagger.info["training"]["dev_score"]


def after_steps(monkeypatch, steps, action):
    """Do something to the network in mid-training."""
    fit = run.fit

    def disturbed(network, *arguments):
        for number, step in enumerate(fit(network, *arguments)):
            if number == steps:
                action(network)
            yield step

    monkeypatch.setattr(run, "fit", disturbed)


def interrupt(_):
    raise KeyboardInterrupt


def diverge(network):
    next(network.parameters()).data.fill_(np.nan)


@pytest.mark.parametrize(("mishap", "error"), [(interrupt, KeyboardInterrupt), (diverge, TagwrightError)])
def test_the_best_model_so_far_and_the_earlier_one_both_survive(
    orders, model_folder, tagger, tmp_path, monkeypatch, mishap, error
):
    output = shutil.copytree(model_folder, tmp_path / "results" / "ner" / "v1" / "model")
    after_steps(monkeypatch, 30, mishap)
    with pytest.raises(error):
        tagwright.train(orders, epochs=9, output=output)
    assert tagwright.load(output).predict(TEXT) == tagger.predict(TEXT)
    assert tagwright.load(output.with_name("model.run")).info["training"]["epochs"] == 9


def test_runs_that_start_together_get_their_own_folders_and_leave_none_empty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with dated_run("fast") as first, dated_run("fast") as second:
        assert first.reports != second.reports
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("value", [np.nan, 0.0])
def test_the_best_epoch_is_kept_when_training_goes_wrong(orders, monkeypatch, value):
    def wreck(network):
        for parameter in network.parameters():
            parameter.data.fill_(value)

    after_steps(monkeypatch, 60, wreck)
    tagger = tagwright.train(orders, orders, epochs=9)
    assert tagger.info["training"]["epoch"] < 7
    assert tagger.evaluate(orders).f1 == tagger.info["training"]["dev_score"] > 0.8


def test_weights_that_the_last_step_made_nan_are_not_kept(monkeypatch):
    after_steps(monkeypatch, 0, diverge)
    with pytest.raises(TagwrightError, match="diverged"):
        tagwright.train([(["Lima"], ["B-CITY"])], preset="linear-crf", epochs=1)


def test_a_tagger_that_learned_nothing_fails_and_leaves_the_earlier_model(model_folder, tagger, tmp_path, monkeypatch):
    def always_outside(network):
        for parameter in network.parameters():
            parameter.data.fill_(0)
        network.head.transitions.data[:, TagSet(tagger.labels).outside] = 1000

    output = shutil.copytree(model_folder, tmp_path / "m")
    after_steps(monkeypatch, 0, always_outside)
    with pytest.raises(TagwrightError, match="learned nothing: its F1 on the dev data is 0; raise --epochs"):
        tagwright.train(ORDERS, preset="linear-crf", epochs=1, output=output)
    assert tagwright.load(output).fingerprint == tagger.fingerprint
    assert [path.name for path in (tmp_path / "m.run").iterdir()] == ["log"]


GOOD_AND_BAD = [("good food", "up"), ("bad food", "down"), ("so good", "up"), ("so bad", "down")]


@pytest.mark.parametrize(
    ("examples", "dev", "message"),
    [
        ([("same", "up"), ("same", "down"), ("same", "up")], None, "it always answers 'up'; pass --set balance=1"),
        (GOOD_AND_BAD, [("good day", "down"), ("bad day", "up")], "0 there, and 100 on the training data"),
    ],
)
def test_a_classifier_that_learned_nothing_leaves_no_model(tmp_path, examples, dev, message):
    with pytest.raises(TagwrightError, match=f"learned nothing.*{message}"):
        tagwright.train(examples, dev, preset="nbsvm", output=tmp_path / "m")
    assert [path.name for path in tmp_path.iterdir()] == ["m.run"]


def test_a_trial_in_memory_that_learned_nothing_is_only_a_warning(caplog):
    model = tagwright.train([("same", "up"), ("same", "down"), ("same", "up")], preset="nbsvm")
    assert model.labels == ["down", "up"]
    assert "learned nothing" in caplog.text


def test_the_reported_score_is_that_of_the_balanced_model(tmp_path):
    examples = [(f"same {number}", "rare" if number % 5 == 0 else "usual") for number in range(40)]
    dev = [("same thing", "rare"), ("same 1", "usual"), ("same 5", "rare"), *[("same", "usual")] * 5]
    model = tagwright.train(examples, dev, preset="nbsvm", settings={"balance": 1}, output=tmp_path / "m")
    with (tmp_path / "m.run" / "predictions.csv").open(newline="") as file:
        reported = [float(row["score"]) for row in csv.DictReader(file)]
    assert reported == pytest.approx([model.predict(text).score for text, _ in dev], abs=1e-3)


def test_one_answer_to_a_small_dev_set_is_only_a_warning(caplog):
    model = tagwright.train(GOOD_AND_BAD, [("good day", "up"), ("good grief", "down")], preset="nbsvm")
    assert model.predict("bad").label == "down"
    assert "no more accurate than always answering" in caplog.text


def test_a_fold_that_learned_nothing_counts_with_its_score():
    examples = [("same", label) for label in ["up", "up", "up", "down"] * 2]
    assert [fold.accuracy for fold in tagwright.cross_validate(examples, 2, preset="nbsvm")] == [0.75, 0.75]


def test_dev_data_without_spans_is_set_aside(orders, caplog):
    tagger = tagwright.train(orders, [(["Thank", "you"], ["O", "O"])], preset="linear-crf", epochs=3)
    assert "dev data has no labels" in caplog.text
    assert "dev_score" not in tagger.info["training"]
    assert tagger.evaluate(orders).f1 > 0.8


@pytest.mark.parametrize(
    ("data", "dev", "name"), [(GOOD_AND_BAD, None, "training"), (REVIEWS, REVIEWS, "training"), (REVIEWS, None, "dev")]
)
def test_every_score_says_which_data_it_is_on(tmp_path, monkeypatch, data, dev, name):
    titles = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: titles.append(figure.axes[-1].get_title()))
    tagwright.train(data, dev, preset="nbsvm", output=tmp_path / "m")
    log = (tmp_path / "m.run" / "log").read_text()
    assert f"On the {name} data: macro F1" in log
    assert f"Scores on the {name} data" in log
    assert titles == [f"accuracy on the {name} data"]
    assert (tmp_path / "m.run" / "results.txt").read_text().startswith("# This is training") == (name == "training")


def test_dev_data_that_is_the_training_data_is_named_in_each_epoch_and_in_the_model(model_folder, tagger):
    log = (model_folder.with_name("orders.run") / "log").read_text()
    assert ", training F1" in log
    assert "dev F1" not in log
    assert tagger.info["training"]["dev_data"] == "the training data"


def test_dev_data_that_shares_much_with_the_training_data_gets_a_warning(caplog):
    tagwright.train(GOOD_AND_BAD, [*GOOD_AND_BAD[:3], ("bad day", "down")], preset="nbsvm")
    assert "75% of the dev examples are in the training data too" in caplog.text


def test_the_dev_split_keeps_documents_whole_and_every_label_in_training(orders):
    rare = [Document([Sentence(["x"], [Chunk(0, 1, f"RARE{index}")])]) for index in range(30)]
    corpus = Corpus([*orders.documents, *rare])
    train, dev = hold_out(corpus, seed=0)
    assert train.label_counts().keys() == corpus.label_counts().keys()
    assert 20 <= len(dev.sentences()) <= 30
    assert sorted(map(id, [*train.documents, *dev.documents])) == sorted(map(id, corpus.documents))


def test_one_long_document_is_split_too(orders):
    train, dev = hold_out(Corpus.of([orders.sentences()]), seed=0)
    assert (len(train.sentences()), len(dev.sentences())) == (180, 20)


def test_a_chunk_across_the_sentence_limit_stays_legal():
    tags = TagSet(["X"])
    rules, _ = supervision([Sentence(["a"] * 1200, [Chunk(990, 1010, "X")])], tags)
    assert tags.closes[rules[MAX_SENTENCE - 1]]
    assert tags.opens[rules[MAX_SENTENCE]]
    assert (tags.label_of[rules[990:1010]] == 0).all()


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (ORDERS, {"preset": "quick"}, "choose from accurate, bag"),
        (ORDERS, {"epochs": 0}, "epochs must be"),
        (ORDERS, {"vectors": "absent.txt"}, "absent.txt: there is no such file"),
        (ORDERS, {"dev": [(["a"], ["NOUN"])]}, "only one of the training and dev data marks spans"),
        (ORDERS, {"dev": [(["a"], ["B-TOWN"])], "preset": "linear-crf"}, r"labels \(TOWN\) are none of the training"),
        (ORDERS, {"preset": "kim"}, "no preset 'kim' for tagged words"),
        (ORDERS, {"task": "pair"}, "where labelled pairs of texts are needed"),
        (ORDERS, {"settings": {"state_widht": 3}}, "did you mean state_width"),
        (ORDERS, {"settings": {"encoder": "transformer"}}, "encoders cannot be 'transformer'"),
        (ORDERS, {"settings": {"dropout": {"inputs": 1}}}, "dropout.inputs cannot be 1"),
        (ORDERS, {"settings": {"window": 4}}, "odd number"),
        (ORDERS, {"vectors": "none", "settings": {"features": "none"}}, "sees nothing of a word"),
        (ORDERS, {"start_from": "built-in", "preset": "fast"}, "keeps the model's preset"),
        ([("a", "x"), ("b", "x")], {}, "every text has the label 'x'"),
        ([("a " * 1_000_001, "x"), ("b", "y")], {}, "example 1: a text of 2,000,002 characters"),
        ([(["a"], ["O"])], {}, "nothing to learn"),
        ([], {}, "no examples"),
    ],
)
def test_mistakes_are_refused(data, options, message):
    with pytest.raises(TagwrightError, match=message):
        tagwright.train(data, **options)


@pytest.mark.parametrize("folder", ["ner", "ner.run"])
def test_an_occupied_output_is_refused_before_training(tmp_path, folder):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "results.txt").write_text("mine")
    with pytest.raises(TagwrightError, match=folder):
        tagwright.train(ORDERS, output=tmp_path / "ner")
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_lample_without_characters_still_sees_capitals():
    lample = preset_named("lample")
    assert configured(lample, {"characters": "none"}).architecture.features == "casing"
    assert configured(lample, {"characters": "none", "features": "none"}).architecture.features == "none"
    assert configured(lample, {"characters": "cnn"}).architecture.features == "none"
