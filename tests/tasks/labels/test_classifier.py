import math

import pytest

import tagwright

from tests.support import json_lines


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


def test_several_labels(topic_classifier):
    assert sorted(topic_classifier.predict("about rain and soup").labels) == ["food", "weather"]
    assert topic_classifier.predict("about tea").labels == ["drink"]
    examples = [("fine", []), ("rude", ["insult"]), ("rude spam", ["insult", "advert"])] * 40
    model = tagwright.train(examples, preset="nbsvm")
    assert model.predict("fine").labels == []
    assert (model.evaluate(examples).accuracy, model.evaluate(examples).f1) == (1, 1)


def test_several_labels_stay_a_fact_in_folds_and_in_gold_data(write):
    rows = ["soup and tea,food|drink", *["some soup,food", "some tea,drink", "nothing much,"] * 8]
    path = write("text,label\n" + "\n".join(rows), "a.csv")
    assert all(fold.has_several_labels for fold in tagwright.cross_validate(path, 3, preset="nbsvm"))
    gold = write("text,label\nsome soup,food\nnothing much,\n", "gold.csv")
    assert tagwright.train(path, gold, preset="nbsvm").read_gold(gold).texts() == ["some soup", "nothing much"]


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["nbsvm", "fast"])
def test_one_label_with_yes_and_no_trains(write, preset):
    answers = [
        (f"{word} {at}", answer) for at in range(20) for word, answer in [("awful", "accept"), ("fine", "reject")]
    ]
    path = write(json_lines({"text": text, "label": "RUDE", "answer": answer} for text, answer in answers))
    model = tagwright.train(path, preset=preset)
    assert [result.labels for result in model.predict_many(["awful", "fine"])] == [["RUDE"], []]
