"""Scoring a file that holds both gold and predicted tags."""

from dataclasses import replace

from tagwright.chain.schemes import OUTSIDE, Scheme, chunks_of, tags_of
from tagwright.corpus.columns import Reading, read_table, scheme_of
from tagwright.corpus.files import Source
from tagwright.corpus.roles import gold_and_predicted_columns
from tagwright.errors import TagwrightError
from tagwright.metrics.scores import Scores


def score_file(path: Source, reading: Reading, *, strict: bool = False) -> Scores:
    table = read_table(path, reading)
    if table.width < 3:
        message = f"has {table.width} of the 3 columns needed: token, gold tag, predicted tag"
        raise TagwrightError(message, path, min(table.rows) + 1)
    columns = gold_and_predicted_columns(table)
    gold, predicted = (table.column(column) for column in columns)
    has_spans = any(tag != OUTSIDE for tags in gold for tag in tags)
    scheme = scheme_of(table, columns[0 if has_spans else 1], reading)
    if scheme not in (Scheme.PLAIN, Scheme.IOB2) and all(
        tags_of(chunks_of(tags), len(tags)) == tags for tags in predicted
    ):
        # `predict` writes IOB2, whatever the gold column beside it is in.
        gold, scheme = [tags_of(chunks_of(tags, scheme), len(tags)) for tags in gold], Scheme.IOB2
    elif scheme not in (Scheme.PLAIN, Scheme.BARE):
        scheme_of(table, columns[1], replace(reading, scheme=scheme))
    scores = Scores(scheme, strict)
    for gold_tags, predicted_tags in zip(gold, predicted, strict=True):
        scores.add(gold_tags, predicted_tags)
    return scores
