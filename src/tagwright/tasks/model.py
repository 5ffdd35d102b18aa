"""What trained models of every task have in common."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import chain
from typing import Any, Generic, Self

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.engine.batching import Result, batched, map_in_order
from tagwright.errors import TagwrightError
from tagwright.io.data import Data, as_corpus
from tagwright.io.files import Source
from tagwright.io.model_folder import FORMAT_VERSION, SavedModel, write_model
from tagwright.io.reading import Reading
from tagwright.tasks.gold_labels import check_chosen, renamed
from tagwright.tasks.scores import Scores
from tagwright.text.conventions import Conventions
from tagwright.text.lexicon import Lexicon
from tagwright.text.tokeniser import Tokeniser

# Batches that fill about one look-up in the word cache.
BATCH_CHARACTERS = 70_000
_LEAST_TEXT_SIZE = 17


class Model(Generic[Result]):
    """Get one from `tagwright.load` or `tagwright.train`. It may be shared between threads, forked and pickled."""

    def __init__(self, saved: SavedModel, threads: int = 1, min_score: float = 0) -> None:
        if threads < 1:
            raise TagwrightError(f"threads must be 1 or more, not {threads}")
        if not 0 <= min_score <= 1:
            raise TagwrightError(f"the least score must be from 0 to 1, not {min_score}")
        self.saved, self.threads, self.min_score = saved, threads, min_score
        self.task = TaskName(saved.config["task"])
        self.labels: list[str] = list(saved.config["labels"])
        self.has_several_labels = bool(saved.config.get("several_labels"))
        self.conventions = Conventions.of_model(saved.config, saved.arrays)
        self.tokeniser = Tokeniser(self.conventions)
        self.label_names = np.array(self.labels, object)

    def predict(self, text: str) -> Result:
        """The result for one document."""
        if not isinstance(text, str):
            raise TypeError(f"predict takes one string, not {type(text).__name__}; for several, use predict_many")
        return self.predict_batch([text])[0]

    def predict_many(self, texts: Iterable[Any]) -> Iterator[Result]:
        """The result for each document, lazily and in order. None counts as an empty text."""
        if isinstance(texts, str | bytes):
            raise TypeError("predict_many takes a list of texts, not a string; for one text, use predict")
        return chain.from_iterable(map_in_order(self.predict_batch, self.batches(texts), self.threads))

    def batches(self, texts: Iterable[Any]) -> Iterator[list[Any]]:
        """The inputs in runs that `predict_batch` answers in bounded memory."""
        return batched(checked_texts(texts), len, BATCH_CHARACTERS, self.batch_length)

    @property
    def batch_length(self) -> int:
        """The most inputs in a batch, however short. A label's score takes as much room as a character."""
        scores = len(self.labels) if self.task.labels_texts else 0
        return max(1, BATCH_CHARACTERS // max(_LEAST_TEXT_SIZE, scores))

    def predict_batch(self, texts: Sequence[Any]) -> list[Result]:
        """The result for each document, all at once and on the calling thread."""
        raise NotImplementedError

    def predict_arrow(self, column: Any, partners: Any = None) -> Any:
        """An Arrow column of results for one of strings, or for two of a pair's. Nulls stay null."""
        from tagwright.tasks.arrow import predict_arrow

        return predict_arrow(self, column, partners)

    def record(self, text: Any, result: Result) -> dict[str, Any]:
        """The JSON form of a result."""
        raise NotImplementedError

    def evaluate(
        self,
        gold: Data,
        reading: Reading | None = None,
        *,
        labels: Collection[str] | None = None,
        rename: Mapping[str, str] | None = None,
    ) -> Scores:
        """Score against labelled files, or against examples in memory.

        `rename={"PERSON": "PER"}` reads the gold data's PERSON as the model's PER. Then only `labels` count, if given.
        """
        corpus = self.read_gold(gold, reading, rename)
        if labels is None:
            return self._score(corpus)
        check_chosen(labels, corpus, self.labels)
        return self._score_only(corpus, labels)

    def read_gold(self, gold: Data, reading: Reading | None = None, rename: Mapping[str, str] | None = None) -> Corpus:
        """The data as `evaluate` scores it."""
        corpus = as_corpus(gold, reading, self.task, has_several_labels=self.has_several_labels)
        return renamed(corpus, rename, self.labels) if rename else corpus

    def save(self, folder: Source) -> None:
        """Write the model's own files, and nothing of its training run. An earlier model there is replaced."""
        write_model(self.saved, folder)

    @property
    def info(self) -> dict[str, Any]:
        """Labels, architecture, tokeniser conventions, vectors and how the model was trained."""
        tables = Lexicon.from_arrays(self.saved.arrays.get("lexicon", {})).tables
        vectors = [{"kind": table.kind, "entries": len(table.codes), "width": table.width} for table in tables]
        return {"format": FORMAT_VERSION, **deepcopy(self.saved.config), "vectors": vectors}

    @property
    def fingerprint(self) -> str:
        """Differs between models that may answer differently: by their weights, rules, calibration or least score."""
        digest = hashlib.sha256(json.dumps([self.saved.config, self.min_score], sort_keys=True).encode())
        for _, graph in sorted(self.saved.graphs.items()):
            digest.update(graph)
        for _, arrays in sorted(self.saved.arrays.items()):
            for name in sorted(arrays):
                digest.update(arrays[name].tobytes())
        return digest.hexdigest()[:16]

    def __reduce__(self) -> tuple[type[Self], tuple[SavedModel, int, float]]:
        return type(self), (self.saved, self.threads, self.min_score)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(labels={self.labels}, threads={self.threads})"

    def _score(self, corpus: Corpus) -> Scores:
        raise NotImplementedError

    def _score_only(self, corpus: Corpus, labels: Collection[str]) -> Scores:
        return self._score(corpus).only(labels)


def checked_text(text: object) -> str:
    if isinstance(text, str):
        return text
    if text is None or (isinstance(text, float) and np.isnan(text)) or type(text).__name__ == "NAType":
        return ""  # As pandas marks a missing text.
    raise TypeError(f"each text must be a string, not {type(text).__name__}; for lists of tokens, use tag")


def checked_texts(texts: Iterable[object]) -> Iterator[str]:
    return (text if type(text) is str else checked_text(text) for text in texts)


def checked_list(value: Any) -> Any:
    if isinstance(value, str | bytes | dict):
        given = "a dict" if isinstance(value, dict) else "a string"
        raise TypeError(f"got {given} where a list belongs: tag takes [['EU', 'rejects'], ...]; for text, use predict")
    return value
