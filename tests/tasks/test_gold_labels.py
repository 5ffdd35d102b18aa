import pytest
from sklearn.metrics import f1_score

from tagwright import TagwrightError
from tagwright.io.data import as_corpus
from tagwright.review.report import report
from tagwright.tasks.registry import review_of
from tagwright.tasks.spans.scores import PlainTagScores

TEXT = "Send two mugs to Lima by Friday"


def test_the_hint_to_rename_works_on_raw_text_too(tagger):
    gold = [(TEXT, [(17, 21, "TOWN"), (25, 28, "DAY")])]  # The second span cuts a word.
    assert "--rename" in report(tagger.evaluate(gold))
    scores = tagger.evaluate(gold, rename={"TOWN": "CITY", "DAY": "DATE"})
    assert (scores.unseen_labels, scores.on_gold_labels.counts()) == ([], (1, 2, 2))


def test_roles_are_chosen_and_renamed(labeller, roles_file, write):
    gold = write(roles_file.read_text().replace("ARG1", "A1"))
    assert labeller.evaluate(gold, labels=["ARG1"], rename={"A1": "ARG1"}).counts() == (60, 60, 60)
    with pytest.raises(TagwrightError, match="no label 'V' to score"):
        labeller.evaluate(gold, labels=["V"])


def test_chosen_plain_tags_keep_their_false_positives():
    scores = PlainTagScores()
    scores.add_tags(["NOUN", "NOUN", "VERB", "VERB", "ADJ"], ["NOUN", "VERB", "NOUN", "ADJ", "ADJ"])
    detail = scores.only(["NOUN"]).to_dict()
    assert (detail["accuracy"], detail["words"], detail["tokens"]["precision"]) == (0.5, 2, 0.5)
    assert detail["confusion"] == {"labels": ["NOUN", "(other)"], "rows": [[1, 1], [1, 2]]}


def test_a_classifiers_chosen_labels_score_as_in_scikit_learn(classifier):
    texts = ["The lamp was great.", "The lamp was awful.", "It was great.", "It was awful.", "The mug was great."]
    gold = ["positive", "positive", "bad", "bad", "positive"]
    scores = classifier.evaluate(list(zip(texts, gold, strict=True)), labels=["negative"], rename={"bad": "negative"})
    predicted = [prediction.label for prediction in classifier.predict_many(texts)]
    renamed = [label.replace("bad", "negative") for label in gold]
    assert scores.macro_f1 == f1_score(renamed, predicted, labels=["negative"], average="macro") == 0.5
    assert (scores.accuracy, scores.total) == (0.5, 2)


def test_texts_with_several_labels_of_which_gold_marks_some(topic_classifier):
    gold = as_corpus([("about soup and rain", ["food"]), ("about tea and soup", ["food", "drink"])])
    scores = topic_classifier.evaluate(gold)
    assert (scores.f1, scores.on_gold_labels.f1, scores.unmarked_labels) == (6 / 7, 1, ["weather"])
    assert "(drink, food): macro F1 100.00, micro F1 100.00" in report(scores)
    chosen = topic_classifier.evaluate(gold, labels=["food"])
    assert (chosen.counts(), chosen.accuracy) == ((2, 2, 2), 1)
    assert [len(list(review_of(topic_classifier).mistakes(gold, labels))) for labels in (None, ["food"])] == [1, 0]
