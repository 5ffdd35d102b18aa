import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwright.core.spans import Span
from tagwright.io.data import as_corpus
from tagwright.io.formats import read_corpus
from tagwright.io.offsets import sentences_of, tokenised
from tagwright.text.tokeniser import Tokeniser

from tests.support import json_lines, quoted_spans


def test_doubted_and_misaligned_spans_become_unknown_and_never_outside():
    marks = [Span(0, 3, "X"), Span(4, 7, "X", score=0.5), Span(8, 10, "X")]
    (sentence,) = sentences_of("one two three four", marks, Tokeniser(), doubted_below=0.6)
    assert (sentence.spans, sentence.unknown) == ([Span(0, 1, "X"), Span(1, 2, "X")], [1, 2])


def test_spaces_are_trimmed_and_the_longest_overlap_wins(write):
    marks = [[0, 4, "PER"], [4, 12, "LOC"], [4, 18, "ORG"], [4, 18, "ORG"], [4, 18, "FAC"]]
    corpus = read_corpus(write("\n" + json_lines([{"text": "Ana New York Times", "label": marks}])))
    assert quoted_spans(corpus) == [("Ana", "PER"), ("New York Times", "ORG")]
    assert [[place.split(":")[1] for place in places] for places in corpus.notes.places.values()] == [
        ["2"],
        ["2"],
        ["2", "2"],
    ]


def test_a_span_inside_a_token_is_unknown_in_training_and_split_on_converting(write):
    corpus = read_corpus(write(json_lines([{"text": "see ref2020-05-01 now", "label": [[7, 17, "DATE"]]}])))
    (sentence,) = tokenised(corpus).sentences()
    assert (sentence.spans, sentence.unknown, len(sentence.lost)) == ([], [1], 1)
    (sentence,) = tokenised(corpus, split=True).sentences()
    assert (sentence.words, sentence.spans) == (["see", "ref", "2020-05-01", "now"], [Span(2, 3, "DATE")])


def test_words_are_cut_finer_where_many_spans_need_it(write):
    corpus = tokenised(read_corpus(write(json_lines([{"text": "a Lima-based firm", "label": [[2, 6, "LOC"]]}]) * 5)))
    assert corpus.conventions.split_hyphens
    assert corpus.sentences()[0].spans == [Span(1, 2, "LOC")]


@pytest.mark.parametrize(
    ("text", "start", "end"), [("我住在北京。", 3, 5), ("ไปกรุงเทพวันนี้", 2, 9), ("a  Zoe\u0308 👩\u200d💻", 3, 7)]
)
def test_other_scripts_give_usable_tokens(text, start, end):
    (sentence,) = tokenised(as_corpus([(text, [(start, end, "X")])])).sentences()
    ((first, last, *_),) = sentence.spans
    assert "".join(sentence.words[first:last]) == text[start:end]


@given(text=st.text("ab .-\n😀北\u0301", min_size=1), cuts=st.lists(st.integers(0, 30), unique=True))
def test_marks_survive_being_split_into_words(text, cuts):
    cuts = sorted(cut for cut in cuts if cut <= len(text))
    corpus = as_corpus([(text, [(start, end, "X") for start, end in zip(cuts[::2], cuts[1::2], strict=False)])])
    chunks = ["".join(s.words[c.start : c.end]) for s in tokenised(corpus, split=True).sentences() for c in s.spans]
    assert chunks == ["".join(quote.split()) for quote, _ in quoted_spans(corpus)]
