"""Words and their tags to sentences, once it is clear that no typing slip would become a label of its own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, TypeGuard

from tagwright.core.examples import Sentence
from tagwright.core.schemes import OUTSIDE, Scheme, recognise, spans_of, split_tag
from tagwright.core.spans import UNKNOWN
from tagwright.errors import TagwrightError
from tagwright.io.shares import share

# Among plain tags these are punctuation's, and only an empty field of CoNLL-U, which is made None, is unknown.
_UNDECIDED = (UNKNOWN, "_", None)
_OUTSIDE_SPELLINGS = (OUTSIDE, "0", "o")
_OPENERS = ("B", "I", "B-", "I-", "B_", "I_", "S-", "U-")  # How the tag of a span's first word may start.
_MOST_TAGS = 2000  # More are words.
Tags = Sequence[str | None]
PlaceOf = Callable[[int, int], str]  # From a sentence's number and a word's.


def tagged_sentences(
    words: Sequence[Sequence[str]], tags: Sequence[Tags], scheme: Scheme | None, place_of: PlaceOf
) -> tuple[list[Sentence], Scheme]:
    usual = {} if scheme is Scheme.PLAIN else usual_spellings(Counter(chain.from_iterable(tags)))
    if usual:
        tags = [[usual.get(tag, tag) for tag in its_tags] for its_tags in tags]
    scheme = checked_scheme(tags, scheme, place_of)
    undecided = frozenset(_undecided(scheme))
    sentences = []
    for its_words, its_tags in zip(words, tags, strict=True):
        if _are_decided(its_tags, undecided):
            sentences.append(Sentence(its_words, spans_of(its_tags, scheme)))
            continue
        unknown = [word for word, tag in enumerate(its_tags) if tag in undecided]
        spans = spans_of([OUTSIDE if tag in undecided else str(tag) for tag in its_tags], scheme)
        decided = [span for span in spans if its_tags[span.start] not in undecided]  # A plain O is a span too.
        sentences.append(Sentence(its_words, decided, unknown))
    return sentences, scheme


def _are_decided(tags: Tags, undecided: frozenset[str | None]) -> TypeGuard[Sequence[str]]:
    return undecided.isdisjoint(tags)


def usual_spellings(counts: Counter[Any]) -> dict[Any, str]:
    """For span tags that are written in another way: `PER-B`, `b-PER`, `0` for outside and `-` for unknown."""
    if len(counts) > _MOST_TAGS:
        return {}
    labelled = [tag for tag in counts if tag not in (*_OUTSIDE_SPELLINGS, "-", *_UNDECIDED)]
    if not labelled or any(map(str.isdigit, labelled)):
        return {}
    usual = {tag: _usual_spelling(tag) for tag in counts if tag}
    changes = {tag: spelling for tag, spelling in usual.items() if spelling != tag}
    outside = sum(counts[tag] for tag in _OUTSIDE_SPELLINGS)
    prefixed = sum(counts[tag] for tag in labelled if is_prefixed(changes.get(tag, tag)))
    has_openers = any(changes.get(tag, tag)[:2] in _OPENERS for tag in labelled)
    if has_openers and share(prefixed, sum(counts[tag] for tag in labelled)) > 0.9:
        is_dash_outside = not outside and counts["-"] > counts.total() / 2
        return changes | {"-": OUTSIDE} if is_dash_outside else changes
    are_bare = outside >= counts.total() / 2  # As in PER PER O.
    return {tag: spelling for tag, spelling in changes.items() if are_bare and len(tag) == 1}


def _usual_spelling(tag: str) -> str:
    if match := re.fullmatch(r"([bieslum])([-_].+)", tag):
        return match[1].upper() + match[2]
    match = re.fullmatch(r"(.+)[-_]([BIESLUM])", tag)
    if match and not is_prefixed(tag):
        return f"{match[2]}-{match[1]}"
    return {"0": OUTSIDE, "o": OUTSIDE, "-": UNKNOWN}.get(tag, tag)


def is_prefixed(tag: str) -> bool:
    """Whether it is like `B-PER`, or a bare `B` or `I`."""
    return bool(split_tag(tag)[0]) and (len(tag) > 1 or tag in "BI")


def usual_counts(counts: Counter[str]) -> Counter[str]:
    """Of the decided tags, as they are usually spelled."""
    tags = counts.copy()
    for tag, usual in usual_spellings(counts).items():
        tags[usual] += tags.pop(tag)
    if len(tags) > 1:
        del tags[UNKNOWN]
    return tags


def are_span_tags(counts: Counter[str]) -> bool:
    """Whether nearly all are like `B-PER` or `O`, or at least half are `O`."""
    tags = usual_counts(counts)
    prefixed = sum(count for tag, count in tags.items() if is_prefixed(tag))
    return share(prefixed + tags[OUTSIDE], tags.total()) > 0.9 or share(tags[OUTSIDE], tags.total()) >= 0.5


def checked_scheme(sentences: Sequence[Tags], scheme: Scheme | None, place_of: PlaceOf) -> Scheme:
    is_guessed = scheme is None
    scheme = scheme or recognise([[tag for tag in tags if tag not in _UNDECIDED] for tags in sentences])
    counts = Counter(tag for tags in sentences for tag in tags if tag is not None and tag not in _undecided(scheme))
    has_prefixes = scheme not in (Scheme.PLAIN, Scheme.BARE)
    spellings: dict[str, str] = {}
    for tag, _ in counts.most_common():
        position, label = split_tag(tag) if has_prefixes else ("", tag)
        if not tag:
            message = "the tag is empty; words outside any span take O"
        elif has_prefixes and not position and tag != OUTSIDE:
            message = f"the tag {tag!r} is neither O nor like B-PER, as the others are; correct it, or pass --scheme"
        elif scheme is not Scheme.PLAIN and spellings.setdefault(folded(label), label) != label:
            message = f"the label {label!r} is elsewhere spelled {spellings[folded(label)]!r}; use one spelling"
        elif has_prefixes or not is_guessed:
            continue
        elif tag == "0" and counts[tag] > counts.total() / 2:
            message = f"most words have the tag {tag!r}; pass --label-names O,B-PER,I-PER or --scheme plain"
        elif re.fullmatch(r"[BIbi]-.+|.+[-_][BI]", tag):
            message = f"the tag {tag!r} marks part of a span; write all tags like B-PER, I-PER and O, or pass --scheme"
        else:
            continue
        sentence = next(index for index, tags in enumerate(sentences) if tag in tags)
        raise TagwrightError(message, place_of(sentence, list(sentences[sentence]).index(tag)))
    return scheme


def folded(label: str) -> str:
    """The same for labels that a reader would take for one."""
    return unicodedata.normalize("NFKC", label).casefold()


def _undecided(scheme: Scheme) -> tuple[str | None, ...]:
    return (None,) if scheme is Scheme.PLAIN else _UNDECIDED
