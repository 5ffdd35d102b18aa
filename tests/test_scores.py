import pytest

from tagwright import Reading, Scores, TagwrightError
from tagwright.core.schemes import Scheme
from tagwright.review.report import report
from tagwright.tasks.spans.scoring_files import score_file


def scored(gold, predicted, scheme=Scheme.IOB2, strict=False):
    scores = Scores(scheme, strict)
    scores.add(gold.split(), predicted.split())
    return scores


def test_token_and_entity_level_differ_on_partly_found_names():
    scores = scored("ORG ORG O O O ORG ORG O PER PER O", "MISC O O O O ORG O O PER PER O", Scheme.BARE)
    tokens = scores.tokens()
    assert (tokens.precision, tokens.recall, tokens.f1) == (3 / 4, 3 / 6, 6 / 10)
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx([1 / 3] * 3)
    assert scores.spans("PER").f1 == 1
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


def test_a_file_is_scored_by_its_last_two_columns_and_no_span_crosses_a_sentence(write):
    scores = score_file(write("-DOCSTART- O O\n\na NN I-X B-X\n\nb NN I-X I-X\nc NN O I-X\n"), Reading())
    assert scores.spans() == (1, 2, 2)


def test_bare_gold_labels_match_prefixed_predictions(write):
    assert score_file(write("a PER B-PER\nb PER I-PER\nc O O\n"), Reading()).f1 == 1


@pytest.mark.parametrize(
    "text",
    [
        "John B-PER B-PER\nSmith E-PER I-PER\nin O O\nRome S-LOC B-LOC\n",
        "John I-PER B-PER\nin O O\n",
        "1 John B-PER - - B-PER\n2 in O - - O\n",
        "B-PER John B-PER\nO in O\n",
    ],
)
def test_perfect_iob2_predictions_score_perfectly_beside_any_gold(write, text):
    scores = score_file(write(text), Reading(), strict=True)
    assert (scores.f1, scores.accuracy) == (1, 1)


def test_a_header_says_which_column_is_gold(write):
    scores = score_file(write("token predicted gold\na B-X B-X\nb B-X O\n"), Reading())
    assert (scores.precision, scores.recall) == (0.5, 1)


def test_a_stray_predicted_tag_is_refused(write):
    with pytest.raises(TagwrightError, match=r"data\.txt:2"):
        score_file(write("a B-X B-X\nb O 0\n"), Reading())
