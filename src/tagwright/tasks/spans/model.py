"""A trained tagger."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np

from tagwright.chain.decode import Decoder
from tagwright.chain.tagset import TagSet
from tagwright.core.corpus import Corpus
from tagwright.core.markup import Shown
from tagwright.core.schemes import Scheme, tags_of
from tagwright.core.spans import Span, SpanArrays, as_dicts, by_owner
from tagwright.engine.batching import Result, batched, map_in_order
from tagwright.engine.engine import Block, Engine
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.model_folder import SavedModel
from tagwright.io.offsets import tokenised
from tagwright.tasks.model import Model, checked_list
from tagwright.tasks.scores import Scores
from tagwright.tasks.spans.bridges import bridged
from tagwright.tasks.spans.comparison import Comparison
from tagwright.tasks.spans.locating import quoted, spaced
from tagwright.tasks.spans.rules import Rules
from tagwright.text.tokens import MAX_SENTENCE, Tokens
from tagwright.text.words import bounds_of

Document = Sequence[Sequence[str]]
_BATCH_WORDS = 14_000


class Tagger(Model[list[Span]]):
    """Finds labelled spans, or gives each word a tag."""

    def __init__(self, saved: SavedModel, threads: int = 1, min_score: float = 0) -> None:
        super().__init__(saved, threads, min_score)
        self.scheme = Scheme.PLAIN if saved.config["plain"] else Scheme.IOB2
        self.tags = TagSet(self.labels, plain=saved.config["plain"])
        self.decoder = Decoder(self.tags, saved.arrays["chain"]["transitions"], saved.config["temperature"])
        self._engine = Engine(saved, len(self.tags))
        self._rules = Rules(**saved.arrays["rules"]) if "rules" in saved.arrays else None

    def with_rules(self, rules: Source | Mapping[str, str], encoding: str | None = None) -> "Tagger":
        """A tagger for which each phrase must have its label, must not (`"!ORG"`), or has none (`"O"`)."""
        arrays = self.saved.arrays | {"rules": Rules.of(rules, self.tags, self.tokeniser, encoding).to_arrays()}
        return Tagger(replace(self.saved, arrays=arrays), self.threads, self.min_score)

    def predict(self, text: str) -> list[Span]:
        return Shown(super().predict(text), text, self.labels)

    def predict_batch(self, texts: Sequence[str]) -> list[list[Span]]:
        return self._spans(texts, *self.tokeniser(checked_list(texts)))

    def predict_tokenised(self, documents: Iterable[Document]) -> Iterator[list[list[Span]]]:
        """For each document of tokenised sentences, each sentence's spans, with offsets into `" ".join(sentence)`."""
        return self._map_documents(lambda batch: self._spans(*spaced(batch)), documents)

    def tag(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """IOB2 (or plain) tags for sentences that are already tokenised. Each sentence is read alone."""
        return [tags for (tags,) in self.tag_documents([sentence] for sentence in checked_list(sentences))]

    def tag_documents(self, documents: Iterable[Document]) -> Iterator[list[list[str]]]:
        """Like `tag`, lazily, for documents of sentences. A word's other mentions in its document count as well."""
        return self._map_documents(self._tag_sentences, documents)

    def n_best(self, words: Sequence[str], n: int = 5) -> list[tuple[list[str], float]]:
        """The likeliest ways to tag one tokenised sentence, in order, each with its probability."""
        if not 0 < len(checked_list(words)) <= MAX_SENTENCE or not 1 <= n <= 1000:
            raise TagwrightError(f"n_best takes 1 to {MAX_SENTENCE} words, and an n from 1 to 1000")
        (best,) = self.map_scores(Tokens.of([[words]]), lambda scores, *_: self.decoder.n_best(scores, n))
        return [
            (tags_of(found.objects(self.label_names), len(words), self.scheme), probability)
            for found, probability in best
        ]

    def compare(self, corpus: Corpus) -> Iterator[Comparison]:
        if corpus.plain != (self.scheme is Scheme.PLAIN):
            kinds = ["marks spans", "has one tag a word"][:: -1 if corpus.plain else 1]
            raise TagwrightError(f"the gold data {kinds[0]}, but the model {kinds[1]}; check --tag-column")
        documents = tokenised(corpus, self.conventions).examples
        found = self._map_documents(self._word_spans, ([s.words for s in d.sentences] for d in documents))
        for document, its_chunks in zip(documents, found, strict=True):
            for sentence, chunks in zip(document.sentences, its_chunks, strict=True):
                yield Comparison.of(document, sentence, chunks, self.scheme)

    def record(self, text: str, result: list[Span]) -> dict[str, Any]:
        return {"text": text, "spans": as_dicts(result)}

    def map_scores(self, tokens: Tokens, read: Callable[[np.ndarray, np.ndarray, int], Result]) -> list[Result]:
        """`read(scores, sentences, first word)` for each block of sentences. Their bounds count from that word."""

        def read_block(block: Block) -> Result:
            scores = block.outputs()
            if self._rules:
                words = tokens.words.take(slice(block.start, block.start + len(scores)))
                self._rules.apply(scores, words, block.cache.normalised_keys(block.slots), block.sentences)
            return read(scores, block.sentences, block.start)

        return self._engine.map_blocks(tokens, read_block)

    def find(self, tokens: Tokens) -> SpanArrays:
        return bridged(tokens, self._find_in_parts).at_least(self.min_score)

    def _find_in_parts(self, tokens: Tokens) -> SpanArrays:
        return SpanArrays.joined(self.map_scores(tokens, self.decoder))

    def _score(self, corpus: Corpus) -> Scores:
        scores = Scores(self.scheme, unseen_labels=sorted(set(corpus.labels) - set(self.labels)))
        for comparison in self.compare(corpus):
            scores.add_comparison(comparison)
        return scores

    def _spans(self, texts: Sequence[str], tokens: Tokens, text_starts: np.ndarray) -> list[list[Span]]:
        spans, owners = quoted(self.find(tokens), texts, tokens, text_starts, self.label_names)
        return by_owner(spans, owners, len(texts))

    def _map_documents(
        self, per_sentence: Callable[[Sequence[Document]], list[Result]], documents: Iterable[Document]
    ) -> Iterator[list[Result]]:
        def per_document(batch: Sequence[Document]) -> list[list[Result]]:
            results = iter(per_sentence(batch))
            return [list(islice(results, len(document))) for document in batch]

        checked = (list(map(checked_list, checked_list(document))) for document in documents)
        batches = batched(checked, lambda document: sum(map(len, document)), _BATCH_WORDS)
        return chain.from_iterable(map_in_order(per_document, batches, self.threads))

    def _word_spans(self, documents: Sequence[Document]) -> list[list[Span]]:
        sentence_bounds = bounds_of(list(map(len, chain.from_iterable(documents))))
        found, owners = self.find(Tokens.of(documents)).within(sentence_bounds)
        return by_owner(found.objects(self.label_names), owners, len(sentence_bounds) - 1)

    def _tag_sentences(self, documents: Sequence[Document]) -> list[list[str]]:
        tokens = Tokens.of(documents)
        tags = tags_of(self.find(tokens).objects(self.label_names), len(tokens.words.starts), self.scheme)
        bounds = bounds_of(list(map(len, chain.from_iterable(documents))))
        return [tags[start:end] for start, end in pairwise(bounds.tolist())]
