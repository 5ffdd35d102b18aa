"""Which shape a file's rows have."""

from tagwright.core.corpus import Corpus
from tagwright.errors import TagwrightError
from tagwright.io.containers.rows import Rows
from tagwright.io.shapes import inline, labels, spans, word_lists, word_rows
from tagwright.io.shapes.regrouping import regrouped

# Where a file has its spans in several forms at once, the form that keeps most of the text is read.
_SPAN_SHAPES = (spans.claim, word_lists.claim, word_rows.claim, inline.claim)


def examples_in(rows: Rows) -> Corpus:
    """Rows with both spans and classes give their spans, unless the task is to classify."""
    if not rows.sample:
        return Corpus([])
    rows = regrouped(rows)
    span_claims = list(filter(None, (claim(rows) for claim in _SPAN_SHAPES)))
    if rows.source.reading.asks_for_classes or not span_claims:
        taken = {column for claim in span_claims for column in claim.columns}
        if class_claim := labels.claim(rows, taken):
            return class_claim.read()
    if span_claims:
        return span_claims[0].read()
    remedy = 'add a column of labels or tags, or of spans like [[0, 4, "LOC"]], whose keys --span-keys can also name'
    raise TagwrightError(
        f"has no labels among its columns ({', '.join(rows.columns):.200}); {remedy}", rows.source.path
    )
