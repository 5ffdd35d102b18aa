"""Whatever a text holds, its spans stay on their own words through every format."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagwright.core.examples import TaggedDocument
from tagwright.io.data import as_corpus
from tagwright.io.formats import FORMATS, read_corpus
from tagwright.io.offsets import as_text, tokenised

from tests.support import labelled_texts, quoted_spans

SUFFIXES = {"docbin": "spacy", "spacy": "json", "label-studio": "json", "doccano": "jsonl", "prodigy": "jsonl"}
WORDS = [
    "Ana",
    "lima",
    "Zoe\u0308",
    "北京",
    "😀",
    "👩\u200d💻",
    "co\u00adop",
    "#",
    "#tag",
    '"',
    ".",
    "5",
    "=x",
    "O",
    "B-X",
    "a\\nb",
]
GAPS = [
    " ",
    " ",
    " ",
    "  ",
    "\n",
    "\r\n",
    "\r",
    "\n\n",
    "\t",
    "\u00a0",
    "\u200b",
    "\ufeff",
    "\u200e ",
    "\u2028",
    "\x85",
    ". ",
]
numbers = itertools.count()


@st.composite
def marked_texts(draw):
    """A text and its spans, each of which may take in the gap before it."""
    text, marks = "", []
    for _ in range(draw(st.integers(1, 4))):
        before = len(text)
        text += draw(st.sampled_from(GAPS if text else ["", *GAPS]))
        start = draw(st.sampled_from([len(text), before]))
        text += draw(st.sampled_from(WORDS))
        if draw(st.booleans()):
            text += draw(st.sampled_from(GAPS)) + draw(st.sampled_from(WORDS))
        if not marks or draw(st.booleans()):
            marks.append((start, len(text), draw(st.sampled_from(["PER", "LOC"]))))
    return text + draw(st.sampled_from(["", *GAPS])), marks


def squeezed(text):
    return "".join(text.split()).translate(dict.fromkeys(map(ord, "\u200b\ufeff\u200e")))


def converted(corpus, name, folder):
    path = folder / f"converted{next(numbers)}.{SUFFIXES.get(name, name)}"
    FORMATS[name].write(corpus, path)
    return as_corpus(path)


@pytest.mark.parametrize("name", [name for name, format in FORMATS.items() if TaggedDocument in format.writers])
@settings(max_examples=60)
@given(examples=st.lists(marked_texts(), min_size=1, max_size=3))
def test_spans_stay_on_their_words(tmp_path_factory, name, examples):
    again = converted(as_corpus(examples), name, tmp_path_factory.getbasetemp())
    expected = [(squeezed(text[start:end]), label) for text, marks in examples for start, end, label in marks]
    texts = list(map(as_text, again.examples))
    assert [(squeezed(text[m.start : m.end]), m.label) for text, marks in texts for m in marks] == expected
    assert squeezed("".join(text for text, _ in texts)) == squeezed("".join(text for text, _ in examples))
    sentences = tokenised(again, split=True).sentences()
    assert [(squeezed("".join(s.words[c.start : c.end])), c.label) for s in sentences for c in s.spans] == expected


@pytest.mark.parametrize("name", ["csv", "tsv", "jsonl", "parquet", "doccano", "label-studio", "prodigy", "spacy"])
@settings(max_examples=60)
@given(
    examples=st.lists(
        st.tuples(
            st.lists(st.sampled_from(["so good", "'", "=1+1", "-5", "@a", ",", ";", '"', "\n", "\t", "😀"]), min_size=1)
            .map("".join)
            .filter(lambda text: text == text.strip()),
            st.sampled_from(["a", "b", "a|b", "+c"]),
        ),
        min_size=1,
        max_size=4,
    )
)
def test_texts_keep_their_characters_and_their_class(tmp_path_factory, name, examples):
    again = converted(as_corpus(examples), name, tmp_path_factory.getbasetemp())
    assert [(document.text, *document.labels) for document in again.examples] == examples


@pytest.mark.parametrize(
    "examples",
    [[("so good\n\nso good", "a")], [("so good\t\nso good", "a")], [('"\t"', "a"), (";\t'", "a|b")]],
    ids=["blank line", "tab and line break", "tab and quote"],
)
def test_a_quoted_cell_of_a_tsv_reads_back(tmp_path, examples):
    assert labelled_texts(converted(as_corpus(examples), "tsv", tmp_path)) == examples


def test_a_users_own_apostrophe_is_read(write):
    assert as_corpus(write("text,label\n'=tis so,a\n'-ish,b\n", "a.csv")).texts() == ["'=tis so", "'-ish"]


MARKED = [
    ("😀 Ana left St. Kitts. She is back\nin  Lima-Este", [(2, 5, "PER"), (11, 20, "LOC"), (38, 42, "LOC")]),
    ("No\0 one\u200b", []),
]
EXAMPLES = {
    "tag": MARKED,
    "classify": [("=cmd() is 'so' \"good\"", ["+1", "b"]), ("'-so bad, 😀", ["b"])],
    "pair": [("a b", "-c", "x"), ("d", "e", "y")],
}


@pytest.mark.parametrize(
    ("name", "task"), [(f.name, kind.task) for f in FORMATS.values() for kind in f.writers if kind.task in EXAMPLES]
)
def test_every_format_round_trips(tmp_path, name, task):
    suffix = {"docbin": "spacy", "spacy": "json"}.get(name, name)
    corpus, path = as_corpus(EXAMPLES[task]), tmp_path / f"out.{suffix}"
    FORMATS[name].write(corpus, path)
    again = read_corpus(path)
    assert again.source.split(";")[0] in (name, "jsonl")
    annotations_of = quoted_spans if task == "tag" else labelled_texts
    assert annotations_of(again) == annotations_of(corpus)
    if task == "tag" and again.examples[0].text:
        assert again.texts() == corpus.texts()


def test_no_cell_that_we_write_is_a_formula(tmp_path):
    FORMATS["csv"].write(as_corpus([("=1+1", "@a"), ("-5", "+b")]), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().splitlines()[1:] == ["'=1+1,'@a", "-5,'+b"]


def test_a_long_number_is_searched_for_formulas_once(tmp_path):
    corpus = as_corpus([("-" + "1" * 300_000 + "x", "a")])
    FORMATS["csv"].write(corpus, tmp_path / "a.csv")
    assert labelled_texts(read_corpus(tmp_path / "a.csv")) == labelled_texts(corpus)
