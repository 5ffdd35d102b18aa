"""Counting a corpus's words."""

from collections import Counter

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.text.tokeniser import Tokeniser

_SMALL_ENGLISH_WORDS = {
    "the",
    "and",
    "that",
    "with",
    "this",
    "you",
    "are",
    "what",
    "from",
    "have",
    "it",
    "to",
    "of",
    "for",
}


def word_counts(corpus: Corpus) -> Counter[str]:
    if sentences := corpus.sentences():
        return Counter(word for sentence in sentences for word in sentence.words)
    words = Tokeniser()(corpus.texts())[0].words
    _, firsts, counts = np.unique(words.keys(), return_index=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return Counter(dict(zip(words.take(firsts[order]).strings(), counts[order].tolist(), strict=True)))


def common_words(counts: Counter[str]) -> list[str]:
    """Those that vectors of the right language are sure to have: no names, and no numbers."""
    return [word for word, _ in counts.most_common() if word.isalpha() and word == word.lower()][:2000]


def has_english_grammar(counts: Counter[str]) -> bool:
    """Whether it has the small words of English. News and tweets have over 10% of them, and Danish under 2%."""
    small_words = sum(count for word, count in counts.items() if word.lower() in _SMALL_ENGLISH_WORDS)
    return small_words >= 0.05 * counts.total()
