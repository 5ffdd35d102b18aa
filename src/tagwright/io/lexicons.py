"""Vector files and Hub models to a lexicon that fits inside a model."""

import logging
from collections.abc import Collection, Sequence

import numpy as np

from tagwright.io.files import Source
from tagwright.io.hub import HUB_PREFIX, PieceVectors, read_piece_vectors
from tagwright.io.vectors import Vectors, read_vectors
from tagwright.text.keys import MISSING, KeyIndex
from tagwright.text.lexicon import MIDDLE_CODE, Lexicon, TokenizerTable, VectorTable, WordTable
from tagwright.text.words import Words

log = logging.getLogger(__name__)

LEXICON_BYTES = 40_000_000
WORD_WIDTH = 192
# A language model spreads its information evenly, so its embeddings lose more by narrowing than word vectors do.
PIECE_WIDTH = 416
_KEY_BYTES = 8
_FITTED_ROWS = 50_000
_BLOCK_ROWS = 8192
# The spacing of the 16 levels, in standard deviations.
_STEP = 0.38
_DEVIATION = 0.5


def build_lexicon(sources: Sequence[Source], corpus_words: Collection[str]) -> Lexicon:
    """One table for each Hub model, and one for all the files, which holds as many words as there is room for."""
    names = [str(source) for source in sources]
    hub_names = [name.removeprefix(HUB_PREFIX) for name in names if name.startswith(HUB_PREFIX)]
    tables: list[VectorTable] = [piece_table(read_piece_vectors(name)) for name in hub_names]
    taken = sum(array.nbytes for table in tables for array in table.to_arrays().values())
    room = max(LEXICON_BYTES // 3, LEXICON_BYTES - taken)
    wanted = {*corpus_words, *map(str.lower, corpus_words)}
    files = []
    for name in names:
        if not name.startswith(HUB_PREFIX):
            vectors = read_vectors(name, most=1_000_000, also=wanted)
            files.append(vectors)
            skipped = f", less {vectors.skipped:,} whose keys are not UTF-8" if vectors.skipped else ""
            log.info("Read %s vectors from %s%s", f"{len(vectors.words):,}", name, skipped)
    return Lexicon([word_table(files, list(corpus_words), room), *tables] if files else tables)


def piece_table(pieces: PieceVectors, width: int = PIECE_WIDTH) -> TokenizerTable:
    keys = Words.of(pieces.vectors.words).keys()
    bytes_a_piece = LEXICON_BYTES * 2 // 3 // len(keys)
    width = min(width, 2 * (bytes_a_piece - _KEY_BYTES - pieces.scores.itemsize))
    codes, steps = _compress([pieces.vectors.values], [np.arange(len(keys))], width)
    return TokenizerTable(keys, codes, steps, pieces.scores, pieces.cutting.to_array())


def word_table(files: Sequence[Vectors], first_words: Sequence[str], room: int, width: int = WORD_WIDTH) -> WordTable:
    """`first_words` are sure of a place. The rest go by their mean rank, as files list common words first."""
    words = [Words.of(vectors.words).normalised() for vectors in files]
    indexes = [KeyIndex(_entry_keys(its_words)) for its_words in words]
    keys, firsts = np.unique(np.concatenate([index.keys for index in indexes]), return_index=True)
    folded = np.concatenate([its_words.folded_keys() for its_words in words])[firsts]
    rows = [index.find_either(keys, folded) for index in indexes]
    ranks = [np.where(at == MISSING, 1, at / len(index.keys)) for at, index in zip(rows, indexes, strict=True)]
    rank = np.mean(ranks, axis=0)
    first = Words.of(first_words).normalised()
    favoured = KeyIndex(keys).find_either(first.keys(), first.folded_keys())
    favoured = favoured[favoured != MISSING][::-1]
    rank[favoured] = -1 - np.arange(len(favoured))
    width = min(width, sum(vectors.values.shape[1] for vectors in files))
    kept = np.argsort(rank, kind="stable")[: room // (_KEY_BYTES + (width + 1) // 2)]
    return WordTable(keys[kept], *_compress([vectors.values for vectors in files], [at[kept] for at in rows], width))


def _entry_keys(words: Words) -> np.ndarray:
    """A word that a file has only with capitals is stored in lower case, where its other spellings find it too."""
    exact, folded = words.keys(), words.folded_keys()
    is_first = KeyIndex(folded).find(folded) == np.arange(len(folded))
    return np.where(is_first & (KeyIndex(exact).find(folded) == MISSING), folded, exact)


def _compress(sources: list[np.ndarray], rows: list[np.ndarray], width: int) -> tuple[np.ndarray, np.ndarray]:
    """The principal components of the sources laid side by side, at four bits each: codes and steps."""
    fitted_rows = [at[:_FITTED_ROWS] for at in rows]
    samples = [values[at[at != MISSING]] for values, at in zip(sources, fitted_rows, strict=True)]
    means = [sample.mean(axis=0) if len(sample) else np.float32(0) for sample in samples]
    spreads = [float((sample - mean).std()) if len(sample) else 0 for sample, mean in zip(samples, means, strict=True)]

    def joined(block: slice) -> np.ndarray:
        parts = [
            (values[at[block]] - mean) * ((at[block, None] != MISSING) / np.float32(spread or 1))
            for values, at, mean, spread in zip(sources, rows, means, spreads, strict=True)
        ]
        return np.concatenate(parts, axis=1)

    sample = joined(slice(_FITTED_ROWS))
    variances, axes = np.linalg.eigh((sample.T @ sample / len(sample)).astype(np.float64))
    variances, axes = variances[::-1][:width], axes[:, ::-1][:, :width]
    if len(variances) % 2:
        variances, axes = np.append(variances, 0), np.pad(axes, ((0, 0), (0, 1)))
    steps = _STEP * np.sqrt(np.maximum(variances, 1e-12))
    to_codes = (axes / steps).astype(np.float32)
    codes = np.empty((len(rows[0]), len(steps) // 2), np.uint8)
    for start in range(0, len(codes), _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        nibbles = (joined(block) @ to_codes + (MIDDLE_CODE + 0.5)).clip(0, 15).astype(np.uint8)
        codes[block] = nibbles[:, : codes.shape[1]] | nibbles[:, codes.shape[1] :] << 4
    # Half whitened, so that the first components do not drown the rest, and of one size whatever the sources' units.
    deviations = np.sqrt(steps)
    return codes, (_DEVIATION * _STEP * deviations / np.sqrt((deviations**2).mean())).astype(np.float32)
