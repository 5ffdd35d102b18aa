"""Saved models hold these keys. If one of these values changes, every saved model tags wrongly."""

import hashlib

import pytest

from tagwright.text.features import CASING, SHAPE, SUFFIXES, WORD, character_keys, spelling_keys
from tagwright.text.words import Words

WORDS = Words.of(["", "McDonald's", "3.5", "Ünïcode", "北京", "x" * 40, "co\u00adop’s", "-LRB-"]).normalised()


@pytest.mark.parametrize(
    ("keys", "digest"),
    [
        (Words.keys, "bb3e40743141ac8a"),
        (Words.folded_keys, "b1153003f3bed2a2"),
        (spelling_keys, "13f7c8fca56c9d0b"),
        (character_keys, "0419bfcd7865af34"),
    ],
)
def test_golden_values(keys, digest):
    assert hashlib.sha256(keys(WORDS).astype("<u8").tobytes()).hexdigest()[:16] == digest


def test_normalised_spelling():
    assert WORDS.strings()[-2:] == ["coop's", "("]


def test_what_the_features_tell_apart():
    lower, title, other, year, later = spelling_keys(Words.of(["paris", "Paris", "Doris", "1999", "2027"]))
    assert lower[WORD] == title[WORD] != other[WORD]
    assert lower[CASING] != title[CASING] == other[CASING]
    assert title[SHAPE] == other[SHAPE]
    assert (title[SUFFIXES:] == other[SUFFIXES:]).tolist() == [True, True, True, False]
    assert (year == later).all()
