"""Reviewing a tagger."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.errors import TagwrightError
from tagwright.io.offsets import tokenised
from tagwright.tasks.review import Mistake, Review, SideBySide, Suspect
from tagwright.tasks.spans.comparison import Comparison
from tagwright.tasks.spans.mistakes import mistake_of, mistakes_in
from tagwright.tasks.spans.model import Tagger
from tagwright.text.escaping import printable
from tagwright.text.tokens import Tokens

TAGS_FILE = "predictions.conll"


class SpanReview(Review[Tagger]):
    predictions_file = TAGS_FILE

    def mistakes(self, corpus: Corpus[TaggedDocument], labels: Collection[str] | None = None) -> Iterator[Mistake]:
        return mistakes_in(self.model.compare(corpus), self.colours(corpus), labels)

    def suspects(self, corpus: Corpus[TaggedDocument]) -> list[Suspect]:
        model, colours = self.model, self.colours(corpus)
        corpus = tokenised(corpus, model.conventions)
        mistakes, stretches, gold_paths = [], [], []
        words_before = 0
        for comparison in model.compare(corpus):
            sentence = comparison.sentence
            known_spans = [span for span in sentence.spans if span.label in model.labels]
            gold_paths.append(model.tags.encode(known_spans, len(sentence.words)))
            for disagreement in comparison.disagreements():
                if all(span.label in model.labels for span in disagreement.gold):  # Of others it can know nothing.
                    mistakes.append(mistake_of(disagreement, comparison, colours))
                    stretches.append([words_before + edge for edge in disagreement.extent])
            words_before += len(sentence.words)
        starts, ends = np.array(stretches, int).reshape(-1, 2).T
        probabilities = self._probabilities(corpus.tokens(), np.concatenate(gold_paths), starts, ends)
        return list(map(Suspect, probabilities, mistakes))

    def side_by_side(self, corpus: Corpus[TaggedDocument]) -> SideBySide:
        return tags_side_by_side(self.model.compare(corpus))

    def suggestions(self, texts: Iterable[str]) -> Corpus[TaggedDocument]:
        texts = list(texts)
        results = zip(texts, self.model.predict_many(texts), strict=True)
        documents = [TaggedDocument(text=text, spans=spans) for text, spans in results]
        return Corpus(documents, self.model.scheme, self.model.conventions, is_predicted=True)

    @property
    def reads_documents(self) -> bool:
        return self.model.reads_documents

    def sentences_alone(self, corpus: Corpus[TaggedDocument]) -> Corpus[TaggedDocument]:
        corpus = tokenised(corpus, self.model.conventions)
        if all(len(document.sentences) < 2 for document in corpus.examples):
            cause = "each gold sentence stands alone already"
            raise TagwrightError(f"--sentences has no effect, because {cause}; leave it out")
        alone = [replace(document, sentences=[each]) for document in corpus.examples for each in document.sentences]
        return replace(corpus, examples=alone)

    def _probabilities(self, tokens: Tokens, path: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> list[float]:
        """For each stretch of words, the probability that it has the tags that `path` gives it."""

        def read(emissions: np.ndarray, sentences: np.ndarray, first_word: int) -> np.ndarray:
            end_word = first_word + len(emissions)
            first, last = starts.searchsorted([first_word, end_word])
            lefts = starts[first:last] - first_word
            sentence_ends = sentences[sentences.searchsorted(lefts, side="right")]  # A long one is read in parts.
            rights = np.minimum(ends[first:last] - first_word, sentence_ends)
            return self.model.decoder.probabilities(emissions, sentences, path[first_word:end_word], lefts, rights)

        return [probability for block in self.model.map_emissions(tokens, read) for probability in block.tolist()]


def tags_side_by_side(comparisons: Iterable[Comparison]) -> SideBySide:
    """In the file, each word has a row with its gold tag and its predicted tag."""
    tables = [list(zip(each.sentence.words, *each.tags(), strict=True)) for each in comparisons]
    sentences = ("".join("\t".join(row) + "\n" for row in table) + "\n" for table in tables)
    return SideBySide(sentences, list(map(_aligned_lines, tables)))


def _aligned_lines(table: Sequence[Sequence[str]]) -> list[str]:
    """A line for each of the table's columns, with every word above its tags."""
    rows = [list(map(printable, row)) for row in table]
    padded = [[cell.ljust(max(map(len, row))) for cell in row] for row in rows]
    return [" ".join(column).rstrip() for column in zip(*padded, strict=True)]
