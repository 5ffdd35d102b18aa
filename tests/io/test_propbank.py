import pytest

import tagwright
from tagwright import TagwrightError
from tagwright.core.spans import Span
from tagwright.io.formats import read_corpus


def test_conll_2012_columns(write):
    rows = ["They PRP (S(NP*) - - * (ARG0*) -", "gave VBD (VP* give 01 * (V* -", "up RP *)) - - * *) (1)"]
    text = (
        "#begin document (a); part 0\n"
        + "".join(f"a 0 {at} {row}\n" for at, row in enumerate(rows))
        + "#end document\n"
    )
    (example,) = read_corpus(write(text)).examples
    finding, (frame,) = example.sentences[0], example.frames
    assert (list(finding.words), finding.spans) == (["They", "gave", "up"], [Span(1, 2, "V")])
    assert (frame.predicate, frame.spans) == (1, [Span(0, 1, "ARG0"), Span(1, 3, "V")])


@pytest.mark.parametrize(("rows", "line"), [("a - (A0*\nb b (V*)\nc - *\n", 3), ("a - *\nb b (V*)\nc -\n", 3)])
def test_faulty_columns_are_located(write, rows, line):
    with pytest.raises(TagwrightError, match=f"data.txt:{line}: "):
        read_corpus(write(rows), tagwright.Reading(task="srl"))
