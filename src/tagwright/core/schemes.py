"""Tags to spans and back. Every scheme is read by one rule and converts to the others through spans."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import lru_cache

from tagwright.core.spans import Span

OUTSIDE = "O"
# The label of spans whose tags name none: `B`, `I`, `O`.
UNTYPED = "ENTITY"
_POSITION_OF = {"B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S"}


class Scheme(StrEnum):
    IOB1 = "iob1"
    IOB2 = "iob2"
    BIOES = "bioes"
    BILOU = "bilou"
    BMES = "bmes"
    IO = "io"
    BARE = "bare"  # PER PER O: a span is a run of one label.
    PLAIN = "plain"  # DET NOUN NOUN: each word has its own tag.


# The prefixes of a span's first, middle and last word, and of a span of one word.
_PREFIXES = {
    Scheme.IOB1: "IIII",
    Scheme.IOB2: "BIIB",
    Scheme.BIOES: "BIES",
    Scheme.BILOU: "BILU",
    Scheme.BMES: "BMES",
    Scheme.IO: "IIII",
}


@lru_cache(maxsize=4096)
def split_tag(tag: str) -> tuple[str, str]:
    """A tag's position in its span (B, I, E or S; empty if it has no prefix) and its label."""
    is_bare_prefix = len(tag) == 1
    has_label = len(tag) > 2 and tag[1] in "-_"
    if tag[:1] in _POSITION_OF and (is_bare_prefix or has_label):
        return _POSITION_OF[tag[0]], tag[2:] or UNTYPED
    return "", tag


def spans_of(tags: Sequence[str], scheme: Scheme = Scheme.IOB2, *, strict: bool = False) -> list[Span]:
    """Read tags as conlleval does: a tag that cannot continue a span opens one.

    With `strict`, only the spans that are spelled exactly as the scheme spells them count.
    """
    if scheme is Scheme.PLAIN:
        return [Span(index, index + 1, tag) for index, tag in enumerate(tags)]
    spans: list[Span] = []
    open_label = None
    for index, tag in enumerate(tags):
        position, label = ("I", tag) if scheme is Scheme.BARE else split_tag(tag)
        if OUTSIDE in (tag, label):
            open_label = None
            continue
        if label == open_label and position not in ("B", "S"):
            spans[-1] = Span(spans[-1].start, index + 1, label)
        else:
            spans.append(Span(index, index + 1, label))
        open_label = None if position in ("E", "S") else label
    if strict:
        given = list(map(split_tag, tags))
        spelled = list(map(split_tag, tags_of(spans, len(tags), scheme)))
        return [span for span in spans if given[span.start : span.end] == spelled[span.start : span.end]]
    return spans


def tags_of(spans: Iterable[Span], length: int, scheme: Scheme = Scheme.IOB2) -> list[str]:
    """Spell spans, which come in order, as one tag a word."""
    tags = [OUTSIDE] * length
    previous = None
    for start, end, label, _, _ in spans:
        if scheme in _PREFIXES:
            first, middle, last, single = list(_PREFIXES[scheme])
            prefixes = single if end - start == 1 else first + middle * (end - start - 2) + last
            if scheme is Scheme.IOB1 and previous == (start, label):
                prefixes = "B" + prefixes[1:]
            tags[start:end] = [f"{prefix}-{label}" for prefix in prefixes]
        else:
            tags[start:end] = [label] * (end - start)
        previous = (end, label)
    return tags


def recognise(sentences: Sequence[Sequence[str]]) -> Scheme:
    """The scheme that these tag sequences are written in."""
    counts = Counter(tag for tags in sentences for tag in tags)
    labelled = counts.total() - counts[OUTSIDE]
    prefixed = {tag: count for tag, count in counts.items() if split_tag(tag)[0]}
    if sum(prefixed.values()) < labelled / 2 or _are_labels(prefixed.keys()):
        # Some part-of-speech sets have a tag O too, but there it is never common.
        return Scheme.BARE if counts[OUTSIDE] >= counts.total() / 4 else Scheme.PLAIN
    prefixes = {tag[0] for tag in prefixed}
    for scheme, telltales in [(Scheme.BILOU, "LU"), (Scheme.BMES, "M"), (Scheme.BIOES, "ES")]:
        if prefixes.intersection(telltales):
            return scheme
    if prefixes == {"I"}:
        return Scheme.IO
    openers = Counter(tags[span.start][0] for tags in sentences for span in spans_of(tags))
    return Scheme.IOB1 if openers["I"] > openers["B"] else Scheme.IOB2


def _are_labels(tags: Iterable[str]) -> bool:
    """Whether these only look like prefixes: a lone L or M with no B or I beside it is a label."""
    letters = set(tags)
    return bool(letters) and letters <= set("MELSU")
