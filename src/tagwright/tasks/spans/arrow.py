"""Spans as an Arrow column."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from tagwright.core.span_arrays import SpanArrays, owner_bounds
from tagwright.core.spans import Span
from tagwright.tasks.arrow import ArrowTexts, lists, strings, structs
from tagwright.tasks.spans.locating import in_characters
from tagwright.text.tokens import Tokens


def span_structs(found: SpanArrays, tokens: Tokens, texts: ArrowTexts, labels: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """A struct for each span, and the texts' bounds among them."""
    spans, owners = in_characters(found, tokens, texts.bounds)
    offsets = texts.bounds[owners]
    quotes = texts.quotes(offsets + spans.starts, offsets + spans.ends)
    fields = [spans.starts, spans.ends, labels.take(spans.labels), spans.scores, quotes]
    return structs(fields, Span), owner_bounds(owners, len(texts.is_null))


def span_column(found: SpanArrays, tokens: Tokens, texts: ArrowTexts, labels: Sequence[str]) -> pa.Array:
    spans, bounds = span_structs(found, tokens, texts, strings(labels))
    return lists(bounds, spans, texts.is_null)
