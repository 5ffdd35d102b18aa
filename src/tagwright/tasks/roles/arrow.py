"""Frames as an Arrow column."""

from collections.abc import Sequence

import pyarrow as pa

from tagwright.tasks.arrow import ArrowTexts, lists, strings, structs
from tagwright.tasks.roles.results import Frame, FrameArrays
from tagwright.tasks.spans.arrow import span_structs
from tagwright.text.tokens import Tokens


def frame_column(found: FrameArrays, tokens: Tokens, texts: ArrowTexts, labels: Sequence[str]) -> pa.Array:
    names = strings(labels)
    predicates, bounds = span_structs(found.predicates, tokens, texts, names)
    arguments, _ = span_structs(found.arguments, tokens, texts, names)
    frames = structs([predicates, lists(found.bounds, arguments)], Frame)
    return lists(bounds, frames, texts.is_null)
