"""How a span's edges lie among the characters of its text."""

import unicodedata

from tagwright.core.spans import Span
from tagwright.text.characters import DIGIT, KINDS, MARK, SPACE, code_points

_JOINER = "\u200d"


def visible(text: str) -> str:
    """Without the characters that take no room: joiners, soft hyphens, signs of direction and the like."""
    return text if text.isascii() else "".join(char for char in text if unicodedata.category(char) != "Cf")


def has_same_words(covered: str, quote: str) -> bool:
    """A quote may spell a line break as a backslash and an n."""
    words = visible(covered).split()
    return words == visible(quote).split() or words == visible(quote).replace("\\n", " ").split()


def trimmed(span: Span, text: str) -> Span:
    """Without its quote, and the characters at its edges that belong to no word. With no others, it ends up empty."""
    start, end = span.start, span.end
    if start < end and not (text[start].isalnum() and text[end - 1].isalnum()):
        (kept,) = (KINDS[code_points(text[start:end])] < SPACE).nonzero()
        if len(kept):
            start, end = start + int(kept[0]), start + int(kept[-1]) + 1
        else:
            end = start
    return span._replace(start=start, end=end, text="")


def covers_whole_words(start: int, end: int, text: str) -> bool:
    if not 0 <= start < end <= len(text):
        return False
    first, last = text[start], text[end - 1]
    before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
    if (first + last).isalnum() and (before + after).isspace():
        return True  # The usual case, which is quicker to see.
    before_kind, first_kind, last_kind, after_kind = KINDS[code_points(before + first + last + after)].tolist()
    starts_in_word = before_kind <= MARK and first_kind <= DIGIT
    ends_in_word = last_kind <= MARK and after_kind <= DIGIT
    # Between a letter and its accent, or inside an emoji of several parts.
    ends_in_character = last == _JOINER or unicodedata.category(after) == "Mn"
    return not (starts_in_word or ends_in_word or ends_in_character or first.isspace() or last.isspace())
