"""A teacher's spans as data to train a student on."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tagwright.chain.decode import Decoder
from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence, TaggedDocument
from tagwright.core.schemes import Scheme
from tagwright.core.spans import Span, as_dicts
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.offsets import conventions_of, sentences_of
from tagwright.tasks.scores import Scores
from tagwright.tasks.spans.committee import SpanCommittee, SpanTeacher
from tagwright.tasks.spans.hub_teacher import HubTagger
from tagwright.tasks.spans.model import Tagger
from tagwright.tasks.spans.partial_labels import LEAST_SCORE, left_open
from tagwright.tasks.spans.swapping import with_swapped_copies
from tagwright.tasks.teaching import Teacher, Teaching, sample_of
from tagwright.text.tokeniser import Tokeniser

_MOST_BOLDNESS = 2.0  # In log-odds. The raw text may really have fewer spans than the gold data.
_BOLDNESS_STEPS = 9
_SAMPLE_CHARACTERS = 50_000
_MOST_COPIES, _COPIED_WORDS = 15, 80_000


class SpanTeaching(Teaching[list[Span]]):
    polishes = True  # Without that, rare types fade from round to round.

    def hub_teacher(self, name: str, task: TaskName, inputs: Sequence[str]) -> Teacher:
        return HubTagger(name, inputs)

    def committee(self, members: Sequence[SpanTeacher]) -> Teacher:
        return SpanCommittee(members)

    def record(self, answer: list[Span]) -> dict[str, Any]:
        return {"spans": as_dicts(answer)}

    def answer(self, record: dict[str, Any]) -> list[Span]:
        return [Span(**span) for span in record["spans"]]

    def check_agrees(self, teacher: SpanTeacher, gold: Corpus[TaggedDocument]) -> None:
        if gold.plain != (teacher.scheme is Scheme.PLAIN):
            raise TagwrightError("only one of the teacher and the labelled data marks spans; check --tag-column")

    def evened(self, teacher: Tagger, inputs: Sequence[str], gold: Corpus[TaggedDocument]) -> Tagger:
        """Each O costs so much that the text gets as many spans for a word as the gold data has."""
        if gold.plain:
            return teacher
        tokens, _ = teacher.tokeniser(sample_of(inputs, _SAMPLE_CHARACTERS))
        blocks = teacher.map_emissions(tokens, lambda emissions, sentences, _: (emissions, sentences))
        wanted = gold.label_counts().total() / gold.word_count() * len(tokens.words.starts)
        is_gold_label = np.isin(teacher.labels, gold.labels)
        for boldness in np.linspace(0, _MOST_BOLDNESS, _BOLDNESS_STEPS):
            transitions = teacher.saved.arrays["chain"]["transitions"].copy()
            transitions[:, teacher.tags.outside] -= boldness
            decode = Decoder(teacher.tags, transitions)
            if sum(is_gold_label[decode(*block).labels].sum() for block in blocks) >= wanted:
                break
        return Tagger(teacher.saved.with_arrays("chain", {"transitions": transitions}), teacher.threads)

    def taught(
        self,
        teacher: SpanTeacher,
        inputs: Sequence[str],
        answers: Sequence[list[Span]],
        gold: Corpus[TaggedDocument] | None,
        share: float = 1,
    ) -> Corpus[TaggedDocument]:
        """The share is taken evenly, because the surest sentences are those that have no spans."""
        conventions = conventions_of(gold) if gold else None
        # A teacher that learned from this gold data may also have learned to join characters into its words.
        joins_characters = teacher.tokeniser.segmenter is not None
        tokeniser = teacher.tokeniser if joins_characters or not gold else Tokeniser(conventions)
        kept = np.unique(np.linspace(0, len(inputs) - 1, math.ceil(share * len(inputs)), dtype=int)).tolist()
        documents = teacher_documents([inputs[at] for at in kept], [answers[at] for at in kept], tokeniser)
        if teacher.scheme is Scheme.PLAIN:
            documents = [list(map(_with_gaps_unknown, document)) for document in documents]
        return replace(Corpus.of(documents, teacher.scheme), conventions=conventions)

    def agreement(self, scores: Scores, teacher: Teacher) -> tuple[str, float]:
        return "F1", scores.counts(*teacher.labels).f1

    def mixed(
        self, taught: Corpus[TaggedDocument], gold: Corpus[TaggedDocument], known: Collection[str], repeats: int
    ) -> Corpus:
        """Neither side denies a label that only the other knows."""
        if not taught.plain:
            only_gold, only_taught = set(gold.labels) - set(known), set(taught.labels) - set(gold.labels)
            taught, gold = left_open(taught, sorted(only_gold)), left_open(gold, sorted(only_taught))
        return super().mixed(taught, gold, known, repeats)

    def varied(self, gold: Corpus[TaggedDocument], taught: Corpus[TaggedDocument]) -> tuple[Corpus, int]:
        """The less gold data there is, the more copies of it get other phrases."""
        copies = 0 if gold.plain else min(_MOST_COPIES, _COPIED_WORDS // gold.word_count())
        return with_swapped_copies(gold, taught, copies), 1 + copies

    def _amount(self, corpus: Corpus[TaggedDocument]) -> int:
        return corpus.word_count()


def teacher_documents(texts: Iterable[str], spans: Iterable[list[Span]], tokeniser: Tokeniser) -> list[list[Sentence]]:
    """A doubted span stays, to score against, but its words are unknown to training."""
    documents = (
        sentences_of(text, its_spans, tokeniser, doubted_below=LEAST_SCORE)
        for text, its_spans in zip(texts, spans, strict=True)
    )
    return [sentences for sentences in documents if sentences]


def _with_gaps_unknown(sentence: Sentence) -> Sentence:
    """Plain tags have no O for the words on which teachers disagree. They would be taught as the first tag."""
    gaps = set(range(len(sentence.words))) - sentence.words_in_spans()
    return replace(sentence, unknown=sorted(gaps.union(sentence.unknown)))
