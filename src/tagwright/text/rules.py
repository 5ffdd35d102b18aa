"""Where one token ends and where a sentence does. These are the tokeniser's rules; `tokeniser` applies them."""

import numpy as np

from tagwright.jit import inlined, kernel
from tagwright.text.characters import (
    APOSTROPHE,
    CASELESS,
    CLOSER,
    DIGIT,
    HYPHEN,
    LOWER,
    MARK,
    SPACE,
    STOP,
    SYMBOL,
    UNSPACED,
    UPPER,
)
from tagwright.text.keys import MISSING, key_of, probe

# The bits of a `style`: the points on which corpora disagree.
SPLIT_HYPHENS = 1  # Jean - Luc
SPLIT_CLITICS = 2  # Obama 's, do n't
SPLIT_ELISIONS = 4  # l' eau
SPLIT_PUNCTUATION = 8  # 3 . 5, U . S .
SPLIT_CHARACTERS = 16

_ZERO_WIDTH_JOINER = 0x200D
_FLAG_LETTERS = (0x1F1E6, 0x1F1FF)
_WRAPPED_LINE = 50


@inlined
def _char(text: np.ndarray, at: int) -> int:
    """The character there, or a space outside the text."""
    return text[np.uint64(at)] if 0 <= at < len(text) else np.uint32(32)  # type: ignore[return-value]


@inlined
def _is_one_of(char: int, choices: bytes) -> bool:
    found = False
    for choice in choices:
        found |= char == choice
    return found


@inlined
def _small(text: np.ndarray, at: int) -> int:
    """The ASCII letter there, in lower case."""
    return _char(text, at) | 32


@inlined
def _clitic_end(text: np.ndarray, kinds: np.ndarray, apostrophe: int) -> int:
    """The end of 's, 'm, 'd, 're, 've or 'll at this apostrophe, or 0."""
    first, second = _small(text, apostrophe + 1), _small(text, apostrophe + 2)
    end = 0
    if _is_one_of(first, b"smd"):
        end = apostrophe + 2
    elif (_is_one_of(first, b"rv") and second == ord("e")) or (first == ord("l") and second == ord("l")):
        end = apostrophe + 3
    return end if kinds[_char(text, end)] > MARK else 0


@inlined
def _is_negation(text: np.ndarray, kinds: np.ndarray, apostrophe: int) -> bool:
    is_spelled = _small(text, apostrophe - 1) == ord("n") and _small(text, apostrophe + 1) == ord("t")
    return is_spelled and kinds[_char(text, apostrophe + 2)] > MARK


@inlined
def _joins(text: np.ndarray, kinds: np.ndarray, at: int, style: int) -> bool:
    """Whether this punctuation, which has letters or digits on both sides, is inside a word."""
    char, before, after = text[at], kinds[text[at - 1]], kinds[text[at + 1]]
    in_number = before == DIGIT and after == DIGIT
    if kinds[char] == HYPHEN:
        return in_number or not style & SPLIT_HYPHENS
    if char == ord("."):  # "ended.Then" lacks a space; "Amazon.com" does not.
        return not (before == LOWER and after == UPPER and kinds[_char(text, at + 2)] == LOWER)
    if char == ord("&"):
        return bool(before == UPPER and after == UPPER)
    return kinds[char] == APOSTROPHE or _is_one_of(char, b"@_") or (in_number and _is_one_of(char, b",:/"))


@inlined
def _url_end(text: np.ndarray, kinds: np.ndarray, at: int) -> int:
    end = at
    depth = 0
    while at < len(text) and kinds[text[at]] < SPACE and not _is_one_of(text[at], b'<>"[]'):
        char = text[at]
        depth += (char == ord("(")) - (char == ord(")"))
        if depth < 0 or (char > 127 and kinds[char] > MARK):
            break
        at += 1
        if kinds[char] <= MARK or _is_one_of(char, b"/=)_"):  # Other punctuation at the end is the sentence's.
            end = at
    return end


