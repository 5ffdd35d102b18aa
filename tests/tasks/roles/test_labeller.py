from unittest.mock import Mock

import numpy as np
import pytest

import tagwright
from tagwright import TagwrightError

from tests.support import SAVED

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


def test_the_word_part_runs_once_for_all_predicates(monkeypatch):
    fresh = tagwright.load(SAVED / "roles")
    cache, spy = fresh._engine._cache, Mock()
    for name in ("look_up", "window_sums"):
        spy.attach_mock(Mock(side_effect=getattr(cache, name)), name)
        monkeypatch.setattr(cache, name, getattr(spy, name))
    assert len(fresh.predict(" ".join(WORDS))) == 2
    assert [name for name, _, _ in spy.mock_calls] == ["look_up", "window_sums"]


def test_the_predicate_is_no_argument_in_scoring(labeller, roles_file):
    scores = labeller.evaluate(roles_file).to_dict()
    assert (scores["gold"], scores["f1"], scores["predicates"]["gold"]) == (180, 1, 120)
    assert list(scores["labels"]) == ["ARG0", "ARG1"]


def test_predicates_may_be_small_numpy_integers():
    labeller = tagwright.load(SAVED / "roles")
    predicates = [np.array([], np.uint8), np.array([10], np.uint8)]
    assert list(map(list, labeller.tag([["a"] * 250, ["b"] * 20], predicates))) == [[], [10]]
