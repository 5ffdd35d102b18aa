"""Joining characters into words, in scripts that have no spaces. Saved models hold these features: never change them.

The tokeniser's rules give one token for each such character. A linear model then decides for each gap whether a word
ends there, from the characters around it and from the known words that touch it.
Gap i is the one before token i.
"""

import numpy as np

from tagwright.jit import inlined, kernel
from tagwright.text.characters import KINDS, UNSPACED
from tagwright.text.keys import MISSING, SEED, KeyIndex, extend, probe
from tagwright.text.tokens import Tokens
from tagwright.text.words import Words

WEIGHT_COUNT = 2**20  # Features are hashed into this many.
LONGEST_KNOWN_WORD = 8  # in tokens

# Runs of tokens, as their first place and the one after their last. The gap is before place 0.
_RUNS = np.array([(-2, -1), (-1, 0), (0, 1), (1, 2), (-3, -1), (-2, 0), (-1, 1), (0, 2), (1, 3), (-2, 1), (-1, 2)])
# A known word may end at a gap, start there or cross it, and has 1, 2, 3 or more tokens. Each case is one bit.
_SIZES = 4
_ENDS, _STARTS, _CROSSES = 0, _SIZES, 2 * _SIZES
_CASES = 3 * _SIZES
# Each run's spelling and its scripts, each case of a known word, and whether a character is doubled.
FEATURE_COUNT = 2 * len(_RUNS) + _CASES + 1
_HIRAGANA = (0x3040, 0x30A0)
_KATAKANA = (0x30A0, 0x3100)


class Segmenter:
    def __init__(self, known_words: np.ndarray, weights: np.ndarray, least_odds: np.ndarray) -> None:
        """A word ends where the log-odds of that are over `least_odds[0]`. `known_words` are keys of runs of tokens."""
        has_shapes = known_words.ndim == 1 and weights.shape == (WEIGHT_COUNT,) and least_odds.shape == (1,)
        has_types = known_words.dtype == np.uint64 and weights.dtype == np.float32
        if not (has_shapes and has_types):
            raise ValueError("the segmenter is malformed")
        self._known = KeyIndex(known_words)
        self._weights = weights
        self._least_odds = least_odds

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"known_words": self._known.keys, "weights": self._weights, "least_odds": self._least_odds}

    def __call__(self, tokens: Tokens) -> Tokens:
        """The tokens joined into words. Nothing is joined across a space."""
        chars, starts, ends = tokens.words
        may_join = open_gaps(tokens)
        may_join[1:] &= starts[1:] == ends[:-1]
        if not may_join.any():
            return tokens
        starts_word = ~may_join | (self.odds(tokens) > self._least_odds[0])
        firsts = np.flatnonzero(starts_word)
        lasts = np.append(firsts[1:], len(starts)) - 1
        words = Words(chars, starts[firsts], ends[lasts])
        return Tokens(words, firsts.searchsorted(tokens.sentences), tokens.documents)

    def odds(self, tokens: Tokens) -> np.ndarray:
        """For each gap, the log-odds that a word ends there."""
        return _odds(*_clues(tokens, self._known), tokens.sentences, self._weights)


def open_gaps(tokens: Tokens) -> np.ndarray:
    """Which gaps are the segmenter's to decide: those inside a sentence and beside an unspaced character."""
    is_unspaced = KINDS[tokens.words.chars[tokens.words.starts]] == UNSPACED
    is_open: np.ndarray = is_unspaced | np.roll(is_unspaced, 1)
    is_open[tokens.sentences[:-1]] = False
    return is_open


def gap_features(tokens: Tokens, known: KeyIndex) -> np.ndarray:
    """[gaps, FEATURE_COUNT]: which weights add up to each gap's odds."""
    return _features(*_clues(tokens, known), tokens.sentences)


