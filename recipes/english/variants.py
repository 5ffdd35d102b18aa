"""The same sentences as people also write them: as headlines, in capitals, in lower case, with hyphens apart."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from corpora import Document

from tagwright.core.examples import Sentence
from tagwright.core.spans import Span

_SMALL_WORDS = frozenset("a an and as at by for from in of on or the to with 's".split())  # noqa: SIM905
_HEADLINE_LENGTH = 16


def respelled(sentence: Sentence, spell: Callable[[str], list[str]]) -> Sentence:
    """With each word as one or more."""
    words, places = [], [0]
    for word in sentence.words:
        words += spell(word)
        places.append(len(words))
    spans = [Span(places[start], places[end], label) for start, end, label, *_ in sentence.spans]
    unknown = [place for word in sentence.unknown for place in range(places[word], places[word + 1])]
    return replace(sentence, words=words, spans=spans, unknown=unknown)


def excerpt(sentence: Sentence, start: int, end: int) -> Sentence:
    """Those words, widened so that no span is cut."""
    for span in sentence.spans:
        start = span.start if span.start < start < span.end else start
        end = span.end if span.start < end < span.end else end
    spans = [Span(c.start - start, c.end - start, c.label) for c in sentence.spans if start <= c.start < end]
    unknown = [word - start for word in sentence.unknown if start <= word < end]
    return replace(sentence, words=sentence.words[start:end], spans=spans, unknown=unknown)


def shortened(sentence: Sentence, choose: random.Random) -> Sentence:
    """Headlines and queries are short, and end without a full stop."""
    last = len(sentence.words) - (len(sentence.words) > 1 and sentence.words[-1] == ".")
    if last <= _HEADLINE_LENGTH:
        return excerpt(sentence, 0, last)
    start = choose.choice([0, choose.randrange(last - 4)])
    return excerpt(sentence, start, min(last, start + choose.randint(4, _HEADLINE_LENGTH)))


def _title_case(word: str) -> list[str]:
    return [word if word in _SMALL_WORDS else word[:1].upper() + word[1:]]


def _hyphens_apart(sentence: Sentence) -> Sentence:
    """`London - based` would be a MISC that nobody means, so a span that ends in such a word becomes unknown."""
    mixed = [
        span for span in sentence.spans if re.search(r"-[a-z]+$|^(?!al-|el-)[a-z]+-", sentence.words[span.end - 1])
    ]
    unknown = [*sentence.unknown, *(word for span in mixed for word in range(span.start, span.end))]
    return respelled(replace(sentence, unknown=unknown), lambda word: re.split(r"(?<=[^\W\d])(-)(?=\w)", word))


def with_variants(documents: list[Document], seed: int = 0) -> Iterator[Document]:
    choose = random.Random(seed)
    for document in documents:
        whole = [_hyphens_apart(sentence) for sentence in document] if choose.random() < 0.15 else list(document)
        if choose.random() < 0.06:
            yield [respelled(sentence, lambda word: [word.lower()]) for sentence in document]
        for sentence in document:
            draw = choose.random()
            if draw < 0.07:
                yield [respelled(shortened(sentence, choose), lambda word: [word.lower()])]
            elif draw < 0.14:  # Headlines stay with their documents, where the same names are in plain case.
                whole.append(respelled(shortened(sentence, choose), lambda word: [word.upper()]))
            elif draw < 0.18:
                whole.append(respelled(shortened(sentence, choose), _title_case))
        yield whole
