import csv
import random
from itertools import chain, repeat
from statistics import fmean

import pytest

import tagwright
from tagwright.core.corpus import Corpus
from tagwright.io.data import as_corpus
from tagwright.runs.split import small_folds
from tagwright.tasks.spans.scores import SpanScores


def noisy_texts(count, seed):
    """A word tells the label three times in four. The other words can only be memorised."""
    choose = random.Random(seed)
    labels = ["a", "b"] * (count // 2)
    clues = [label if choose.random() < 0.75 else "ba"[label == "b"] for label in labels]
    filler = [" ".join(f"w{choose.randrange(300)}" for _ in range(5)) for _ in labels]
    return [(f"{clue} {words}", label) for clue, words, label in zip(clues, filler, labels, strict=True)]


def test_few_texts_get_an_estimate_and_scores_that_hold_on_new_ones(tmp_path):
    examples, unseen = noisy_texts(80, 0), noisy_texts(2000, 1)
    model = tagwright.train(examples, preset="nbsvm", output=tmp_path / "m")
    accuracy, training = model.evaluate(unseen).accuracy, model.info["training"]
    assert model.evaluate(examples).accuracy > 0.95
    assert training["dev_data"] == "cross-validation"
    assert training["dev_score"] == pytest.approx(accuracy, abs=0.1)
    assert fmean(answer.score for answer in model.predict_many(text for text, _ in unseen)) == pytest.approx(
        accuracy, abs=0.08
    )

    assert "Estimated by cross-validation" in (tmp_path / "m.run" / "log").read_text()
    with (tmp_path / "m.run" / "predictions.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert sorted(row["text"] for row in rows) == sorted(text for text, _ in examples)
    assert fmean(row["label"] == row["predicted"] for row in rows) == training["dev_score"]


@pytest.mark.slow
def test_a_few_sentences_in_one_document_are_cross_validated(orders):
    tagger = tagwright.train(Corpus.of([orders.sentences()[:15]]), preset="linear-crf", threads=1)
    assert tagger.info["training"]["dev_data"] == "cross-validation"
    assert 0.3 < tagger.info["training"]["dev_score"] < 1


@pytest.mark.parametrize(
    ("dev_scores", "is_dev_given", "kept_epoch"),
    [([0.75, 0.7], False, 2), ([0.75, 0.7], True, 1), ([0.75, 0.5], False, 1), ([0.02, 0.0], False, 1)],
)
def test_on_a_few_held_out_sentences_an_earlier_epoch_must_lead_by_more_than_chance(
    orders, monkeypatch, dev_scores, is_dev_given, kept_epoch
):
    scores = chain(dev_scores, repeat(dev_scores[-1]))
    monkeypatch.setattr(SpanScores, "headline", property(lambda _: ("F1", next(scores))))
    dev = Corpus.of([orders.sentences()[:20]]) if is_dev_given else None
    tagger = tagwright.train(orders, dev, preset="linear-crf", epochs=2)
    assert tagger.info["training"]["epoch"] == kept_epoch


def test_every_fold_trains_on_every_label():
    corpus = as_corpus([*noisy_texts(12, 0), ("only one", "c")])
    folds = small_folds(corpus, seed=0)
    assert [rest.labels for rest, _ in folds] == [["a", "b", "c"]] * 5
    assert sum(len(held.examples) for _, held in folds) == 12
    assert small_folds(as_corpus(noisy_texts(8, 0)), seed=0) == []
