"""scikit-learn estimators, for pipelines, cross-validation and grid search."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from tagwright.errors import TagwrightError, require_extra

require_extra("train", "sklearn", "scipy")
from scipy import sparse  # noqa: E402
from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d  # noqa: E402


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """Its parameters are those of `tagwright.train`. The fitted model is `model_`."""

    model_: Any  # Its type follows the data.

    def __init__(
        self,
        preset: str = "fast",
        *,
        vectors: Any = None,
        epochs: int | None = None,
        settings: Mapping[str, Any] | None = None,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self.preset, self.vectors, self.epochs = preset, vectors, epochs
        self.settings, self.seed, self.threads = settings, seed, threads

    def _train(self, examples: list[Any]) -> None:
        from tagwright.runs.train import train

        self.model_ = train(examples, **self.get_params(deep=False) | {"settings": self.settings or {}})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags


class TextClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """X is texts, or rows of two. y is one label for each, or a matrix of 0 and 1 with a column for each label.

    A matrix may be sparse. It means that a text may have any number of labels, even if no row has two.
    """

    def fit(self, X: Any, y: Any) -> Self:
        y = y if sparse.issparse(y) else np.asarray(y)
        check_consistent_length(X, y)
        self._has_several = y.ndim == 2 and y.shape[1] > 1
        answers = self._label_lists(y) if self._has_several else self._single_labels(y)
        examples = zip(_inputs(X), answers, strict=True)
        self._train([(*given, answer) if isinstance(given, tuple) else (given, answer) for given, answer in examples])
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        rows = [[p.scores.get(name, 0) for name in self._names] for p in self.model_.predict_many(_inputs(X))]
        return np.array(rows).reshape(-1, len(self._names))

    def predict(self, X: Any) -> np.ndarray:
        probabilities = self.predict_proba(X)
        return (probabilities > 0.5).astype(int) if self._has_several else self.classes_[probabilities.argmax(1)]

    def _single_labels(self, y: Any) -> list[str]:
        self.classes_, numbers = np.unique(column_or_1d(y.toarray() if sparse.issparse(y) else y), return_inverse=True)
        self._names = [" ".join(str(label).split()) for label in self.classes_]
        if len({name.casefold() for name in self._names}) < len(self._names):
            raise TagwrightError("some labels differ only in case or spacing; use one spelling")
        return [self._names[number] for number in numbers]

    def _label_lists(self, y: Any) -> list[list[str]]:
        values = y.tocsr().data if sparse.issparse(y) else y
        if not np.isin(values, (0, 1)).all():
            raise TagwrightError("a y with several columns must hold only 0 and 1; make one with MultiLabelBinarizer")
        self.classes_ = np.arange(y.shape[1])
        self._names = list(map(str, self.classes_))
        answers: list[list[str]] = [[] for _ in range(y.shape[0])]
        for row, column in zip(*y.nonzero(), strict=True):
            answers[row].append(self._names[column])
        return answers

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


class SequenceTagger(_Estimator):
    """X is tokenised sentences, and y their tags. `score` is F1 over spans or, for plain tags, accuracy."""

    def fit(self, X: Sequence[Sequence[str]], y: Sequence[Sequence[str]]) -> Self:
        self._train(list(zip(X, y, strict=True)))
        return self

    def predict(self, X: Sequence[Sequence[str]]) -> list[list[str]]:
        check_is_fitted(self)
        tags: list[list[str]] = self.model_.tag(X)
        return tags

    def score(self, X: Sequence[Sequence[str]], y: Sequence[Sequence[str]]) -> float:
        check_is_fitted(self)
        return float(self.model_.evaluate(list(zip(X, y, strict=True))).headline[1])


def _inputs(X: Any) -> list[Any]:
    """Texts, or tuples of two."""
    if isinstance(X, str):
        raise TypeError("X is a list of texts, not a string")
    rows = np.asarray(X, object)  # Iterating over a data frame would give its columns' names.
    if rows.shape[1:] == (1,):
        rows = rows[:, 0]
    inputs = [tuple(row) if isinstance(row, list | np.ndarray) else row for row in rows]
    if rows.ndim > 2 or any(isinstance(given, tuple) and len(given) != 2 for given in inputs):
        raise TagwrightError("each row of X must be one text or two; select those columns")
    return inputs
