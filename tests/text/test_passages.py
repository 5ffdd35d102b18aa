from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers

from tagwright.text.passages import PassageCutter
from tagwright.text.words import Words, bounds_of

LENGTH = 20
WORDS = ["mugs", "Lima", "two", "Lima12345", "unheard-of", "\u200b", "\ud83d"]


@pytest.fixture(scope="module")
def cutter(backbone):
    return PassageCutter((Path(backbone) / "tokenizer.json").read_bytes(), LENGTH)


def spelled(cutter, pieces):
    tokenizer = Tokenizer.from_buffer(cutter.tokenizer)
    return [tokenizer.id_to_token(piece) for piece in pieces.tolist()]


@given(sections=st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=60), min_size=1, max_size=3))
def test_every_word_is_answered_once_at_its_first_piece(cutter, sections):
    words = [word for section in sections for word in section]
    passages = cutter.for_words(Words.of(words), bounds_of(list(map(len, sections))))
    assert max(len(passage.pieces) for passage in passages) <= LENGTH
    assert np.concatenate([passage.owners for passage in passages]).tolist() == list(range(len(words)))
    first_piece = {word: cutter.for_words(Words.of([word]), np.array([0, 1]))[0].pieces[1] for word in set(words)}
    found = np.concatenate([passage.pieces[passage.places] for passage in passages])
    assert found.tolist() == [first_piece[word] for word in words]


def test_passages_overlap_so_that_no_word_stands_at_a_cut(cutter):
    _, middle, _ = cutter.for_words(Words.of(["mugs"] * 40), np.array([0, 40]))
    assert middle.places.min() > 2
    assert middle.places.max() < len(middle.pieces) - 3


@given(first=st.integers(0, 70), second=st.integers(0, 70))
def test_no_piece_of_a_pair_is_cut_off(cutter, first, second):
    passages = cutter.for_texts(Words.of(["mugs"] * first + ["Lima"] * second), bounds_of([first, second]), 2)
    assert max(len(passage.pieces) for passage in passages) <= LENGTH
    pieces = spelled(cutter, np.concatenate([passage.pieces for passage in passages]))
    assert pieces.count("mugs") in (first, first * len(passages))
    assert pieces.count("Lima") in (second, second * len(passages))


def test_a_pair_is_framed_as_its_tokenizer_frames_it(cutter):
    (passage,) = cutter.for_texts(Words.of(["two", "mugs", "Lima"]), np.array([0, 2, 3]), 2)
    assert spelled(cutter, passage.pieces) == ["[CLS]", "two", "mugs", "[SEP]", "Lima", "[SEP]"]
    assert passage.segments.tolist() == [0, 0, 0, 0, 1, 1]


def test_a_special_piece_in_the_text_stays_text(cutter):
    (passage,) = cutter.for_words(Words.of(["[SEP]"]), np.array([0, 1]))
    assert spelled(cutter, passage.pieces).count("[SEP]") == 1


def test_a_script_without_spaces_gets_none_from_sentencepiece():
    pieces = ["<unk>", "\u2581", "\u2581-", "\u2581in", "北", "京", "北京", "人"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    content, words = tokenizer.to_str().encode(), Words.of(["in", "北", "京", "人"])
    cutter, as_given = PassageCutter(content, LENGTH), PassageCutter(content, LENGTH, closes_gaps=False)

    (tagged,) = cutter.for_words(words, np.array([0, 4]))
    assert spelled(cutter, tagged.pieces[tagged.places]) == spelled(cutter, tagged.pieces) == ["\u2581in", *"北京人"]
    texts = cutter.for_texts(words, np.array([0, 3, 3, 4]), 1)
    assert [spelled(cutter, text.pieces) for text in texts] == [["\u2581in", "北京"], [], ["人"]]
    assert spelled(cutter, as_given.for_words(words, np.array([0, 4]))[0].pieces).count("\u2581") == 3
