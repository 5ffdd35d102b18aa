"""From spans of words to spans of text."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from tagwright.core.span_arrays import SpanArrays
from tagwright.core.spans import Span
from tagwright.text.characters import code_points
from tagwright.text.tokens import Tokens
from tagwright.text.words import Words, bounds_of


def in_characters(found: SpanArrays, tokens: Tokens, text_starts: np.ndarray) -> tuple[SpanArrays, np.ndarray]:
    """The spans by the characters of their own texts, and the number of each one's text."""
    starts, ends = tokens.words.starts[found.starts], tokens.words.ends[found.ends - 1]
    return SpanArrays(starts, ends, found.labels, found.scores).within(text_starts)


def quoted(
    found: SpanArrays, texts: Sequence[str], tokens: Tokens, text_starts: np.ndarray, label_names: np.ndarray
) -> tuple[list[Span], np.ndarray]:
    """The spans as users get them, and the number of each one's text."""
    spans, owners = in_characters(found, tokens, text_starts)
    return spans.objects(label_names, [texts[owner] for owner in owners.tolist()]), owners


def spaced(documents: Sequence[Sequence[Sequence[str]]]) -> tuple[list[str], Tokens, np.ndarray]:
    """Tokenised sentences as if the tokeniser had cut them from texts with a space after each word."""
    texts = ["".join(word + " " for word in sentence) for sentence in chain.from_iterable(documents)]
    tokens = Tokens.of(documents)
    spaces_before = np.arange(len(tokens.words.starts))
    starts, ends = tokens.words.starts + spaces_before, tokens.words.ends + spaces_before
    words = Words(code_points("".join(texts)), starts, ends)
    return texts, tokens._replace(words=words), bounds_of(list(map(len, texts)))
