import copy
import math
import random

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

import tagwright
from tagwright.io.data import as_corpus
from tagwright.io.model_folder import write_model

from tests.support import REVIEWS


def test_nbsvm_is_the_published_formula():
    examples = [(d.text.lower().strip(".!").replace(",", ""), d.labels[0]) for d in as_corpus(REVIEWS).examples[:80]]
    texts, labels = zip(*examples, strict=True)
    x = CountVectorizer(binary=True, ngram_range=(1, 2), token_pattern=r"\S+").fit(texts)
    rows, is_positive = x.transform(texts).toarray(), np.array(labels) == "positive"
    p, q = 1 + rows[is_positive].sum(0), 1 + rows[~is_positive].sum(0)
    ratios = np.log(p / p.sum() / (q / q.sum()))
    svm = LinearSVC(C=1, dual=True, max_iter=10**5).fit(rows * ratios, is_positive)
    weights = (0.25 * svm.coef_[0] + 0.75 * np.abs(svm.coef_).mean()) * ratios
    text = "the lamp was not not great"
    calibrated = tagwright.train(examples, preset="nbsvm").saved
    scores = tagwright.Classifier(calibrated.described(blend={"ngrams": 1.0}, biases=[0.0, 0.0])).predict(text).scores
    expected = (x.transform([text]) @ weights)[0] + 0.25 * svm.intercept_[0]
    assert math.log(scores["positive"] / scores["negative"]) == pytest.approx(expected, abs=0.02)


@pytest.mark.slow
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


def test_balance_favours_the_rare_class():
    examples = [("common", "many")] * 60 + [("rare", "few")] * 6
    plain, balanced = (tagwright.train(examples, preset="nbsvm", settings={"balance": share}) for share in (0, 1))
    odds = [model.predict("").scores["few"] / model.predict("").scores["many"] for model in (plain, balanced)]
    assert odds[1] == pytest.approx(10 * odds[0])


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
