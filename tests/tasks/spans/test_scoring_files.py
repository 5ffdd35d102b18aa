import pytest

from tagwright import Reading, TagwrightError
from tagwright.tasks.spans.scoring_files import score_file


def test_a_file_is_scored_by_its_last_two_columns_and_no_span_crosses_a_sentence(write):
    scores = score_file(write("-DOCSTART- O O\n\na NN I-X B-X\n\nb NN I-X I-X\nc NN O I-X\n"), Reading())
    assert scores.counts() == (1, 2, 2)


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