def _clues(tokens: Tokens, known: KeyIndex) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each token's key and script, and how known words meet each gap."""
    keys = tokens.words.normalised_folded_keys()
    first_chars = tokens.words.chars[tokens.words.starts]
    # A token's script is its kind of character, but the two Japanese syllabaries are told apart by their first codes.
    scripts = KINDS[first_chars].astype(np.uint64)
    for start, end in (_HIRAGANA, _KATAKANA):
        scripts[(start <= first_chars) & (first_chars < end)] = start
    return keys, scripts, _known_word_cases(keys, tokens.sentences, known.table, known.keys)


@kernel
def _known_word_cases(keys: np.ndarray, sentences: np.ndarray, table: np.ndarray, known: np.ndarray) -> np.ndarray:
    """For each gap, a bit for each way in which a known word meets it. With the known word BCD:

    tokens    A    |    B    |    C    |    D    |    E
    gaps        _STARTS  _CROSSES  _CROSSES    _ENDS          each at the bit for a word of three tokens
    """
    cases = np.zeros(len(keys) + 1, np.uint16)
    for sentence in range(len(sentences) - 1):
        for start in range(sentences[sentence], sentences[sentence + 1]):
            key = SEED
            for end in range(start + 1, min(start + LONGEST_KNOWN_WORD, sentences[sentence + 1]) + 1):
                key = extend(key, keys[end - 1])
                if table[probe(table, known, key)] != MISSING:
                    size = min(end - start, _SIZES) - 1
                    cases[start] |= 1 << (_STARTS + size)
                    cases[end] |= 1 << (_ENDS + size)
                    for gap in range(start + 1, end):
                        cases[gap] |= 1 << (_CROSSES + size)
    return cases


@inlined
def _weight_for(feature: int, value: int | np.integer) -> np.uint64:
    """Which weight stands for this value of this feature."""
    key = extend(extend(SEED, feature), value)
    return (key >> np.uint64(32)) & np.uint64(WEIGHT_COUNT - 1)


@inlined
def _describe_gap(
    keys: np.ndarray, scripts: np.ndarray, cases: np.ndarray, gap: int, start: int, end: int, features: np.ndarray
) -> None:
    """Fills `features` for a gap in the sentence `start:end`.

    tokens     a  b  c | d  e  f          The gap is before d, which is place 0.
    singles    b, c, d, e
    pairs      ab, bc, cd, de, ef         Each of these runs gives two features: its spelling and its scripts.
    triples    bcd, cde                   Then come the cases of known words, and whether c is the same as d.
    """
    for run in range(len(_RUNS)):
        spelling, script = SEED, SEED
        for token in range(max(start, gap + _RUNS[run, 0]), min(end, gap + _RUNS[run, 1])):
            spelling, script = extend(spelling, keys[token]), extend(script, scripts[token])
        features[2 * run] = _weight_for(2 * run, spelling)
        features[2 * run + 1] = _weight_for(2 * run + 1, script)
    for case in range(_CASES):
        feature = 2 * len(_RUNS) + case
        features[feature] = _weight_for(feature, (cases[gap] >> case) & 1)
    is_doubled = gap > start and keys[gap - 1] == keys[gap]
    features[-1] = _weight_for(FEATURE_COUNT - 1, is_doubled)


@kernel
def _features(keys: np.ndarray, scripts: np.ndarray, cases: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    features = np.empty((len(keys), FEATURE_COUNT), np.int32)
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        for gap in range(start, end):
            _describe_gap(keys, scripts, cases, gap, start, end, features[gap])
    return features


@kernel
def _odds(
    keys: np.ndarray, scripts: np.ndarray, cases: np.ndarray, sentences: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """As `weights[_features(...)].sum(1)`, without the memory that it takes."""
    odds = np.zeros(len(keys), np.float32)
    features = np.empty(FEATURE_COUNT, np.int32)
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        for gap in range(start, end):
            _describe_gap(keys, scripts, cases, gap, start, end, features)
            for feature in features:
                odds[gap] += weights[feature]
    return odds
