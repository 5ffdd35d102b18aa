"""Pretrained vectors, compact enough to travel inside a model."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from tagwright.jit import inlined, kernel
from tagwright.text.characters import FOLDED, KINDS, MARK
from tagwright.text.keys import MISSING, SEED, KeyIndex, extend, probe
from tagwright.text.words import Words

# Marks the key of a piece that continues a word, as "##" does in BERT's vocabulary.
CONTINUES = "\0"
_LONGEST_PIECE = 24
_MOST_PIECES = 12


class VectorTable:
    """Vectors at four bits a number: `levels[dimension, code]` is the value that a code stands for."""

    kind: ClassVar[str]

    def __init__(self, keys: np.ndarray, codes: np.ndarray, levels: np.ndarray) -> None:
        self.index = KeyIndex(keys)
        self.codes = codes  # [entries, width / 2]: two codes a byte, the low bits first
        self.levels = levels
        self.width = len(levels)

    def look_up(self, words: Words) -> np.ndarray:
        """[words, width]; zeros for a word that is not covered."""
        raise NotImplementedError

    def rows(self, words: Words) -> np.ndarray:
        """Each word's own entry, or `MISSING`."""
        return self.index.find_either(words.keys(), words.folded_keys())


class WordTable(VectorTable):
    """A word has the vector of its own spelling or else that of its lower case."""

    kind = "words"

    def look_up(self, words: Words) -> np.ndarray:
        return _mean_vectors(self.rows(words)[:, None], self.codes, self.levels)


class PieceTable(VectorTable):
    """A word has the mean vector of its pieces, longest match first."""

    kind = "pieces"
    _is_cased = True

    def look_up(self, words: Words) -> np.ndarray:
        rows = _piece_rows(*words, KINDS, FOLDED, self._is_cased, self.index.table, self.index.keys)
        return _mean_vectors(rows, self.codes, self.levels)


class UncasedPieceTable(PieceTable):
    kind = "uncased_pieces"
    _is_cased = False


_TABLES = {table.kind: table for table in (WordTable, PieceTable, UncasedPieceTable)}


class Lexicon:
    """Some tables, whose vectors are laid side by side."""

    def __init__(self, tables: list[VectorTable]) -> None:
        self.tables = tables
        self.width = sum(table.width for table in tables)

    def look_up(self, words: Words) -> np.ndarray:
        vectors = [table.look_up(words) for table in self.tables] or [np.empty((len(words.starts), 0), np.float32)]
        return vectors[0] if len(vectors) == 1 else np.concatenate(vectors, axis=1)

    def covers(self, words: Words) -> np.ndarray:
        """Which words have an entry of their own."""
        covered = np.zeros(len(words.starts), bool)
        for table in self.tables:
            covered |= table.rows(words) != MISSING
        return covered

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            f"{position}.{table.kind}.{name}": array
            for position, table in enumerate(self.tables)
            for name, array in [("keys", table.index.keys), ("codes", table.codes), ("levels", table.levels)]
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Lexicon":
        tables = sorted({(int(position), kind) for position, kind, _ in (name.split(".") for name in arrays)})
        return cls(
            [
                _TABLES[kind](*(arrays[f"{position}.{kind}.{name}"] for name in ("keys", "codes", "levels")))
                for position, kind in tables
            ]
        )


@kernel
def _mean_vectors(rows: np.ndarray, codes: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """For each word, the mean of its rows up to the first that is `MISSING`."""
    vectors = np.zeros((len(rows), len(levels)), np.float32)
    for word in range(len(rows)):
        count = 0
        while count < rows.shape[1] and rows[word, count] != MISSING:
            count += 1
        for piece in range(count):
            row, share = np.uint64(rows[word, piece]), np.float32(1 / count)
            for pair in range(codes.shape[1]):
                code, low, high = codes[row, pair], np.uint64(2 * pair), np.uint64(2 * pair + 1)
                vectors[word, low] += share * levels[low, np.uint64(code & 15)]
                vectors[word, high] += share * levels[high, np.uint64(code >> 4)]
    return vectors


@inlined
def _longest_piece(
    rest: np.ndarray, key: np.uint64, folded: np.ndarray, is_cased: bool, table: np.ndarray, keys: np.ndarray
) -> tuple[int, int]:
    row, length = MISSING, 1
    for index in range(min(len(rest), _LONGEST_PIECE)):
        key = extend(key, rest[index] if is_cased else folded[rest[index]])
        found = table[probe(table, keys, key)]
        if found != MISSING:
            row, length = found, index + 1
    return row, length


@kernel
def _piece_rows(
    chars: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    kinds: np.ndarray,
    folded: np.ndarray,
    is_cased: bool,
    table: np.ndarray,
    keys: np.ndarray,
) -> np.ndarray:
    rows = np.full((len(starts), _MOST_PIECES), MISSING, np.int64)
    for word in range(len(starts)):
        at, count = starts[word], 0
        while at < ends[word] and count < _MOST_PIECES:
            # As in the vocabularies, punctuation stands alone and a new word starts after it.
            continues = at > starts[word] and kinds[chars[at - 1]] <= MARK and kinds[chars[at]] <= MARK
            key = extend(SEED, ord(CONTINUES)) if continues else SEED
            row, length = _longest_piece(chars[at : ends[word]], key, folded, is_cased, table, keys)
            rows[word, count] = row
            count += row != MISSING
            at += length
    return rows
