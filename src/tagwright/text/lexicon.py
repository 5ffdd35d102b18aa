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
_LOOK_AHEAD = 4  # in words
_PREFETCH_STEP = 32  # in bytes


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
        self._scores = scores
        self._cutting = cutting
        self.cut = PieceCutter(Cutting.from_array(cutting), self.index, scores)

    def look_up(self, words: Words) -> np.ndarray:
        rows, bounds = self.cut(words)
        counts = np.diff(bounds)
        by_word = np.full((len(counts), counts.max(initial=1)), MISSING, np.int64)  # [words, most pieces]
        has_piece = np.arange(by_word.shape[1]) < counts[:, None]
        by_word[has_piece] = rows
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
        """[words, width]"""
        vectors = [table.look_up(words) for table in self.tables]
        if not vectors:
            return np.empty((len(words.starts), 0), np.float32)
        if len(vectors) == 1:  # Joining would copy it.
            return vectors[0]
        return np.concatenate(vectors, axis=1)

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
    """For each word, the mean of its rows up to the first that is `MISSING`.

    a row of codes   [ byte 0 | byte 1 | byte 2 ]
    low four bits        v0       v1       v2           The codes are added up first, and their mean is then
    high four bits       v3       v4       v5           turned into a vector.
    """
    half = np.uint64(codes.shape[1])
    vectors = np.zeros((len(rows), len(steps)), np.float32)
    all_bytes = codes.reshape(-1)
    prefetched_bytes = codes.shape[1] if len(all_bytes) else 0
    for word in range(len(rows)):
        coming_row = max(0, rows[min(word + _LOOK_AHEAD, len(rows) - 1), 0])
        first_byte = coming_row * codes.shape[1]
        for index in range(first_byte, first_byte + prefetched_bytes, _PREFETCH_STEP):
            prefetch(all_bytes, index)
        count = 0
        while count < rows.shape[1] and rows[word, count] != MISSING:
            row = np.uint64(rows[word, count])
            for byte in range(half):
                vectors[word, byte] += np.float32(np.int32(codes[row, byte] & 15))
            for byte in range(half):
                vectors[word, half + byte] += np.float32(np.int32(codes[row, byte] >> 4))
            count += 1
        if count:
            share = np.float32(1 / count)
            middle = np.float32(MIDDLE_CODE)
            for dimension in range(len(steps)):
                vectors[word, dimension] = (vectors[word, dimension] * share - middle) * steps[dimension]
    return vectors


@inlined
def _longest_piece(
    rest: np.ndarray, key: np.uint64, folded: np.ndarray, is_cased: bool, table: np.ndarray, keys: np.ndarray
) -> tuple[int, int]:
    """The row and length of the longest piece that `rest` starts with. If there is none, one character is skipped."""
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
    """[words, _MOST_PIECES]: the rows of each word's pieces, and then `MISSING`."""
    rows = np.full((len(starts), _MOST_PIECES), MISSING, np.int64)
    for word in range(len(starts)):
        at = starts[word]
        count = 0
        while at < ends[word] and count < _MOST_PIECES:
            # As in the vocabularies, punctuation stands alone and a new word starts after it.
            continues = at > starts[word] and kinds[chars[at - 1]] <= MARK and kinds[chars[at]] <= MARK
            key = extend(SEED, ord(CONTINUES)) if continues else SEED
            row, length = _longest_piece(chars[at : ends[word]], key, folded, is_cased, table, keys)
            if row != MISSING:
                rows[word, count] = row
                count += 1
            at += length
    return rows
