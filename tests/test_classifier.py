import copy
import json
import math
import random
from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

import tagwright
from tagwright.io.data import as_corpus
from tagwright.io.model_folder import write_model
from tagwright.tasks.labels.pooling import Pool
from tagwright.tasks.scores import TextScores
from tagwright.training.split import folds_of, hold_out

from tests.support import REVIEWS, run


def log_odds(prediction):
    first, second = sorted(prediction.scores.values(), reverse=True)[:2]
    return math.log(first / second)


def test_a_prediction_has_a_label_and_probabilities(classifier):
    label, score, scores = classifier.predict("The lamp is not really all that good.")
    assert (label, score) == ("negative", max(scores.values()))
    assert sum(scores.values()) == pytest.approx(1)
    assert list(classifier.predict_many([None, " "])) == [classifier.predict("")] * 2
    with pytest.raises(TypeError, match="one string"):
        classifier.predict(["a", "b"])


def test_the_end_of_a_long_document_counts(classifier):
    filler = "It came on Monday. " * 20_000
    good, bad = (classifier.predict(f"{filler}The lamp was {word}.").scores["positive"] for word in ("great", "awful"))
    assert good > bad


@pytest.mark.parametrize("cut", [1, 3, 4, 6])
def test_pooling_does_not_depend_on_where_blocks_end(cut):
    states, texts = np.random.default_rng(0).normal(size=(7, 5)).astype(np.float32), np.array([0, 0, 4, 4, 7, 7])
    pool = Pool(["max", "sum", "mean", "last"], texts, 5)
    pool.add(states[:cut], 0)
    pool.add(states[cut:], cut)
    for text, rows in [(1, states[:4]), (3, states[4:])]:
        np.testing.assert_allclose(pool.values[text], [rows.max(0), rows.sum(0), rows.mean(0), rows[-1]], atol=1e-6)
    assert not pool.values[[0, 2, 4]].any()


def test_nbsvm_is_the_published_formula():
    examples = [(d.text.lower().strip(".!").replace(",", ""), d.labels[0]) for d in as_corpus(REVIEWS).documents[:80]]
    texts, labels = zip(*examples, strict=True)
    x = CountVectorizer(binary=True, ngram_range=(1, 2), token_pattern=r"\S+").fit(texts)
    rows, is_positive = x.transform(texts).toarray(), np.array(labels) == "positive"
    p, q = 1 + rows[is_positive].sum(0), 1 + rows[~is_positive].sum(0)
    ratios = np.log(p / p.sum() / (q / q.sum()))
    svm = LinearSVC(C=1, dual=True, max_iter=10**5).fit(rows * ratios, is_positive)
    weights = (0.25 * svm.coef_[0] + 0.75 * np.abs(svm.coef_).mean()) * ratios
    text = "the lamp was not not great"
    scores = tagwright.train(examples, preset="nbsvm").predict(text).scores
    expected = (x.transform([text]) @ weights)[0] + 0.25 * svm.intercept_[0]
    assert math.log(scores["positive"] / scores["negative"]) == pytest.approx(expected, abs=0.02)


def test_all_the_evidence_adds_up_to_the_decision(classifier):
    text = "😀 Honestly, the kettle is terrible. It came on Monday."
    prediction, evidence, _ = classifier.explain(text, most=1000)
    assert prediction == classifier.predict(text)
    assert "terrible" in evidence[0].text
    assert all(text[item.start : item.end] == item.text for item in evidence)
    empty = classifier.predict("").scores
    start = math.log(empty["negative"] / empty["positive"])
    assert start + sum(item.weight for item in evidence) == pytest.approx(log_odds(prediction), abs=0.01)
    assert classifier.explain("").evidence == []


def test_pairs(pair_classifier):
    same, other = ("We sent the mugs today", "The mugs came"), ("We sent the mugs today", "The ropes came")
    assert [p.label for p in pair_classifier.predict_many([same, other])] == ["same", "other"]
    assert pair_classifier.predict(*same) == pair_classifier.predict(same)
    evidence = pair_classifier.explain(other, most=100).evidence
    assert {item.part for item in evidence} == {0, 1}
    assert all(other[item.part][item.start : item.end] == item.text for item in evidence)
    with pytest.raises(TypeError, match="two strings"):
        pair_classifier.predict("one text")


def test_several_labels_get_scores_that_come_true():
    choose, topics = random.Random(0), [f"topic{number}" for number in range(30)]

    def examples(count):
        """A text names some of its topics, and often another."""
        chosen = [choose.sample(topics, 2) for _ in range(count)]
        return [
            (" and ".join([*its[: choose.randint(1, 2)], *choose.sample(topics, choose.randint(0, 2))]), its)
            for its in chosen
        ]

    model = tagwright.train(examples(1500), examples(1500), preset="nbsvm", settings={"ngrams": 1})
    assert model.evaluate(examples(3000)).calibration_error < 0.05
    assert min(model.info["curve"][:3]) > 0


def test_several_labels(topic_classifier):
    assert sorted(topic_classifier.predict("about rain and soup").labels) == ["food", "weather"]
    assert topic_classifier.predict("about tea").labels == ["drink"]
    examples = [("fine", []), ("rude", ["insult"]), ("rude spam", ["insult", "advert"])] * 40
    model = tagwright.train(examples, preset="nbsvm")
    assert model.predict("fine").labels == []
    assert (model.evaluate(examples).accuracy, model.evaluate(examples).f1) == (1, 1)


