import json

import pytest

import tagwright
from tagwright import TagwrightError
from tagwright.io.formats import read_corpus

from tests.support import run

TEXT = "😀. cooks sold the mugs and pilots left."
WORDS = ["cooks", "sold", "the", "mugs", "and", "pilots", "left", "."]


def test_raw_text_gives_frames(labeller):
    frames = labeller.predict(TEXT[3:])
    found = [(frame.predicate.text, [(span.label, span.text) for span in frame.arguments]) for frame in frames]
    assert found == [("sold", [("ARG0", "cooks"), ("ARG1", "the mugs")]), ("left", [("ARG0", "pilots")])]
    spans = [span for frame in labeller.predict(TEXT) for span in (frame.predicate, *frame.arguments)]
    assert spans
    assert all(TEXT[span.start : span.end] == span.text and 0 < span.score <= 1 for span in spans)


def test_predicates_are_given_or_found(labeller):
    left = ["O"] * 5 + ["B-ARG0", "B-V", "O"]
    assert labeller.tag([WORDS, [], WORDS], [[6], [], []]) == [{6: left}, {}, {}]
    assert labeller.tag([WORDS])[0].keys() == {1, 6}
    with pytest.raises(TagwrightError, match="index of one"):
        labeller.tag([WORDS], [[8]])


def test_the_word_part_runs_once_for_all_predicates(labeller, monkeypatch):
    fresh, calls = tagwright.RoleLabeller(labeller.saved), []
    for name in ("look_up", "window_sums"):
        method = getattr(fresh._engine._cache, name)
        monkeypatch.setattr(fresh._engine._cache, name, lambda *a, name=name, m=method: calls.append(name) or m(*a))
    assert len(fresh.predict(" ".join(WORDS))) == 2
    assert calls == ["look_up", "window_sums"]


def test_the_predicate_is_no_argument_in_scoring(labeller, roles_file):
    scores = labeller.evaluate(roles_file).to_dict()
    assert (scores["gold"], scores["f1"], scores["predicates"]["gold"]) == (180, 1, 120)
    assert list(scores["labels"]) == ["ARG0", "ARG1"]


def test_conll_2012_columns(write):
    rows = ["They PRP (S(NP*) - - * (ARG0*) -", "gave VBD (VP* give 01 * (V* -", "up RP *)) - - * *) (1)"]
    text = (
        "#begin document (a); part 0\n"
        + "".join(f"a 0 {at} {row}\n" for at, row in enumerate(rows))
        + "#end document\n"
    )
    finding, frame = read_corpus(write(text)).sentences()
    assert (list(finding.words), finding.chunks) == (["They", "gave", "up"], [(1, 2, "V")])
    assert (frame.predicate, frame.chunks) == (1, [(0, 1, "ARG0"), (1, 3, "V")])


@pytest.mark.parametrize(("rows", "line"), [("a - (A0*\nb b (V*)\nc - *\n", 3), ("a - *\nb b (V*)\nc -\n", 3)])
def test_faulty_columns_are_located(write, rows, line):
    with pytest.raises(TagwrightError, match=f"data.txt:{line}: "):
        read_corpus(write(rows), tagwright.Reading(task="srl"))


def test_the_command_line_writes_frames_and_columns(labeller, roles_file, tmp_path, write):
    labeller.save(tmp_path / "m")
    record = json.loads(run("predict", "-m", tmp_path / "m", "--text", " ".join(WORDS)).stdout)
    assert [frame["predicate"]["text"] for frame in record["frames"]] == ["sold", "left"]
    columns = run("predict", "-m", tmp_path / "m", roles_file, "--to", "conll").stdout
    assert [s.chunks for s in read_corpus(write(columns)).sentences()] == [
        s.chunks for s in read_corpus(roles_file).sentences()
    ]
