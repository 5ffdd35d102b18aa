"""A sentence of over 1,000 tokens is read in parts, and no span may be split between them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence
from tagwright.core.schemes import spans_of
from tagwright.core.span_arrays import SpanArrays
from tagwright.core.spans import Span
from tagwright.io.data import as_corpus
from tagwright.io.offsets import tokenised
from tagwright.tasks.spans.bridges import bridged
from tagwright.tasks.spans.supervision import cut_between_spans
from tagwright.text.tokens import MAX_SENTENCE, Tokens

CLAUSE = ["send", "three", "paper", "cups", "to", "Cape", "Town", "by", "Friday", "and"]


@pytest.mark.parametrize("shift", range(len(CLAUSE)))
def test_a_name_is_whole_wherever_the_cut_falls(tagger, shift):
    words = ["please"] * shift + CLAUSE * 250
    spans = tagger.predict(" ".join(words))
    assert [span.text for span in spans] == ["three", "paper cups", "Cape Town", "Friday"] * 250
    (tags,) = tagger.tag([words])
    assert [" ".join(words[start:end]) for start, end, *_ in spans_of(tags)] == [span.text for span in spans]


def test_a_rule_matches_across_the_cut_and_at_the_very_end(tagger):
    text = "and " * (MAX_SENTENCE - 2) + "Blue Harbour Bay"
    assert tagger.with_rules({"Blue Harbour Bay": "CITY"}).predict(text)[-1].text == "Blue Harbour Bay"


def test_only_the_words_near_a_cut_differ_from_the_parts(tagger):
    words = ["please"] * 4 + CLAUSE * 150
    whole, parts = tagger.predict_tokenised([[words, CLAUSE], [words[:MAX_SENTENCE], words[MAX_SENTENCE:], CLAUSE]])
    assert whole[-1] == parts[-1]
    assert whole[0][:380] == parts[0][:380]


@given(st.integers(1, 3500), st.integers(1, 400), st.integers(1, 400))
def test_spans_stay_in_order_and_leave_no_gap_however_the_taggings_disagree(length, in_parts, in_bridges):
    sizes = iter([in_parts, in_bridges])

    def find_in_parts(tokens):
        size, bounds = next(sizes), tokens.in_parts().sentences
        starts = np.union1d(np.arange(0, bounds[-1], size), bounds[:-1])
        return SpanArrays(starts, np.append(starts[1:], bounds[-1]), np.zeros_like(starts), np.ones(len(starts)))

    found = bridged(Tokens.of([[["a"] * length]]), find_in_parts)
    assert [*found.starts, length] == [0, *found.ends]


def test_training_keeps_a_marked_name_whole():
    text = "and " * (MAX_SENTENCE - 1) + "Cape Town" + " and" * 1500
    corpus = tokenised(as_corpus([(text, [(text.index("Cape"), text.index("Town") + 4, "CITY")])]))
    first, second, third = cut_between_spans(corpus).sentences()
    assert [len(part.words) for part in (first, second, third)] == [999, 1000, 502]
    assert (first.spans, second.spans, third.spans) == ([], [Span(0, 2, "CITY")], [])


def test_training_cuts_neither_at_an_unknown_word_nor_in_an_endless_chunk():
    sentence = Sentence(["a"] * 2500, [Span(997, 999, "X"), Span(1100, 2300, "X")], unknown=[999])
    parts = cut_between_spans(Corpus.of([[sentence]])).sentences()
    assert [len(part.words) for part in parts] == [997, 103, 1200, 200]
    assert (parts[1].spans, parts[1].unknown) == ([Span(0, 2, "X")], [2])
