"""Fitting NBSVM (Wang and Manning 2012): an SVM on n-grams that are scaled by naive Bayes' log-count ratios."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText
from tagwright.text.keys import MISSING, KeyIndex
from tagwright.text.ngrams import first_sightings, ngram_keys
from tagwright.text.tokens import Tokens
from tagwright.training.presets import Preset

_MOST_NGRAMS = 2_000_000
_MOST_WEIGHTS = 8_000_000
# Chance gives a G statistic this high once in a thousand times.
_TELLING = 10.83
# The share of the telling n-grams that the commonest must include, to be enough.
_ENOUGH = 0.99


class _Class(NamedTuple):
    weights: np.ndarray
    bias: float


def fit_nbsvm(
    corpus: Corpus[LabelledText], tokens: Tokens, labels: Sequence[str], preset: Preset
) -> dict[str, np.ndarray]:
    """The arrays of an `NgramTable`. Each class is told from all the others.

    All classes weigh the same n-grams: the commonest, as many as there is room for. With many classes those are
    too few, and each class weighs only the n-grams that tell for it.
    """
    keys, presence = _presence(tokens, preset.architecture.ngrams)
    has_label = [np.array([label in example.labels for example in corpus.examples]) for label in labels]
    room = _MOST_WEIGHTS // len(labels)
    if len(keys) > room:
        totals = _text_counts(presence)
        telling = [_telling(presence, totals, has_it)[:room] for has_it in has_label]
        is_among_commonest = np.concatenate(telling) < room  # N-grams are numbered from the commonest.
        if is_among_commonest.mean() < _ENOUGH:
            return _sparse_table(keys, presence, totals, has_label, telling, preset.svm_share)

    keys, presence = keys[:room], presence[:, :room]
    totals = _text_counts(presence)

    def fit(has_it: np.ndarray) -> _Class:
        return _fit_class(presence, _ratios(presence, totals, has_it), has_it, preset.svm_share)

    if len(labels) == 2 and not corpus.has_several_labels:  # One SVM serves both.
        weights, bias = fit(has_label[1])
        classes = [_Class(-weights / 2, -bias / 2), _Class(weights / 2, bias / 2)]
    else:
        classes = [fit(has_it) for has_it in has_label]
    return {"keys": keys, "weights": np.stack([its.weights for its in classes], axis=1), "biases": _biases(classes)}


def _sparse_table(
    keys: np.ndarray,
    presence: csr_array,
    totals: np.ndarray,
    has_label: list[np.ndarray],
    telling: list[np.ndarray],
    svm_share: float,
) -> dict[str, np.ndarray]:
    by_ngram, classes = presence.tocsc(), []
    for has_it, its_ngrams in zip(has_label, telling, strict=True):
        ratios = _ratios(presence, totals, has_it)[its_ngrams]
        classes.append(_fit_class(by_ngram[:, its_ngrams].tocsr(), ratios, has_it, svm_share))
    ngrams = np.concatenate(telling)
    labels = np.repeat(np.arange(len(classes), dtype=np.int32), list(map(len, telling)))
    order = np.argsort(ngrams, kind="stable")
    distinct, counts = np.unique(ngrams, return_counts=True)
    return {
        "keys": keys[:0],
        "weights": np.empty((0, len(classes)), np.float32),
        "biases": _biases(classes),
        "sparse_keys": keys[distinct],
        "sparse_counts": counts.astype(np.int32),
        "sparse_labels": labels[order],
        "sparse_weights": np.concatenate([its.weights for its in classes])[order],
    }


def _biases(classes: Sequence[_Class]) -> np.ndarray:
    return np.array([its.bias for its in classes], np.float32)


def _presence(tokens: Tokens, longest: int) -> tuple[np.ndarray, csr_array]:
    """The n-grams' keys, commonest first, and [texts, n-grams] with 1 where a text has an n-gram."""
    keys, bounds = ngram_keys(tokens.words.normalised_folded_keys(), tokens.texts, longest)
    distinct, counts = np.unique(keys, return_counts=True)
    kept = distinct[np.argsort(-counts, kind="stable")[:_MOST_NGRAMS]]
    entries = first_sightings(KeyIndex(kept).find(keys), bounds)
    counted = np.flatnonzero(entries != MISSING)
    columns, starts = entries[counted].astype(np.int32), counted.searchsorted(bounds).astype(np.int32)
    return kept, csr_array((np.ones(len(columns)), columns, starts), (len(bounds) - 1, len(kept)))


def _text_counts(presence: csr_array) -> np.ndarray:
    """How many of the texts have each n-gram."""
    return np.bincount(presence.indices, minlength=presence.shape[1])


def _telling(presence: csr_array, totals: np.ndarray, has_it: np.ndarray) -> np.ndarray:
    """The n-grams that a class has more often than chance explains, the surest first, or else its single best."""
    ngrams, observed = np.unique(presence[has_it].indices, return_counts=True)
    expected = totals[ngrams] * has_it.mean()
    g_statistics = 2 * (observed * np.log(observed / expected) - (observed - expected))
    g_statistics[observed <= expected] = 0
    count = max(1, np.count_nonzero(g_statistics > _TELLING))
    return ngrams[np.argsort(-g_statistics, kind="stable")[:count]]


def _ratios(presence: csr_array, totals: np.ndarray, has_it: np.ndarray) -> np.ndarray:
    """Naive Bayes' log-count ratio of each n-gram, between the class and all others."""
    inside = _text_counts(presence[has_it])
    ours, theirs = 1 + inside, 1 + totals - inside
    ratios: np.ndarray = np.log(ours / ours.sum()) - np.log(theirs / theirs.sum())
    return ratios


def _fit_class(presence: csr_array, ratios: np.ndarray, has_it: np.ndarray, svm_share: float) -> _Class:
    from sklearn.exceptions import ConvergenceWarning  # It takes a second, which taggers can spare.
    from sklearn.svm import LinearSVC

    if has_it.all() or not has_it.any() or not len(ratios):
        return _Class(np.zeros(len(ratios), np.float32), 1 if has_it.all() else -1)
    scaled = presence.copy()
    scaled.data = ratios[scaled.indices]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm = LinearSVC(C=1, dual=True, tol=0.05, max_iter=200, random_state=0).fit(scaled, has_it)
    own = svm.coef_[0]
    mixed = svm_share * own + (1 - svm_share) * np.abs(own).mean()
    return _Class((mixed * ratios).astype(np.float32), svm_share * svm.intercept_[0])
