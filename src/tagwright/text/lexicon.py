"""Pretrained vectors, compact enough to travel inside a model."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from tagwright.jit import inlined, kernel, prefetch
from tagwright.text.characters import FOLDED, KINDS, MARK
from tagwright.text.keys import MISSING, SEED, KeyIndex, extend, probe
from tagwright.text.pieces import CONTINUES, Cutting, PieceCutter
from tagwright.text.words import Words

MIDDLE_CODE = 7.5
_LONGEST_PIECE = 24
_MOST_PIECES = 12


class VectorTable:
    """Vectors at four bits a number: a code stands for `(code - MIDDLE_CODE) * steps[dimension]`."""

    kind: ClassVar[str]

    def __init__(self, keys: np.ndarray, codes: np.ndarray, steps: np.ndarray) -> None:
        self.index = KeyIndex(keys)
        self.codes = codes  # [entries, width / 2]: the first half in the low bits, the second in the high
        self.steps = steps
        self.width = len(steps)

    def look_up(self, words: Words) -> np.ndarray:
        """[words, width]; zeros for a word that is not covered."""
        raise NotImplementedError

    def rows(self, words: Words) -> np.ndarray:
        """Each word's own entry, or `MISSING`."""
        return self.index.find_either(words.keys(), words.folded_keys())

    def to_arrays(self) -> dict[str, np.ndarray]:
        """The arguments that make this table again."""
        return {"keys": self.index.keys, "codes": self.codes, "steps": self.steps}


class WordTable(VectorTable):
    """A word has the vector of its own spelling or else that of its lower case."""

    kind = "words"

    def look_up(self, words: Words) -> np.ndarray:
        return _mean_vectors(self.rows(words)[:, None], self.codes, self.steps)


class TokenizerTable(VectorTable):
    """A word has the mean vector of the pieces that a Hub model's tokenizer cuts it into."""

    kind = "tokenizer_pieces"

    def __init__(
        self, keys: np.ndarray, codes: np.ndarray, steps: np.ndarray, scores: np.ndarray, cutting: np.ndarray
    ) -> None:
        super().__init__(keys, codes, steps)
        if scores.shape != keys.shape or scores.dtype != np.float32 or np.isnan(scores).any():
            raise ValueError("the scores do not fit the pieces")
        self._scores, self._cutting = scores, cutting
        self.cut = PieceCutter(Cutting.from_array(cutting), self.index, scores)

    def look_up(self, words: Words) -> np.ndarray:
        rows, bounds = self.cut(words)
        counts = np.diff(bounds)
        by_word = np.full((len(counts), counts.max(initial=1)), MISSING, np.int64)
        by_word[np.arange(by_word.shape[1]) < counts[:, None]] = rows
        return _mean_vectors(by_word, self.codes, self.steps)

    def rows(self, words: Words) -> np.ndarray:
        rows, bounds = self.cut(words)
        is_one_piece = np.diff(bounds) == 1
        own = np.full(len(is_one_piece), MISSING, np.int64)
        own[is_one_piece] = rows[bounds[:-1][is_one_piece]]
        return own

    def to_arrays(self) -> dict[str, np.ndarray]:
        return super().to_arrays() | {"scores": self._scores, "cutting": self._cutting}


class PieceTable(VectorTable):
    """A word has the mean vector of its pieces, longest match first. Only saved models have such a table."""

    kind = "pieces"
    _is_cased = True

    def look_up(self, words: Words) -> np.ndarray:
        rows = _piece_rows(*words, KINDS, FOLDED, self._is_cased, self.index.table, self.index.keys)
        return _mean_vectors(rows, self.codes, self.steps)


class UncasedPieceTable(PieceTable):
    kind = "uncased_pieces"
    _is_cased = False


_TABLES = {table.kind: table for table in (WordTable, TokenizerTable, PieceTable, UncasedPieceTable)}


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
            for name, array in table.to_arrays().items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Lexicon":
        tables: dict[tuple[int, str], dict[str, np.ndarray]] = {}
        for full_name, array in arrays.items():
            position, kind, name = full_name.split(".")
            tables.setdefault((int(position), kind), {})[name] = array
        return cls([_TABLES[kind](**tables[position, kind]) for position, kind in sorted(tables)])


@kernel
def _mean_vectors(rows: np.ndarray, codes: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """For each word, the mean of its rows up to the first that is `MISSING`."""
    half = np.uint64(codes.shape[1])
    vectors, flat = np.zeros((len(rows), len(steps)), np.float32), codes.reshape(-1)
    for word in range(len(rows)):
        coming = max(0, rows[min(word + 4, len(rows) - 1), 0]) * codes.shape[1]
        for index in range(coming, coming + codes.shape[1] if len(flat) else 0, 32):
            prefetch(flat, index)
        count = 0
        while count < rows.shape[1] and rows[word, count] != MISSING:
            row = np.uint64(rows[word, count])
            for pair in range(half):
                vectors[word, pair] += np.float32(np.int32(codes[row, pair] & 15))
            for pair in range(half):
                vectors[word, half + pair] += np.float32(np.int32(codes[row, pair] >> 4))
            count += 1
        if count:
            share, middle = np.float32(1 / count), np.float32(MIDDLE_CODE)
            for dimension in range(len(steps)):
                vectors[word, dimension] = (vectors[word, dimension] * share - middle) * steps[dimension]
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
