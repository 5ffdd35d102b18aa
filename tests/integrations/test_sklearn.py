import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import GridSearchCV

import tagwright
from tagwright.core.schemes import tags_of
from tagwright.integrations.sklearn import SequenceTagger, TextClassifier
from tagwright.io.data import as_corpus

from tests.support import REVIEWS


def test_grid_search_over_classifiers():
    corpus = as_corpus(REVIEWS)
    texts = np.array(corpus.texts())
    labels = [10 if document.labels == ["positive"] else 9 for document in corpus.examples]
    search = GridSearchCV(
        TextClassifier("nbsvm"), {"settings": [{"ngrams": 1}, {"ngrams": 2}]}, cv=2, scoring="neg_log_loss"
    )
    assert search.fit(texts, labels).best_params_ == {"settings": {"ngrams": 2}}
    assert search.predict(["The lamp was great.", "The lamp was awful."]).tolist() == [10, 9]
    several = TextClassifier("nbsvm").fit(["a", "b", "a b"] * 9, [[1, 0], [0, 1], [1, 1]] * 9)
    assert several.predict(["a b", "b"]).tolist() == [[1, 1], [0, 1]]


@pytest.mark.slow
def test_a_classifier_of_pairs_takes_any_rows_of_two(pairs):
    rows, labels = [pair[:2] for pair in pairs], [pair[2] for pair in pairs]
    estimator = TextClassifier(vectors="none", epochs=20, threads=1).fit(pd.DataFrame(rows), labels)
    assert estimator.model_.task == "pair"
    for X in (rows, np.array(rows), pd.Series(map(list, rows))):
        assert estimator.score(X, labels) > 0.9
    with pytest.raises(tagwright.TagwrightError, match="one text or two"):
        estimator.fit(pairs, labels)


@pytest.mark.parametrize("matrix", [np.array, sparse.csr_matrix, sparse.csc_array, pd.DataFrame])
def test_a_matrix_of_labels_may_be_sparse(matrix):
    texts, y = ["a", "b", "a b"] * 12, matrix([[1, 0], [0, 1], [1, 1]] * 12)
    assert TextClassifier("nbsvm").fit(texts, y).predict(texts[:3]).tolist() == [[1, 0], [0, 1], [1, 1]]
    with pytest.raises(tagwright.TagwrightError, match="only 0 and 1"):
        TextClassifier("nbsvm").fit(texts, 2 * y)


def test_a_matrix_means_several_labels_even_if_no_row_has_two():
    estimator = TextClassifier("nbsvm").fit(["a", "b", "c"] * 12, [[1, 0], [0, 1], [0, 0]] * 12)
    assert estimator.model_.has_several_labels
    assert estimator.predict(["a", "b", "c"]).tolist() == [[1, 0], [0, 1], [0, 0]]


@pytest.mark.slow
def test_grid_search_over_taggers(orders):
    words, tags = zip(*((s.words, tags_of(s.spans, len(s.words))) for s in orders.sentences()[:80]), strict=True)
    search = GridSearchCV(SequenceTagger("linear-crf"), {"epochs": [15]}, cv=2).fit(list(words), list(tags))
    assert search.best_score_ > 0.6
    assert search.predict(words[:1]) == [tags[0]]
