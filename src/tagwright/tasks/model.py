"""What trained models of every task have in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, Self

import numpy as np
from typing_extensions import TypeVar

from tagwright.core.corpus import Corpus
from tagwright.core.markup import Line
from tagwright.core.migration import FORMAT_VERSION
from tagwright.core.saved_model import SavedModel
from tagwright.core.task_name import TaskName
from tagwright.engine.batching import BATCH_CHARACTERS, TRANSFORMER_BATCH_CHARACTERS, batched, map_in_order
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.given import Data
from tagwright.io.model_folder import write_model
from tagwright.io.reading import Reading
from tagwright.tasks.gold_labels import check_chosen, renamed
from tagwright.tasks.scores import Scores
from tagwright.text.tokeniser import Tokeniser

if TYPE_CHECKING:
    import pyarrow as pa

    from tagwright.tasks.arrow import ArrowTexts

ResultType = TypeVar("ResultType", default=Any)
ScoresType = TypeVar("ScoresType", bound=Scores, default=Any)

_LEAST_TEXT_SIZE = 17  # In characters: the room that even an empty text's result takes.


class Model(ABC, Generic[ResultType, ScoresType]):
    """Get one from `tagwright.load` or `tagwright.train`. It may be shared between threads, forked and pickled."""

    # A TypedDict of what a result adds to its input. JSON records and Arrow columns have these fields.
    result_schema: type
    texts_per_input = 1
    scores_per_input = 0  # How many a result holds, however short its text.
    takes_words = False  # Whether it reads text that is already cut, in `predict_tokenised`.
    has_several_labels = False  # Whether a text may have any number of labels.

    def __init__(self, saved: SavedModel, threads: int = 1, min_score: float = 0) -> None:
        if threads < 1:
            raise TagwrightError(f"threads must be 1 or more, not {threads}")
        if not 0 <= min_score <= 1:
            raise TagwrightError(f"the least score must be from 0 to 1, not {min_score}")
        self.saved, self.threads, self.min_score = saved, threads, min_score
        self.task: TaskName = saved.description.task
        self.labels: list[str] = list(saved.description.labels)
        self.label_names = np.array(self.labels, object)  # To be indexed by an array of labels' numbers.
        self.conventions = saved.conventions
        self.tokeniser = Tokeniser(self.conventions)
        self.batch_characters = TRANSFORMER_BATCH_CHARACTERS if saved.description.backbone else BATCH_CHARACTERS

    def predict(self, text: str) -> ResultType:
        """The result for one document."""
        if not isinstance(text, str):
            raise TypeError(f"predict takes one string, not {type(text).__name__}; for several, use predict_many")
        return self.predict_batch([text])[0]

    def predict_many(self, texts: Iterable[Any]) -> Iterator[ResultType]:
        """The result for each document, lazily and in order. None counts as an empty text."""
        if isinstance(texts, str | bytes):
            raise TypeError("predict_many takes a list of texts, not a string; for one text, use predict")
        return chain.from_iterable(map_in_order(self.predict_batch, self.batches(texts), self.threads))

    @abstractmethod
    def predict_batch(self, texts: Sequence[Any]) -> list[ResultType]:
        """The result for each document, all at once and on the calling thread."""

    def predict_tokenised(self, documents: Iterable[Sequence[Sequence[str]]]) -> Iterator[list[ResultType]]:
        """For each document of tokenised sentences, each sentence's result. Offsets count in `" ".join(sentence)`."""
        raise TypeError("this model takes raw text; use predict_many")

    def predict_arrow(self, column: Any, partners: Any = None) -> "pa.Array | pa.ChunkedArray":
        """An Arrow column of results for one of strings, or for two of a pair's. Nulls stay null."""
        from tagwright.tasks.arrow import map_texts, result_type

        columns = [column] if partners is None else [column, partners]
        if len(columns) != self.texts_per_input:
            wanted = "one column" if self.texts_per_input == 1 else "two columns"
            raise TypeError(f"this model takes {wanted} of strings")
        kind = result_type(self.result_schema)
        return map_texts(
            self._arrow_results,
            columns,
            kind,
            batch_characters=self.batch_characters,
            batch_length=self.batch_length,
            threads=self.threads,
        )

    def uncertainty(self, text: Any) -> float:
        """From 0 to 1, how unsure the model is of a document or a pair, also where it finds nothing."""
        return next(self.uncertainties([text]))

    def uncertainties(self, texts: Iterable[Any]) -> Iterator[float]:
        """The `uncertainty` of each, lazily and in order."""
        if isinstance(texts, str | bytes):
            raise TypeError("uncertainties takes a list of texts, not a string; for one text, use uncertainty")
        batches = map_in_order(self._uncertainties, self.batches(texts), self.threads)
        return chain.from_iterable(batch.tolist() for batch in batches)

    def batches(self, texts: Iterable[Any]) -> Iterator[list[Any]]:
        """The inputs in runs that `predict_batch` answers in bounded memory."""
        return batched(checked_texts(texts), len, self.batch_characters, self.batch_length)

    @property
    def batch_length(self) -> int:
        """The most inputs in a batch, however short. A label's score takes as much room as a character."""
        return max(1, self.batch_characters // max(_LEAST_TEXT_SIZE, self.scores_per_input))

    def input_of(self, texts: Sequence[str]) -> str | tuple[str, ...]:
        """One input for `predict_many`, from its `texts_per_input` texts."""
        return texts[0] if self.texts_per_input == 1 else tuple(texts)

    def input_reading(self, reading: Reading) -> Reading:
        """How to read files to predict on. Naming the task keeps its texts from being taken for columns of words."""
        return replace(reading, task=None if self.takes_words else self.task)

    @abstractmethod
    def record(self, text: Any, result: ResultType) -> dict[str, Any]:
        """The JSON form of an input and its result."""

    @abstractmethod
    def draw(self, text: Any, result: ResultType) -> list[Line]:
        """An input and its result as highlighted text."""

    def evaluate(
        self,
        gold: Data,
        reading: Reading | None = None,
        *,
        labels: Collection[str] | None = None,
        rename: Mapping[str, str] | None = None,
    ) -> ScoresType:
        """Score against labelled files, or against examples in memory.

        `rename={"PERSON": "PER"}` reads the gold data's PERSON as the model's PER. Then only `labels` count, if given.
        """
        corpus = self.read_gold(gold, reading, rename)
        if labels is None:
            return self._score(corpus)
        check_chosen(labels, self._scored_labels(corpus))
        return self._score_only(corpus, labels)

    def read_gold(self, gold: Data, reading: Reading | None = None, rename: Mapping[str, str] | None = None) -> Corpus:
        """The data as `evaluate` scores it."""
        from tagwright.io.data import as_corpus

        corpus = as_corpus(gold, reading, self.task, has_several_labels=self.has_several_labels)
        return renamed(corpus, rename, self.labels) if rename else corpus

    def save(self, folder: Source) -> None:
        """Write the model's own files, and nothing of its training run. An earlier model there is replaced."""
        write_model(self.saved, folder)

    @property
    def info(self) -> dict[str, Any]:
        """Labels, architecture, tokeniser conventions, vectors and how the model was trained."""
        tables = self.saved.lexicon.tables
        vectors = [{"kind": table.kind, "entries": len(table.codes), "width": table.width} for table in tables]
        return {"format": FORMAT_VERSION, **self.saved.description.to_config(), "vectors": vectors}

    @property
    def fingerprint(self) -> str:
        """Differs between models that may answer differently: by their weights, rules, calibration or least score."""
        return self.saved.digest(self.min_score)

    def __reduce__(self) -> tuple[type[Self], tuple[SavedModel, int, float]]:
        return type(self), (self.saved, self.threads, self.min_score)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(labels={self.labels}, threads={self.threads})"

    @abstractmethod
    def _arrow_results(self, texts: "ArrowTexts") -> "pa.Array":
        """A row for each input, of the type that `result_schema` declares."""

    @abstractmethod
    def _uncertainties(self, texts: Sequence[Any]) -> np.ndarray: ...

    @abstractmethod
    def _score(self, corpus: Corpus) -> ScoresType: ...

    def _score_only(self, corpus: Corpus, labels: Collection[str]) -> ScoresType:
        return self._score(corpus).only(labels)

    def _scored_labels(self, corpus: Corpus) -> set[str]:
        """Those that `evaluate` may be limited to."""
        return {*self.labels, *corpus.labels}


ModelType = TypeVar("ModelType", bound=Model, default=Any)


def checked_text(text: object) -> str:
    if isinstance(text, str):
        return text
    is_missing_in_pandas = (isinstance(text, float) and np.isnan(text)) or type(text).__name__ == "NAType"
    if text is None or is_missing_in_pandas:
        return ""
    raise TypeError(f"each text must be a string, not {type(text).__name__}; for lists of tokens, use tag")


def checked_texts(texts: Iterable[object]) -> Iterator[str]:
    return (text if type(text) is str else checked_text(text) for text in texts)


def checked_list(value: Any) -> Any:
    if isinstance(value, str | bytes | dict):
        given = "a dict" if isinstance(value, dict) else "a string"
        raise TypeError(f"got {given} where a list belongs: tag takes [['EU', 'rejects'], ...]; for text, use predict")
    return value


def texts_of(given: str | Sequence[str]) -> Sequence[str]:
    """Of an input, which is one text or a pair."""
    return [given] if isinstance(given, str) else given


def input_size(given: str | Sequence[str]) -> int:
    """In characters."""
    return len(given) if isinstance(given, str) else sum(map(len, given))
