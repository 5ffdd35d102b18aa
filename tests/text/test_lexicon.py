import numpy as np

from tagwright.io.lexicons import word_table
from tagwright.io.vectors import Vectors
from tagwright.text.lexicon import Lexicon
from tagwright.text.words import Words


def test_compression_keeps_similarities():
    # Equally strong in every direction, so that only rounding changes them, and not whitening.
    values = np.linalg.qr(np.random.default_rng(0).normal(size=(500, 63)))[0].astype(np.float32)
    words = [f"w{index}" for index in range(500)]
    table = word_table([Vectors(words, values[:, :40]), Vectors(words[::-1], 100 * values[::-1, 40:])], [], 10**6)
    restored = Lexicon.from_arrays(Lexicon([table]).to_arrays()).look_up(Words.of(words))
    assert np.corrcoef((restored @ restored.T).ravel(), (values @ values.T).ravel())[0, 1] > 0.98


def test_words_are_found_by_spelling_and_then_by_lower_case():
    table = word_table([Vectors(["apple", "Apple", "Hanoi"], np.eye(3, dtype=np.float32))], [], 10**6)
    apple, capital, shouted, *cities, unknown = table.rows(Words.of(["apple", "Apple", "APPLE", "Hanoi", "HANOI", "x"]))
    assert apple == shouted != capital
    assert cities[0] == cities[1] >= 0
    assert unknown < 0
    assert not table.look_up(Words.of(["x"])).any()


def test_a_full_lexicon_keeps_the_corpus_words_and_then_the_first():
    words = list("abcdef")
    table = word_table([Vectors(words, np.eye(6, 4, dtype=np.float32))], ["F"], room=3 * (8 + 2))
    assert Lexicon([table]).covers(Words.of(words)).tolist() == [True, True, False, False, False, True]
