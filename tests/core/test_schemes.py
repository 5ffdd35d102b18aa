import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagwright.core.schemes import Scheme, recognise, spans_of, tags_of
from tagwright.core.spans import Span

CHUNKS = [Span(0, 3, "PER"), Span(3, 4, "PER"), Span(5, 6, "ARGM-LOC")]
SPELLED = {
    Scheme.IOB1: "I-PER I-PER I-PER B-PER O I-ARGM-LOC",
    Scheme.IOB2: "B-PER I-PER I-PER B-PER O B-ARGM-LOC",
    Scheme.BIOES: "B-PER I-PER E-PER S-PER O S-ARGM-LOC",
    Scheme.BILOU: "B-PER I-PER L-PER U-PER O U-ARGM-LOC",
    Scheme.BMES: "B-PER M-PER E-PER S-PER O S-ARGM-LOC",
}


@pytest.mark.parametrize(("scheme", "tags"), SPELLED.items())
def test_each_scheme_is_recognised_read_and_written(scheme, tags):
    assert recognise([tags.split()]) is scheme
    assert spans_of(tags.split(), scheme) == CHUNKS
    assert tags_of(CHUNKS, 6, scheme) == tags.split()


@pytest.mark.parametrize(
    ("tags", "scheme", "chunks"),
    [
        ("I-X I-X O I-Y", Scheme.IO, [Span(0, 2, "X"), Span(3, 4, "Y")]),
        ("PER PER O BANK", Scheme.BARE, [Span(0, 2, "PER"), Span(3, 4, "BANK")]),
        ("B I O B", Scheme.IOB2, [Span(0, 2, "ENTITY"), Span(3, 4, "ENTITY")]),
        ("B_X I_X O", Scheme.IOB2, [Span(0, 2, "X")]),
        ("L L O", Scheme.BARE, [Span(0, 2, "L")]),
        ("NOUN NOUN -LRB-", Scheme.PLAIN, [Span(0, 1, "NOUN"), Span(1, 2, "NOUN"), Span(2, 3, "-LRB-")]),
        (
            "O V D N S",
            Scheme.PLAIN,
            [Span(0, 1, "O"), Span(1, 2, "V"), Span(2, 3, "D"), Span(3, 4, "N"), Span(4, 5, "S")],
        ),
    ],
)
def test_other_ways_to_write_tags(tags, scheme, chunks):
    assert recognise([tags.split()]) is scheme
    assert spans_of(tags.split(), scheme) == chunks


def test_strict_reading_drops_what_the_scheme_would_not_write():
    tags = ["I-X", "I-X", "O", "B-X"]
    assert spans_of(tags) == [Span(0, 2, "X"), Span(3, 4, "X")]
    assert spans_of(tags, strict=True) == [Span(3, 4, "X")]


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 4), st.sampled_from(["X", "B-Y", "I"]))))
def test_every_scheme_round_trips(runs):
    chunks, at = [], 0
    for gap, length, label in runs:
        chunks.append(Span(at + gap, at + gap + length, label))
        at += gap + length
    for scheme in SPELLED:
        assert spans_of(tags_of(chunks, at + 1, scheme), scheme, strict=True) == chunks
