"""Fitting NBSVM (Wang and Manning 2012): an SVM on n-grams that are scaled by naive Bayes' log-count ratios."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from tagwright.corpus.examples import Corpus
from tagwright.text.keys import MISSING, KeyIndex
from tagwright.text.ngrams import first_sightings, ngram_keys
from tagwright.text.tokens import Tokens
from tagwright.training.presets import Preset

# With many classes, only the commonest n-grams are kept.
_MOST_WEIGHTS = 8_000_000
_MOST_NGRAMS = 2_000_000


def fit_nbsvm(corpus: Corpus, tokens: Tokens, labels: Sequence[str], preset: Preset) -> dict[str, np.ndarray]:
    """The arrays of an `NgramTable`. Each class is told from all the others."""
    keys, bounds = ngram_keys(tokens.words.plain_folded_keys(), tokens.texts, preset.architecture.ngrams)
    distinct, counts = np.unique(keys, return_counts=True)
    kept = distinct[np.argsort(-counts, kind="stable")[: min(_MOST_NGRAMS, _MOST_WEIGHTS // len(labels))]]
    entries = first_sightings(KeyIndex(kept).find(keys), bounds)
    counted = np.flatnonzero(entries != MISSING)
    columns, starts = entries[counted].astype(np.int32), counted.searchsorted(bounds).astype(np.int32)
    presence = csr_array((np.ones(len(columns)), columns, starts), (len(bounds) - 1, len(kept)))
    totals = np.bincount(columns, minlength=len(kept))

    is_binary = len(labels) == 2 and not corpus.has_several_labels
    fitted = [
        _fit_class(presence, totals, np.array([label in d.labels for d in corpus.documents]), preset.svm_share)
        for label in labels[is_binary:]
    ]
    if is_binary:
        fitted = [-fitted[0] / 2, fitted[0] / 2]
    table = np.array(fitted, np.float32).T
    return {"keys": kept, "weights": np.ascontiguousarray(table[:-1]), "biases": table[-1].copy()}


def _fit_class(presence: csr_array, totals: np.ndarray, has_it: np.ndarray, svm_share: float) -> np.ndarray:
    """A weight for each n-gram, and then the bias."""
    from sklearn.exceptions import ConvergenceWarning  # It takes a second, which taggers can spare.
    from sklearn.svm import LinearSVC

    if has_it.all() or not has_it.any():
        return np.append(np.zeros(len(totals)), 1 if has_it.all() else -1)
    inside = np.bincount(presence[has_it].indices, minlength=len(totals))
    ours, theirs = 1 + inside, 1 + totals - inside
    ratios = np.log(ours / ours.sum()) - np.log(theirs / theirs.sum())
    scaled = presence.copy()
    scaled.data = ratios[scaled.indices]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm = LinearSVC(C=1, dual=True, tol=0.05, max_iter=200, random_state=0).fit(scaled, has_it)
    own = svm.coef_[0]
    mixed = svm_share * own + (1 - svm_share) * np.abs(own).mean()
    return np.append(mixed * ratios, svm_share * svm.intercept_[0])
