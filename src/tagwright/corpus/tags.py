"""Words and their tags to sentences, once it is clear that no typing slip would become a label of its own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

from tagwright.chain.schemes import OUTSIDE, Scheme, chunks_of, recognise, split_tag
from tagwright.corpus.examples import UNKNOWN, Sentence
from tagwright.errors import TagwrightError

# Among plain tags these are punctuation's, and only an empty field of CoNLL-U, which is made None, is unknown.
_UNDECIDED = (UNKNOWN, "_", None)
Tags = Sequence[str | None]
PlaceOf = Callable[[int, int], str]  # From a sentence's number and a word's.


def tagged_sentences(
    words: Sequence[Sequence[str]], tags: Sequence[Tags], scheme: Scheme | None, place_of: PlaceOf
) -> tuple[list[Sentence], Scheme]:
    scheme = checked_scheme(tags, scheme, place_of)
    undecided = frozenset(_undecided(scheme))
    sentences = []
    for its_words, its_tags in zip(words, tags, strict=True):
        if undecided.isdisjoint(its_tags):
            sentences.append(Sentence(its_words, chunks_of(its_tags, scheme)))  # type: ignore[arg-type]
            continue
        unknown = [word for word, tag in enumerate(its_tags) if tag in undecided]
        chunks = chunks_of([OUTSIDE if tag in undecided else str(tag) for tag in its_tags], scheme)
        sentences.append(Sentence(its_words, [c for c in chunks if its_tags[c.start] not in undecided], unknown))
    return sentences, scheme


def checked_scheme(sentences: Sequence[Tags], scheme: Scheme | None, place_of: PlaceOf) -> Scheme:
    is_guessed = scheme is None
    scheme = scheme or recognise([[tag for tag in tags if tag not in _UNDECIDED] for tags in sentences])
    counts = Counter(tag for tags in sentences for tag in tags if tag is not None and tag not in _undecided(scheme))
    is_prefixed = scheme not in (Scheme.PLAIN, Scheme.BARE)
    spellings: dict[str, str] = {}
    for tag, _ in counts.most_common():
        role, label = split_tag(tag) if is_prefixed else ("", tag)
        if not tag:
            message = "the tag is empty; words outside any span take O"
        elif is_prefixed and not role and tag != OUTSIDE:
            message = f"the tag {tag!r} is neither O nor like B-PER, as the others are; correct it, or pass --scheme"
        elif scheme is not Scheme.PLAIN and spellings.setdefault(folded(label), label) != label:
            message = f"the label {label!r} is elsewhere spelled {spellings[folded(label)]!r}; use one spelling"
        elif is_prefixed or not is_guessed:
            continue
        elif counts[tag] * 2 > counts.total() and tag in ("0", "o"):
            message = f"most words have the tag {tag!r}; write the capital letter O outside spans, or pass --scheme"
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
