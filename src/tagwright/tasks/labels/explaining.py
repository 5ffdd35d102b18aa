"""Which n-grams drove a classifier's decision."""

from collections.abc import Mapping, Sequence

import numpy as np

from tagwright.tasks.labels.description import NETWORK, NGRAMS
from tagwright.tasks.labels.evidence import Evidence, Weighed
from tagwright.tasks.labels.ngram_table import NgramTable
from tagwright.tasks.labels.text_network import SavedTextNetwork
from tagwright.tasks.labels.text_transformer import SavedTextTransformer
from tagwright.text.keys import MISSING
from tagwright.text.ngrams import ngram_spans
from tagwright.text.tokens import Tokens

_WEIGHTS_AT_ONCE = 1_000_000


def evidence_for(
    texts: Sequence[str],
    tokens: Tokens,
    contrast: np.ndarray,
    blend: Mapping[str, float],
    network: SavedTextNetwork | SavedTextTransformer | None,
    table: NgramTable | None,
    most: int,
) -> list[Evidence]:
    """For one text or pair. A weight is what a run of words adds to `scores @ contrast`, from both sources."""
    word_count = len(tokens.words.starts)
    if not word_count:
        return []
    parts = []
    if network:
        parts += network.weighed(tokens, blend[NETWORK] * contrast)
    if table:
        parts.append(_of_table(table, tokens, blend[NGRAMS] * contrast))
    runs = np.concatenate([part.runs for part in parts])
    weights = np.concatenate([part.weights for part in parts])

    # Each run becomes one number, so that the weights of equal runs can be added up.
    base = word_count + 1
    numbers, number_of_run = np.unique(runs[:, 0] * base + runs[:, 1], return_inverse=True)
    totals = np.bincount(number_of_run, weights)
    weightiest = np.argsort(-np.abs(totals), kind="stable")[:most]
    return [
        _evidence(texts, tokens, *divmod(int(numbers[run]), base), totals[run]) for run in weightiest if totals[run]
    ]


def _evidence(texts: Sequence[str], tokens: Tokens, first_word: int, end_word: int, weight: float) -> Evidence:
    if first_word < tokens.texts[1]:
        part, offset = 0, 0
    else:
        part, offset = 1, len(texts[0])
    start = int(tokens.words.starts[first_word]) - offset
    end = int(tokens.words.ends[end_word - 1]) - offset
    return Evidence(start, end, texts[part][start:end], float(weight), part)


def _of_table(table: NgramTable, tokens: Tokens, contrast: np.ndarray) -> Weighed:
    entries, _ = table.entries(tokens.words.normalised_folded_keys(), tokens.texts)
    is_known = entries != MISSING
    runs = ngram_spans(len(tokens.words.starts), table.longest)[is_known]
    # A row has a weight for each label, so only some are gathered at a time.
    groups = np.array_split(entries[is_known], 1 + len(runs) * len(contrast) // _WEIGHTS_AT_ONCE)
    return Weighed(runs, np.concatenate([table.weights[group] @ contrast for group in groups]))
