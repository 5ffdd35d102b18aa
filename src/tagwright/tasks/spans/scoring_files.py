"""Scoring a file that holds both gold and predicted tags."""

from tagwright.core.schemes import OUTSIDE, Scheme, spans_of, tags_of
from tagwright.errors import TagwrightError
from tagwright.io.containers.columns import parse_table
from tagwright.io.files import Source, read_lines
from tagwright.io.reading import Reading
from tagwright.io.shapes.word_columns import gold_and_predicted_columns
from tagwright.io.shapes.word_rows import place_in
from tagwright.io.tags import checked_scheme
from tagwright.tasks.scores import Scores
from tagwright.tasks.spans.scores import scores_for


def score_file(path: Source, reading: Reading, *, strict: bool = False) -> Scores:
    table = parse_table(read_lines(path, reading.encoding), path)
    if table.width < 3:
        message = f"has {table.width} of the 3 columns needed: token, gold tag, predicted tag"
        raise TagwrightError(message, path, min(table.rows) + 1)
    gold, predicted = map(table.column, gold_and_predicted_columns(table, reading.tag_column))
    has_spans = any(tag != OUTSIDE for tags in gold for tag in tags)
    scheme = checked_scheme(gold if has_spans else predicted, reading.scheme, place_in(table))
    if scheme not in (Scheme.PLAIN, Scheme.IOB2) and all(map(_is_iob2, predicted)):
        # `predict` writes IOB2, whatever the gold column beside it is in.
        gold = [tags_of(spans_of(tags, scheme), len(tags)) for tags in gold]
        scheme = Scheme.IOB2
    elif scheme not in (Scheme.PLAIN, Scheme.BARE):
        checked_scheme(predicted, scheme, place_in(table))
    scores = scores_for(scheme, strict=strict)
    for gold_tags, predicted_tags in zip(gold, predicted, strict=True):
        scores.add_tags(gold_tags, predicted_tags)
    return scores


def _is_iob2(tags: list[str]) -> bool:
    return tags_of(spans_of(tags), len(tags)) == tags
