import pytest

from tagwright.core.schemes import Scheme
from tagwright.core.spans import Span
from tagwright.review.report import report
from tagwright.tasks.labels.scores import TextScores
from tagwright.tasks.reliability import Reliability
from tagwright.tasks.spans.scores import SpanScores, scores_for


def scored(gold, predicted, scheme=Scheme.IOB2, strict=False):
    scores = scores_for(scheme, strict=strict)
    scores.add_tags(gold.split(), predicted.split())
    return scores


def test_token_and_entity_level_differ_on_partly_found_names():
    scores = scored("ORG ORG O O O ORG ORG O PER PER O", "MISC O O O O ORG O O PER PER O", Scheme.BARE)
    tokens = scores.tokens()
    assert (tokens.precision, tokens.recall, tokens.f1) == (3 / 4, 3 / 6, 6 / 10)
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx([1 / 3] * 3)
    assert scores.counts("PER").f1 == 1
    assert scores.to_dict()["confusion"] == {
        "labels": ["MISC", "ORG", "PER", "O"],
        "rows": [[0, 0, 0, 0], [1, 1, 0, 2], [0, 0, 2, 0], [0, 0, 0, 5]],
    }


def test_the_mode_decides_on_a_span_that_opens_with_i_and_is_printed():
    lenient, strict = (scored("B-X I-X", "I-X I-X", strict=mode) for mode in (False, True))
    assert (lenient.f1, lenient.accuracy, strict.f1) == (1, 0.5, 0)
    assert "conlleval mode" in report(lenient)
    assert "strict mode" in report(strict)


def test_no_predicted_spans_is_zero():
    scores = scored("B-X O", "O O")
    assert (scores.precision, scores.recall, scores.f1) == (0, 0, 0)


def test_plain_tags_are_scored_by_accuracy():
    detail = scored("NOUN NOUN VERB", "NOUN VERB VERB", Scheme.PLAIN).to_dict()
    assert detail["accuracy"] == 2 / 3
    assert "f1" not in detail


def test_scores_of_a_worked_example():
    scores = TextScores()
    for gold, predicted in ["aa", "aa", "ab", "bb", "cb"]:
        scores.add_text([gold], [predicted], predicted)
    detail = scores.to_dict()
    assert (scores.accuracy, scores.macro_f1) == pytest.approx((3 / 5, (4 / 5 + 1 / 2 + 0) / 3))
    assert detail["confusion"] == {"labels": ["a", "b", "c"], "rows": [[2, 1, 0], [0, 1, 0], [0, 1, 0]]}
    assert detail["labels"]["b"]["precision"] == pytest.approx(1 / 3)


def test_calibration_error_of_a_worked_example():
    reliability = Reliability()
    reliability.add([("A", 0.75, True), ("B", 0.75, False), ("A", 1.0, True), ("B", 1.0, True)])
    assert reliability.error == 0.5 * 0.25


def test_spans_that_overlap_are_counted_as_sets():
    gold = [Span(0, 4, "ORG"), Span(2, 4, "LOC"), Span(0, 2, "ORG")]
    predicted = [Span(0, 4, "ORG", 0.9), Span(2, 4, "LOC", 0.8), Span(1, 3, "PER", 0.6), Span(0, 4, "ORG", 0.5)]
    scores = SpanScores()
    scores.add_spans(gold, predicted)
    assert (scores.counts(), scores.counts("ORG")) == ((2, 3, 3), (1, 1, 2))