def test_scores_of_a_worked_example():
    scores = TextScores()
    for gold, predicted in ["aa", "aa", "ab", "bb", "cb"]:
        scores.add_text([gold], [predicted], predicted)
    detail = scores.to_dict()
    assert (scores.accuracy, scores.macro_f1) == pytest.approx((3 / 5, (4 / 5 + 1 / 2 + 0) / 3))
    assert detail["confusion"] == {"labels": ["a", "b", "c"], "rows": [[2, 1, 0], [0, 1, 0], [0, 1, 0]]}
    assert detail["labels"]["b"]["precision"] == pytest.approx(1 / 3)


def test_splits_of_a_sorted_file_keep_the_proportions_and_the_lone_example():
    corpus = as_corpus(
        [(f"text {n}", label) for label, count in [("a", 180), ("b", 40), ("c", 1)] for n in range(count)]
    )
    train, dev = hold_out(corpus, seed=0)
    assert (dev.label_counts(), train.label_counts()["c"]) == (Counter(a=19, b=4), 1)
    folds = [fold for _, fold in folds_of(corpus, 10, seed=0)]
    assert sorted(id(d) for fold in folds for d in fold.documents) == sorted(map(id, corpus.documents))
    assert {fold.label_counts()["b"] for fold in folds} == {4}


def test_balance_favours_the_rare_class():
    examples = [("common", "many")] * 60 + [("rare", "few")] * 6
    plain, balanced = (tagwright.train(examples, preset="nbsvm", settings={"balance": share}) for share in (0, 1))
    odds = [model.predict("").scores["few"] / model.predict("").scores["many"] for model in (plain, balanced)]
    assert odds[1] == pytest.approx(10 * odds[0])


def test_the_command_line(classifier_folder, classifier):
    text = "The chair was awful. <b>"
    record = json.loads(run("predict", "-m", classifier_folder, "--explain", stdin=text).stdout)
    assert record.pop("evidence")[0].keys() >= {"start", "end", "text", "weight"}
    assert record == {"text": text, "label": "negative", "score": classifier.predict(text).score}
    page = run("predict", "-m", classifier_folder, "--explain", "--to", "html", "--text", text).stdout
    assert "<mark" in page
    assert "<b>" not in page
    scores = json.loads(run("evaluate", classifier_folder, REVIEWS, "--json").stdout)
    assert min(scores["accuracy"], scores["macro_f1"]) > 0.95


def test_cross_validation_writes_nothing(tmp_path):
    result = json.loads(run("train", REVIEWS, "--preset", "nbsvm", "--folds", 3, cwd=tmp_path).stdout)
    assert len(result["folds"]) == 3
    assert 0.6 < result["accuracy"] == pytest.approx(sum(result["folds"]) / 3)
    assert not list(tmp_path.iterdir())


def test_reports_are_from_a_model_that_had_not_seen_dev(classifier_folder, classifier):
    rows = [
        line.rsplit(",", 3)
        for line in classifier_folder.with_suffix(".run").joinpath("predictions.csv").read_text().splitlines()
    ]
    assert rows[0] == ["text", "label", "predicted", "score"]
    assert len(rows) == 31
    assert any(float(score) != classifier.predict(text.strip('"')).score for text, _, _, score in rows[1:])


def test_many_labels_each_get_their_own_score():
    examples = [(f"about topic{n} again", f"class{n}") for n in range(40)] * 3
    model, texts = tagwright.train(examples, preset="nbsvm"), [text for text, _ in examples] * 20
    for (_, gold), (label, score, scores) in zip(examples * 20, model.predict_many(texts), strict=True):
        assert (label, list(scores)) == (gold, model.labels)
        assert scores[gold] == score == max(scores.values())


def texts_with_a_word_for_each_class(classes, texts_a_class, seed):
    choose, fillers = random.Random(seed), [f"filler{number}" for number in range(30)]
    return [
        (" ".join([*choose.choices(fillers, k=8), f"word{number}"]), f"class{number}")
        for number in range(classes)
        for _ in range(texts_a_class)
    ]


@pytest.fixture(scope="module")
def crowded_classifier():
    """With room for fewer n-grams than it has classes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tagwright.tasks.labels.nbsvm._MOST_WEIGHTS", 100 * 50)
        return tagwright.train(texts_with_a_word_for_each_class(100, 4, seed=0), preset="nbsvm")


def test_many_classes_keep_their_own_words_and_not_the_commonest(crowded_classifier, tmp_path):
    crowded_classifier.save(tmp_path / "model")
    model = tagwright.load(tmp_path / "model")
    assert model.evaluate(texts_with_a_word_for_each_class(100, 1, seed=1)).accuracy > 0.97
    assert model.explain("filler1 word7 filler2").evidence[0].text == "word7"
    assert 100 <= model.info["parameters"] <= 100 * 50


@pytest.mark.parametrize(("name", "value"), [("labels", 100), ("labels", -1), ("counts", 50), ("weights", np.nan)])
def test_malformed_sparse_weights_are_refused(crowded_classifier, tmp_path, name, value):
    saved = copy.deepcopy(crowded_classifier.saved)
    saved.arrays["ngrams"][f"sparse_{name}"][0] = value
    with pytest.raises(tagwright.TagwrightError, match=r"do not fit|NaN"):  # noqa: PT012
        write_model(saved, tmp_path / "model")  # NaN is not even written.
        tagwright.load(tmp_path / "model")
