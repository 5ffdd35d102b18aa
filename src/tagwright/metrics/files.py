"""Scoring a file that holds both gold and predicted tags."""

from tagwright.chain.schemes import Scheme, recognise
from tagwright.corpus.columns import Reading, gold_and_predicted_columns, read_table, scheme_of
from tagwright.corpus.files import Source
from tagwright.errors import TagwrightError
from tagwright.metrics.scores import Scores


def score_file(path: Source, reading: Reading, *, strict: bool = False) -> Scores:
    table = read_table(path, reading)
    if table.width < 3:
        message = f"has {table.width} of the 3 columns needed: token, gold tag, predicted tag"
        raise TagwrightError(message, path, min(table.rows) + 1)
    columns = gold_and_predicted_columns(table)
    gold, predicted = (table.column(column) for column in columns)
    scheme = scheme_of(table, columns[0], reading)
    if not any(tag != "O" for tags in gold for tag in tags):
        scheme = scheme_of(table, columns[1], reading)
    elif scheme is Scheme.BARE and recognise(predicted) not in (Scheme.BARE, Scheme.PLAIN):
        scheme = Scheme.IO  # Reads bare labels in the same way, and prefixes too.
    scores = Scores(scheme, strict)
    for gold_tags, predicted_tags in zip(gold, predicted, strict=True):
        scores.add(gold_tags, predicted_tags)
    return scores
