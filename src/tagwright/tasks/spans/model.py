"""A trained tagger."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from tagwright.chain.decode import Decoder
from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.core.markup import Line, Shown
from tagwright.core.saved_model import SavedModel
from tagwright.core.schemes import Scheme, tags_of
from tagwright.core.span_arrays import SpanArrays, by_owner
from tagwright.core.spans import Span, as_dicts
from tagwright.engine.batching import Result, batched, map_in_order
from tagwright.engine.engine import Block, engine_for
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.offsets import tokenised
from tagwright.tasks.model import Model, checked_list
from tagwright.tasks.spans.bridges import bridged
from tagwright.tasks.spans.comparison import Comparison
from tagwright.tasks.spans.description import ChainDescription
from tagwright.tasks.spans.locating import quoted, spaced
from tagwright.tasks.spans.results import SpansResult, draw_spans
from tagwright.tasks.spans.rules import Rules
from tagwright.tasks.spans.scores import TagScores, scores_for
from tagwright.tasks.spans.uncertainty import uncertainties_of
from tagwright.text.tokens import MAX_SENTENCE, Tokens
from tagwright.text.words import bounds_of, by_bounds

if TYPE_CHECKING:
    import pyarrow as pa

    from tagwright.tasks.arrow import ArrowTexts

_Document = Sequence[Sequence[str]]  # Tokenised sentences.
_CHARACTERS_IN_A_WORD = 5


class Tagger(Model[list[Span], TagScores]):
    """Finds labelled spans, or gives each word a tag."""

    result_schema = SpansResult
    takes_words = True

    def __init__(self, saved: SavedModel[ChainDescription], threads: int = 1, min_score: float = 0) -> None:
        super().__init__(saved, threads, min_score)
        description = saved.description
        self.tags = description.tags
        self.scheme = Scheme.PLAIN if description.plain else Scheme.IOB2
        self.reads_documents = description.architecture.reads_documents
        self.decoder = Decoder(self.tags, saved.arrays["chain"]["transitions"], description.temperature)
        self._engine = engine_for(saved, len(self.tags))
        self._rules = Rules(**saved.arrays["rules"]) if "rules" in saved.arrays else None

    def with_rules(self, rules: Source | Mapping[str, str], encoding: str | None = None) -> "Tagger":
        """A tagger for which each phrase must have its label, must not (`"!ORG"`), or has none (`"O"`)."""
        arrays = Rules.of(rules, self.tags, self.tokeniser, encoding).to_arrays()
        return Tagger(self.saved.with_arrays("rules", arrays), self.threads, self.min_score)

    def predict(self, text: str) -> list[Span]:
        """The spans of one document, in order."""
        return Shown(super().predict(text), text, self.labels, draw_spans)

    def predict_batch(self, texts: Sequence[str]) -> list[list[Span]]:
        return self._text_spans(texts, *self.tokeniser(checked_list(texts)))

    def predict_tokenised(self, documents: Iterable[_Document]) -> Iterator[list[list[Span]]]:
        return self._map_documents(lambda batch: self._text_spans(*spaced(batch)), documents)

    def tag(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """IOB2 (or plain) tags for sentences that are already tokenised. Each sentence is read alone."""
        documents = ([sentence] for sentence in checked_list(sentences))
        return [tags for (tags,) in self.tag_documents(documents)]

    def tag_documents(self, documents: Iterable[_Document]) -> Iterator[list[list[str]]]:
        """Like `tag`, lazily, for documents of sentences. A word's other mentions in its document count as well."""
        return self._map_documents(self._sentence_tags, documents)

    def n_best(self, words: Sequence[str], n: int = 5) -> list[tuple[list[str], float]]:
        """The likeliest ways to tag one tokenised sentence, in order, each with its probability."""
        if not 0 < len(checked_list(words)) <= MAX_SENTENCE or not 1 <= n <= 1000:
            raise TagwrightError(f"n_best takes 1 to {MAX_SENTENCE} words, and an n from 1 to 1000")
        (best,) = self.map_emissions(Tokens.of([[words]]), lambda emissions, *_: self.decoder.n_best(emissions, n))
        return [(self._tags_of(found, len(words)), probability) for found, probability in best]

    def record(self, text: str, result: list[Span]) -> dict[str, Any]:
        return {"text": text, "spans": as_dicts(result)}

    def draw(self, text: str, result: list[Span]) -> list[Line]:
        return draw_spans(text, result, self.labels)

    def word_spans(self, documents: Iterable[TaggedDocument]) -> Iterator[list[list[Span]]]:
        """For each document that is cut into words, the spans that the model finds in each sentence."""
        words = ([sentence.words for sentence in document.sentences] for document in documents)
        return self._map_documents(self._sentence_spans, words)

    def compare(self, corpus: Corpus[TaggedDocument]) -> Iterator[Comparison]:
        is_plain = self.scheme is Scheme.PLAIN
        if corpus.plain and not is_plain:
            raise TagwrightError("the gold data has one tag a word, but the model marks spans; check --tag-column")
        if is_plain and not corpus.plain:
            raise TagwrightError("the gold data marks spans, but the model has one tag a word; check --tag-column")
        documents = tokenised(corpus, self.conventions).examples
        for document, found in zip(documents, self.word_spans(documents), strict=True):
            for sentence, spans in zip(document.sentences, found, strict=True):
                yield Comparison.of(document, sentence, spans, self.scheme)

    def find(self, tokens: Tokens) -> SpanArrays:
        """The spans of a batch, by its words."""
        return bridged(tokens, self._find_in_parts).at_least(self.min_score)

    def map_emissions(self, tokens: Tokens, read: Callable[[np.ndarray, np.ndarray, int], Result]) -> list[Result]:
        """`read(emissions, sentences, first word)` for each block. The sentences' bounds count from that word."""

        def read_block(block: Block) -> Result:
            emissions = block.outputs()  # [words, tags]
            if self._rules:
                words = tokens.words.take(slice(block.start, block.start + len(emissions)))
                self._rules.apply(emissions, words, block.normalised_keys(), block.sentences)
            return read(emissions, block.sentences, block.start)

        return self._engine.map_blocks(tokens, read_block)

    def _uncertainties(self, texts: Sequence[str]) -> np.ndarray:
        def read(emissions: np.ndarray, sentences: np.ndarray, first_word: int) -> tuple[np.ndarray, np.ndarray]:
            return first_word + sentences[:-1], self.decoder.surprises(emissions, sentences)

        tokens, _ = self.tokeniser(texts)
        return uncertainties_of(tokens, self.map_emissions(tokens, read))

    def _find_in_parts(self, tokens: Tokens) -> SpanArrays:
        return SpanArrays.joined(self.map_emissions(tokens, self.decoder))

    def _arrow_results(self, texts: "ArrowTexts") -> "pa.Array":
        from tagwright.tasks.spans.arrow import span_column

        tokens = self.tokeniser.cut(texts.characters, texts.bounds)
        return span_column(self.find(tokens), tokens, texts, self.labels)

    def _score(self, corpus: Corpus[TaggedDocument]) -> TagScores:
        scores = scores_for(self.scheme)
        scores.unseen_labels = sorted(set(corpus.labels) - set(self.labels))
        for comparison in self.compare(corpus):
            scores.add_comparison(comparison)
        return scores

    def _map_documents(
        self, per_sentence: Callable[[Sequence[_Document]], list[Result]], documents: Iterable[_Document]
    ) -> Iterator[list[Result]]:
        """`per_sentence` gives one result for each sentence in a batch of documents."""

        def per_document(batch: Sequence[_Document]) -> list[list[Result]]:
            results = iter(per_sentence(batch))
            return [list(islice(results, len(document))) for document in batch]

        checked = (list(map(checked_list, checked_list(document))) for document in documents)
        batches = batched(
            checked, lambda document: sum(map(len, document)), self.batch_characters // _CHARACTERS_IN_A_WORD
        )
        return chain.from_iterable(map_in_order(per_document, batches, self.threads))

    def _text_spans(self, texts: Sequence[str], tokens: Tokens, text_starts: np.ndarray) -> list[list[Span]]:
        spans, owners = quoted(self.find(tokens), texts, tokens, text_starts, self.label_names)
        return by_owner(spans, owners, len(texts))

    def _sentence_spans(self, documents: Sequence[_Document]) -> list[list[Span]]:
        sentences = _sentence_bounds(documents)
        found, owners = self.find(Tokens.of(documents)).within(sentences)
        return by_owner(found.objects(self.label_names), owners, len(sentences) - 1)

    def _sentence_tags(self, documents: Sequence[_Document]) -> list[list[str]]:
        sentences = _sentence_bounds(documents)
        tags = self._tags_of(self.find(Tokens.of(documents)), int(sentences[-1]))
        return by_bounds(tags, sentences)

    def _tags_of(self, found: SpanArrays, length: int) -> list[str]:
        return tags_of(found.objects(self.label_names), length, self.scheme)


def _sentence_bounds(documents: Sequence[_Document]) -> np.ndarray:
    """Unlike those of `Tokens`, they include the empty sentences."""
    return bounds_of(list(map(len, chain.from_iterable(documents))))