@kernel
def word_end(
    text: np.ndarray, kinds: np.ndarray, start: int, at: int, style: int, table: np.ndarray, abbreviations: np.ndarray
) -> int:
    """The end of a word whose first run of letters and digits, `start:at`, is followed by punctuation."""
    is_www = at - start == 3 and text[start] == text[start + 1] == text[start + 2] == ord("w") and text[at] == ord(".")
    if is_www or (text[at] == ord(":") and _char(text, at + 1) == _char(text, at + 2) == ord("/")):
        return _url_end(text, kinds, at)
    part = start
    is_dotted = at - start <= 2
    while kinds[_char(text, at + 1)] <= DIGIT and _joins(text, kinds, at, style):
        if kinds[text[at]] == APOSTROPHE:
            if style & SPLIT_CLITICS and _clitic_end(text, kinds, at):
                return at
            if style & SPLIT_CLITICS and at - start > 1 and _is_negation(text, kinds, at):
                return at - 1
            if style & SPLIT_ELISIONS and at - start <= 6:
                return at + 1
        is_dotted &= text[at] == ord(".")
        at = part = at + 1
        while kinds[_char(text, at)] <= MARK:
            at += 1
        is_dotted &= at - part <= 2
    if _char(text, at) != ord(".") or _char(text, at + 1) == ord("."):
        return at
    if is_dotted and part > start and kinds[text[at - 1]] <= UPPER:  # U.S., p.m., Ph.D.
        return at + 1
    if at - part == 1 and kinds[text[part]] == UPPER:  # An initial, unless it is "I" or ends the text.
        return at + (text[part] != ord("I") and at + 2 < len(text))
    return at + int(table[probe(table, abbreviations, key_of(text, start, at))] != MISSING)


@kernel
def symbol_end(text: np.ndarray, kinds: np.ndarray, start: int, style: int) -> int:
    """The end of a token that starts with neither a letter nor a digit."""
    char, at = text[start], start + 1
    kind, follows_word = kinds[char], kinds[_char(text, start - 1)] <= MARK
    if not style & (SPLIT_PUNCTUATION | SPLIT_CHARACTERS) and kind != UNSPACED:
        if kind == APOSTROPHE and style & SPLIT_CLITICS and _clitic_end(text, kinds, start):
            return _clitic_end(text, kinds, start)
        if _is_one_of(char, b"@#") and not follows_word and kinds[_char(text, at)] <= CASELESS:
            while kinds[_char(text, at)] <= MARK or _char(text, at) == ord("_"):
                at += 1
        elif _is_one_of(char, b":;"):
            mouth = at + (_char(text, at) == ord("-"))
            if _is_one_of(_char(text, mouth), b"()DP") and kinds[_char(text, mouth + 1)] > MARK:
                at = mouth + 1
        elif kind == STOP:
            while kinds[_char(text, at)] == STOP:
                at += 1
        elif _is_one_of(char, b"-*=_~+#$<>/`'"):
            while _char(text, at) == char:
                at += 1
    if _FLAG_LETTERS[0] <= char <= _FLAG_LETTERS[1] and _FLAG_LETTERS[0] <= _char(text, at) <= _FLAG_LETTERS[1]:
        at += 1
    while at < len(text) and (
        kinds[text[at]] == MARK or (text[at - 1] == _ZERO_WIDTH_JOINER and kinds[text[at]] == SYMBOL)
    ):
        at += 1
    return at


@inlined
def closes(kind: int) -> bool:
    """Whether a token of this kind, set tight after a full stop, still belongs to the sentence."""
    return kind in (CLOSER, APOSTROPHE)


@inlined
def starts_sentence(kind: int, stop: int, is_spaced: bool, newlines: int, line_length: int) -> bool:
    """Whether a token of this kind opens a sentence. `stop` is the full stop just before it, or 0."""
    if newlines > 1:
        return True
    if kind == LOWER or (not is_spaced and closes(kind)):
        return False
    # A short line was ended on purpose, as a heading or a list item is. A long one may only be wrapped.
    return (newlines == 1 and line_length < _WRAPPED_LINE) or (stop > 0 and (is_spaced or stop > 127))
