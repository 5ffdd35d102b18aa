"""A trained labeller of semantic roles."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tagwright.chain.decode import Decoder
from tagwright.chain.tagset import TagSet
from tagwright.core.corpus import Corpus
from tagwright.core.examples import PREDICATE, PREDICATE_ROLES, RoleSentence, Sentence
from tagwright.core.markup import Shown
from tagwright.core.schemes import Scheme, tags_of
from tagwright.core.spans import Span, SpanArrays, as_dicts, by_owner
from tagwright.engine.engine import BLOCK_WORDS, Block, Engine
from tagwright.errors import TagwrightError
from tagwright.io.model_folder import SavedModel
from tagwright.tasks.model import Model, checked_list
from tagwright.tasks.results import Frame
from tagwright.tasks.scores import RoleScores, Scores
from tagwright.tasks.spans.comparison import Comparison
from tagwright.tasks.spans.locating import quoted, spaced
from tagwright.text.layout import NO_PREDICATE, group_runs
from tagwright.text.tokens import Tokens
from tagwright.text.words import bounds_of


class FoundFrames(NamedTuple):
    predicates: SpanArrays  # Each is one word.
    arguments: SpanArrays
    bounds: np.ndarray  # Of each predicate's arguments.


class RoleLabeller(Model[list[Frame]]):
    """Reads a sentence once to find its predicates, and once more for each. The word part runs only once."""

    def __init__(self, saved: SavedModel, threads: int = 1, min_score: float = 0) -> None:
        super().__init__(saved, threads, min_score)
        self.tags = TagSet(self.labels)
        self._engine = Engine(saved, len(self.tags))
        transitions, temperature = saved.arrays["chain"]["transitions"], saved.config["temperature"]
        self.decoder = Decoder(self.tags, transitions, temperature)
        # In the first reading a word is a predicate or it is not.
        self._choices = [self.tags.outside, self.tags.names.index(f"S-{PREDICATE}")]
        among = np.ix_([*self._choices, -1], [*self._choices, -1])
        self._choose = Decoder(TagSet(["no", "yes"], plain=True), transitions[among], temperature)
        self._predicate = self.labels.index(PREDICATE)

    def predict(self, text: str) -> list[Frame]:
        return Shown(super().predict(text), text, self.labels)

    def predict_batch(self, texts: Sequence[str]) -> list[list[Frame]]:
        return self.frames_in(texts, *self.tokeniser(checked_list(texts)))

    def predict_tokenised(self, documents: Iterable[Sequence[Sequence[str]]]) -> Iterator[list[list[Frame]]]:
        """For each document of tokenised sentences, each sentence's frames, with offsets into `" ".join(sentence)`."""
        return (self.frames_in(*spaced([document])) for document in documents)

    def tag(
        self, sentences: Iterable[Sequence[str]], predicates: Iterable[Sequence[int]] | None = None
    ) -> list[dict[int, list[str]]]:
        """For each tokenised sentence, the IOB2 tags that go with each predicate's index. These are given or found."""
        sentences = list(map(checked_list, checked_list(sentences)))
        return [
            {at: tags_of(sorted([*chunks, Span(at, at + 1, PREDICATE)]), len(words)) for at, chunks in frames.items()}
            for words, frames in zip(sentences, self._arguments(sentences, predicates), strict=True)
        ]

    def compare(self, corpus: Corpus[RoleSentence]) -> Iterator[Comparison]:
        """The arguments of each frame, with its predicate given. The predicate's own words are no argument."""
        examples = corpus.examples
        found = self._arguments([example.words for example in examples], [example.predicates for example in examples])
        for example, arguments_of in zip(examples, found, strict=True):
            for predicate, roles in example.frames:
                arguments = [span for span in roles if span.label not in PREDICATE_ROLES]
                gold = Sentence(example.words, arguments, unmarked=PREDICATE_ROLES, lines=example.lines)
                remark = f" (predicate {example.words[predicate]})"
                yield Comparison.of(example, gold, arguments_of[predicate], Scheme.IOB2, remark)

    def record(self, text: str, result: list[Frame]) -> dict[str, Any]:
        frames = [{"predicate": frame.predicate._asdict(), "arguments": as_dicts(frame.arguments)} for frame in result]
        return {"text": text, "frames": frames}

    def find_predicates(self, tokens: Tokens) -> SpanArrays:
        return SpanArrays.joined(self._engine.map_blocks(tokens, self._predicates_in))

    def find(self, tokens: Tokens, given: np.ndarray | None = None) -> FoundFrames:
        """`given` has the words that are predicates, in order."""

        def read(block: Block) -> list[tuple[SpanArrays, SpanArrays, np.ndarray]]:
            if given is None:
                found = self._predicates_in(block)
            else:
                words = given[slice(*given.searchsorted([block.start, block.start + block.sentences[-1]]))]
                found = SpanArrays(words, words + 1, np.full(len(words), self._predicate), np.ones(len(words)))
            owners = block.sentences.searchsorted(found.starts - block.start, side="right") - 1
            groups = group_runs(bounds_of(np.diff(block.sentences)[owners]), BLOCK_WORDS).tolist()
            return [self._arguments_in(block, owners[a:b], found.take(slice(a, b))) for a, b in pairwise(groups)]

        parts = [part for parts in self._engine.map_blocks(tokens, read) for part in parts]
        predicates, arguments = (SpanArrays.joined([part[side] for part in parts]) for side in (0, 1))  # type: ignore[misc]
        return FoundFrames(predicates, arguments, bounds_of([count for part in parts for count in part[2].tolist()]))

    def _predicates_in(self, block: Block) -> SpanArrays:
        scores = block.outputs(np.full(len(block.sentences) - 1, NO_PREDICATE))
        answers = self._choose(np.ascontiguousarray(scores[:, self._choices]), block.sentences, block.start)
        found = answers.take(answers.labels == 1).at_least(self.min_score)
        return found._replace(labels=found.labels * self._predicate)

    def _arguments_in(
        self, block: Block, owners: np.ndarray, predicates: SpanArrays
    ) -> tuple[SpanArrays, SpanArrays, np.ndarray]:
        frames, words = block.of_sentences(owners)
        places = predicates.starts - block.start - block.sentences[owners]
        found = self.decoder(frames.outputs(places), frames.sentences).at_least(self.min_score)
        frame_of = frames.sentences.searchsorted(found.starts, side="right") - 1
        starts, ends = block.start + words[found.starts], block.start + words[found.ends - 1] + 1
        is_own = (starts <= predicates.starts[frame_of]) & (predicates.starts[frame_of] < ends)
        is_argument = ~is_own & (found.labels != self._predicate)
        arguments = found._replace(starts=starts, ends=ends).take(is_argument)
        return predicates, arguments, np.bincount(frame_of[is_argument], minlength=len(owners))

    def frames_in(self, texts: Sequence[str], tokens: Tokens, text_starts: np.ndarray) -> list[list[Frame]]:
        found = self.find(tokens)
        predicates, owners = quoted(found.predicates, texts, tokens, text_starts, self.label_names)
        arguments, _ = quoted(found.arguments, texts, tokens, text_starts, self.label_names)
        arguments_of_each = (arguments[first:last] for first, last in pairwise(found.bounds.tolist()))
        return by_owner(list(map(Frame, predicates, arguments_of_each)), owners, len(texts))

    def _arguments(
        self, sentences: Sequence[Sequence[str]], predicates: Iterable[Sequence[int]] | None
    ) -> list[dict[int, list[Span]]]:
        offsets, given = bounds_of(list(map(len, sentences))), None
        if predicates is not None:
            listed = [(number, at) for number, its in zip(range(len(sentences)), predicates, strict=True) for at in its]
            if any(not 0 <= at < len(sentences[number]) for number, at in listed):
                raise TagwrightError("a predicate must be the index of one of its sentence's words")
            given = np.unique(np.array([offsets[number] + at for number, at in listed], int))
        found = self.find(Tokens.of([sentences]), given)
        results: list[dict[int, list[Span]]] = [{} for _ in sentences]
        found_predicates, owners = found.predicates.within(offsets)
        arguments = found.arguments.within(offsets)[0].objects(self.label_names)
        placed = zip(owners.tolist(), found_predicates.starts.tolist(), pairwise(found.bounds.tolist()), strict=True)
        for owner, predicate, (first, last) in placed:
            results[owner][predicate] = arguments[first:last]
        return results

    def _score(self, corpus: Corpus) -> Scores:
        scores = RoleScores(unseen_labels=sorted(set(corpus.labels) - set(self.labels)))
        for comparison in self.compare(corpus):
            scores.add_comparison(comparison)
        sentences = [document.sentences[0] for document in corpus.examples]
        offsets = bounds_of([len(sentence.words) for sentence in sentences]).tolist()
        gold_words = {
            at + chunk.start for at, sentence in zip(offsets, sentences, strict=False) for chunk in sentence.spans
        }
        scores.add_predicates(
            gold_words, set(self.find_predicates(Tokens.of([[s.words for s in sentences]])).starts.tolist())
        )
        return scores
