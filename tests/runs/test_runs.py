import shutil

import numpy as np
import pytest
import torch

import tagwright
from tagwright import TagwrightError
from tagwright.chain.tagset import TagSet
from tagwright.training.loop import Loop

from tests.support import ORDERS, REVIEWS, TEXT


@pytest.mark.slow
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


def after_steps(monkeypatch, steps, action):
    """Do something to the network in mid-training."""
    take_steps = Loop.steps

    def disturbed(loop):
        for number, step in enumerate(take_steps(loop)):
            if number == steps:
                action(loop._trainee.network)
            yield step

    monkeypatch.setattr(Loop, "steps", disturbed)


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


@pytest.mark.slow
@pytest.mark.parametrize("value", [np.nan, 0.0])
def test_the_best_epoch_is_kept_when_training_goes_wrong(orders, monkeypatch, value):
    def wreck(network):
        for parameter in network.parameters():
            parameter.data.fill_(value)

    after_steps(monkeypatch, 60, wreck)
    tagger = tagwright.train(orders, orders, epochs=9)
    assert tagger.info["training"]["epoch"] < 7
    assert tagger.evaluate(orders).f1 == tagger.info["training"]["dev_score"] > 0.8


@pytest.mark.slow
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
        (ORDERS, {"settings": {"encoder": "attention"}}, "encoders cannot be 'attention'"),
        (ORDERS, {"settings": {"encoder": "transformer"}}, "a preset, not an encoder"),
        (ORDERS, {"backbone": "hf://org/name"}, "backbone has no effect without a transformer"),
        (ORDERS, {"preset": "transformer", "settings": {"window": 3}}, "window has no effect on a transformer"),
        (ORDERS, {"preset": "transformer", "vectors": ORDERS}, "reads no vectors"),
        (ORDERS, {"preset": "transformer", "gazetteers": ORDERS}, "cannot read a gazetteer"),
        (ORDERS, {"teacher_preset": "transformer"}, "no effect without --unlabelled"),
        (ORDERS, {"unlabelled": "absent.txt"}, "absent.txt: there is no such file"),
        (ORDERS, {"unlabelled": REVIEWS, "teacher_preset": "kim"}, "no preset 'kim' for tagged words"),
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


@pytest.mark.parametrize("seed", [True, np.int64(1)])
def test_a_seed_of_another_kind_of_integer_is_saved_as_one(tmp_path, seed):
    tagwright.train(REVIEWS, preset="nbsvm", seed=seed).save(tmp_path / "m")
    assert repr(tagwright.load(tmp_path / "m").info["training"]["seed"]) == "1"


@pytest.mark.slow
def test_plain_tags_may_be_numpy_strings(tmp_path):
    words = np.array([["the", "dog", "ran"], ["a", "cat", "sat"]] * 15)
    examples = [(sentence, np.array(["DET", "NOUN", "VERB"])) for sentence in words]
    tagwright.train(examples, vectors="none", epochs=20, threads=1).save(tmp_path / "m")
    assert tagwright.load(tmp_path / "m").tag([["a", "dog", "sat"]]) == [["DET", "NOUN", "VERB"]]
