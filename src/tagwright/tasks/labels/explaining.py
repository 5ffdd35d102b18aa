"""Which n-grams drove a classifier's decision."""

from collections.abc import Mapping, Sequence

import numpy as np

from tagwright.tasks.labels.ngram_table import NgramTable
from tagwright.tasks.labels.text_network import TextNetwork
from tagwright.tasks.results import Evidence
from tagwright.text.keys import MISSING
from tagwright.text.ngrams import ngram_spans
from tagwright.text.tokens import Tokens

# [n, 2] runs of words, and [n] weights.
Weighed = tuple[np.ndarray, np.ndarray]

_WEIGHTS_AT_ONCE = 1_000_000


def evidence_for(
    texts: Sequence[str],
    tokens: Tokens,
    contrast: np.ndarray,
    blend: Mapping[str, float],
    network: TextNetwork | None,
    table: NgramTable | None,
    most: int,
) -> list[Evidence]:
    """For one text or pair. A weight is what a run of words adds to `scores @ contrast`, from both sources."""
    parts = _of_network(network, tokens, blend["network"] * contrast) if network else []
    parts += [_of_table(table, tokens, blend["ngrams"] * contrast)] if table else []
    if not len(tokens.words.starts):
        return []
    runs, weights = map(np.concatenate, zip(*parts, strict=True))
    stride = len(tokens.words.starts) + 1
    distinct, inverse = np.unique(runs @ [stride, 1], return_inverse=True)
    totals, evidence = np.bincount(inverse, weights), []
    for run in np.argsort(-np.abs(totals), kind="stable")[:most]:
        first, last = divmod(int(distinct[run]), stride)
        part = int(first >= tokens.texts[1])
        start, end = (
            int(at) - part * len(texts[0]) for at in (tokens.words.starts[first], tokens.words.ends[last - 1])
        )
        evidence.append(Evidence(start, end, texts[part][start:end], float(totals[run]), part))
    return [item for item in evidence if item.weight]


def _of_table(table: NgramTable, tokens: Tokens, contrast: np.ndarray) -> Weighed:
    entries, _ = table.entries(tokens.words.normalised_folded_keys(), tokens.texts)
    runs = ngram_spans(len(tokens.words.starts), table.longest)
    known = entries[entries != MISSING]
    # A row has a weight for each label, so only some are gathered at a time.
    groups = np.array_split(known, 1 + len(known) * len(contrast) // _WEIGHTS_AT_ONCE)
    return runs[entries != MISSING], np.concatenate([table.weights[group] @ contrast for group in groups])


def _of_network(network: TextNetwork, tokens: Tokens, contrast: np.ndarray) -> list[Weighed]:
    """A pooled value contributes what the verdict loses without it, and passes that to where its filter peaked."""
    pool = network.pool(tokens)
    values = pool.values.ravel()
    without_each = values * (1 - np.eye(len(values), dtype=np.float32))
    contributions = ((network.verdict(values) - network.verdict(without_each)) @ contrast).reshape(pool.values.shape)
    unclaimed = np.ones(pool.values.shape, bool)
    reaches, reach_of = np.unique(network.reach, axis=0, return_inverse=True)

    def read(states: np.ndarray, start: int) -> Weighed:
        words = start + np.arange(len(states))
        owners, sentences = (
            bounds.searchsorted(words, side="right") - 1 for bounds in (tokens.texts, tokens.sentences)
        )
        by_unit = (pool.shares(states, start, unclaimed) * contributions[owners]).sum(1)
        weights = by_unit @ np.eye(len(reaches))[reach_of.ravel()]  # [words, reaches]
        lowest, highest = (tokens.sentences[sentences + edge, None, None] for edge in (0, 1))
        runs = (words[:, None, None] + reaches).clip(lowest, highest)
        return runs[weights != 0], weights[weights != 0]

    return network.map_states(tokens, read)
