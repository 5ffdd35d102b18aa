"""A trained tagger."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import chain, islice, pairwise, repeat
from typing import Any

import numpy as np

from tagwright.chain.decode import Decoder, Found
from tagwright.chain.schemes import Chunk, Scheme, tags_of
from tagwright.chain.tagset import TagSet
from tagwright.corpus.columns import Data, Reading, as_corpus
from tagwright.corpus.examples import Corpus
from tagwright.corpus.files import Source
from tagwright.errors import TagwrightError
from tagwright.metrics.scores import Scores
from tagwright.runtime.batching import Result, batched, map_in_order
from tagwright.runtime.engine import Engine
from tagwright.runtime.folder import FORMAT_VERSION, SavedModel, write_model
from tagwright.runtime.results import Span
from tagwright.text.characters import code_points
from tagwright.text.conventions import Conventions
from tagwright.text.tokeniser import Tokeniser
from tagwright.text.tokens import Tokens
from tagwright.text.words import Words, bounds_of

Document = Sequence[Sequence[str]]
# Batches that fill about one look-up in the word cache.
_BATCH_CHARACTERS = 70_000
_BATCH_WORDS = 14_000


class Tagger:
    """Get one from `tagwright.load` or `tagwright.train`. It may be shared between threads, forked and pickled."""

    def __init__(self, saved: SavedModel, threads: int = 1) -> None:
        if threads < 1:
            raise TagwrightError(f"threads must be 1 or more, not {threads}")
        self.saved = saved
        self.threads = threads
        self.labels: list[str] = list(saved.config["labels"])
        self.scheme = Scheme.PLAIN if saved.config["plain"] else Scheme.IOB2
        self.tokeniser = Tokeniser(Conventions(**saved.config["conventions"]))
        self._engine = Engine(saved)
        tags = TagSet(self.labels, plain=saved.config["plain"])
        self._decode = Decoder(tags, saved.arrays["chain"]["transitions"], saved.config["temperature"])
        self._label_objects = np.array(self.labels, object)

    def predict(self, text: str) -> list[Span]:
        """The spans of one document."""
        if not isinstance(text, str):
            raise TypeError(f"predict takes one string, not {type(text).__name__}; for several, use predict_many")
        return self.predict_batch([text])[0]

    def predict_many(self, texts: Iterable[str | None]) -> Iterator[list[Span]]:
        """The spans of each document, lazily and in order. None counts as an empty text."""
        if isinstance(texts, str | bytes):
            raise TypeError("predict_many takes a list of texts, not a string; for one text, use predict")
        batches = batched(map(_checked_text, texts), len, _BATCH_CHARACTERS)
        return chain.from_iterable(map_in_order(self.predict_batch, batches, self.threads))

    def predict_batch(self, texts: Sequence[str]) -> list[list[Span]]:
        """The spans of each document, all at once and on the calling thread."""
        return self._spans(_checked_list(texts), *self.tokeniser(texts))

    def predict_tokenised(self, documents: Iterable[Document]) -> Iterator[list[list[Span]]]:
        """For each document of tokenised sentences, each sentence's spans, with offsets into `" ".join(sentence)`."""
        return self._map_documents(self._predict_tokenised, documents)

    def tag(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """IOB2 (or plain) tags for sentences that are already tokenised. Each sentence is read alone."""
        return [tags for (tags,) in self.tag_documents([sentence] for sentence in _checked_list(sentences))]

    def tag_documents(self, documents: Iterable[Document]) -> Iterator[list[list[str]]]:
        """Like `tag`, lazily, for documents of sentences. A word's other mentions in its document count as well."""
        return self._map_documents(self._tag_sentences, documents)

    def evaluate(self, gold: Data, reading: Reading | None = None) -> Scores:
        """Score against a labelled file, or against (words, tags) pairs."""
        corpus = as_corpus(gold, reading)
        if corpus.plain != (self.scheme is Scheme.PLAIN):
            kinds = ["marks spans", "has one tag a word"][:: -1 if corpus.plain else 1]
            raise TagwrightError(f"the gold data {kinds[0]}, but the model {kinds[1]}; check --tag-column")
        scores = Scores(self.scheme, unseen_labels=sorted(corpus.label_counts().keys() - set(self.labels)))
        for _, gold_tags, predicted_tags in self.compare(corpus):
            scores.add(gold_tags, predicted_tags)
        return scores

    def compare(self, corpus: Corpus) -> Iterator[tuple[Sequence[str], list[str], list[str]]]:
        """Each sentence's words, gold tags and predicted tags."""
        documents = self.tag_documents([sentence.words for sentence in document] for document in corpus.documents)
        for sentence, predicted in zip(corpus.sentences(), chain.from_iterable(documents), strict=True):
            yield sentence.words, tags_of(sentence.chunks, len(sentence.words), self.scheme), predicted

    def save(self, folder: Source) -> None:
        """Write the model's own files, and nothing of its training run. An earlier model there is replaced."""
        write_model(self.saved, folder)

    @property
    def info(self) -> dict[str, Any]:
        """Labels, architecture, tokeniser conventions, vectors and how the model was trained."""
        tables = self._engine.featuriser.lexicon.tables
        vectors = [{"kind": table.kind, "entries": len(table.codes), "width": table.width} for table in tables]
        return {"format": FORMAT_VERSION, **deepcopy(self.saved.config), "vectors": vectors}

    @property
    def fingerprint(self) -> str:
        """Differs between models whose weights differ."""
        return hashlib.sha256(b"".join(graph for _, graph in sorted(self.saved.graphs.items()))).hexdigest()[:16]

    def __reduce__(self) -> tuple[type["Tagger"], tuple[SavedModel, int]]:
        return Tagger, (self.saved, self.threads)

    def __repr__(self) -> str:
        return f"Tagger(labels={self.labels}, threads={self.threads})"

    def _find(self, tokens: Tokens) -> Found:
        return Found.joined(self._engine.map_scores(tokens, self._decode))

    def _spans(self, texts: Sequence[str], tokens: Tokens, text_starts: np.ndarray) -> list[list[Span]]:
        found = self._find(tokens)
        starts, ends = tokens.words.starts[found.starts], tokens.words.ends[found.ends - 1]
        owners = text_starts.searchsorted(starts, side="right") - 1
        offsets = text_starts[owners]
        lefts, rights = (starts - offsets).tolist(), (ends - offsets).tolist()
        quotes = [texts[owner][left:right] for owner, left, right in zip(owners.tolist(), lefts, rights, strict=True)]
        labels = self._label_objects[found.labels].tolist()
        fields = zip(lefts, rights, labels, found.probabilities.tolist(), quotes, strict=True)
        spans = list(map(tuple.__new__, repeat(Span), fields))  # Twice as fast as calling Span.
        return [spans[first:last] for first, last in pairwise(starts.searchsorted(text_starts).tolist())]

    def _map_documents(
        self, per_sentence: Callable[[Sequence[Document]], list[Result]], documents: Iterable[Document]
    ) -> Iterator[list[Result]]:
        def per_document(batch: Sequence[Document]) -> list[list[Result]]:
            results = iter(per_sentence(batch))
            return [list(islice(results, len(document))) for document in batch]

        checked = (list(map(_checked_list, _checked_list(document))) for document in documents)
        batches = batched(checked, lambda document: sum(map(len, document)), _BATCH_WORDS)
        return chain.from_iterable(map_in_order(per_document, batches, self.threads))

    def _predict_tokenised(self, documents: Sequence[Document]) -> list[list[Span]]:
        sentences = list(chain.from_iterable(documents))
        texts = ["".join(word + " " for word in sentence) for sentence in sentences]
        tokens = Tokens.of(documents)
        spaces = np.arange(len(tokens.words.starts))
        words = Words(code_points("".join(texts)), tokens.words.starts + spaces, tokens.words.ends + spaces)
        return self._spans(texts, tokens._replace(words=words), bounds_of(list(map(len, texts))))

    def _tag_sentences(self, documents: Sequence[Document]) -> list[list[str]]:
        tokens = Tokens.of(documents)
        found = self._find(tokens)
        chunks = map(Chunk, found.starts.tolist(), found.ends.tolist(), self._label_objects[found.labels].tolist())
        tags = tags_of(chunks, len(tokens.words.starts), self.scheme)
        bounds = bounds_of(list(map(len, chain.from_iterable(documents))))
        return [tags[start:end] for start, end in pairwise(bounds.tolist())]


def _checked_text(text: str | None) -> str:
    if isinstance(text, str):
        return text
    if (
        text is None or (isinstance(text, float) and np.isnan(text)) or type(text).__name__ == "NAType"
    ):  # As pandas marks a missing text.
        return ""
    raise TypeError(f"each text must be a string, not {type(text).__name__}; for lists of tokens, use tag")


def _checked_list(value: Any) -> Any:
    if isinstance(value, str | bytes | dict):
        given = "a dict" if isinstance(value, dict) else "a string"
        raise TypeError(f"got {given} where a list belongs: tag takes [['EU', 'rejects'], ...]; for text, use predict")
    return value
