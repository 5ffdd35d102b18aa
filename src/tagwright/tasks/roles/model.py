"""A trained labeller of semantic roles."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from tagwright.chain.decode import Decoder
from tagwright.chain.tagset import TagSet
from tagwright.core.corpus import Corpus
from tagwright.core.examples import PREDICATE, PREDICATE_ROLES, RoleSentence, Sentence
from tagwright.core.markup import Line, Shown
from tagwright.core.saved_model import SavedModel
from tagwright.core.schemes import Scheme, tags_of
from tagwright.core.span_arrays import SpanArrays, by_owner, owner_bounds
from tagwright.core.spans import Span, as_dicts
from tagwright.engine.cached import BLOCK_WORDS, CachedBlock, CachedEngine
from tagwright.errors import TagwrightError
from tagwright.tasks.model import Model, checked_list
from tagwright.tasks.roles.results import Frame, FrameArrays, FramesResult, draw_frames
from tagwright.tasks.roles.scores import RoleScores
from tagwright.tasks.scores import Counts
from tagwright.tasks.spans.comparison import Comparison
from tagwright.tasks.spans.description import ChainDescription
from tagwright.tasks.spans.locating import quoted, spaced
from tagwright.tasks.spans.uncertainty import uncertainties_of
from tagwright.text.layout import NO_PREDICATE, group_runs
from tagwright.text.tokens import Tokens
from tagwright.text.words import bounds_of

if TYPE_CHECKING:
    import pyarrow as pa

    from tagwright.tasks.arrow import ArrowTexts

_IS_PREDICATE = TagSet(["no", "yes"], plain=True)
_YES = _IS_PREDICATE.labels.index("yes")


class RoleLabeller(Model[list[Frame], RoleScores]):
    """Reads a sentence once to find its predicates, and once more for each. The word part runs only once."""

    result_schema = FramesResult
    takes_words = True

    def __init__(self, saved: SavedModel[ChainDescription], threads: int = 1, min_score: float = 0) -> None:
        super().__init__(saved, threads, min_score)
        self.tags = TagSet(self.labels)
        self._engine = CachedEngine(saved, len(self.tags))
        transitions, temperature = saved.arrays["chain"]["transitions"], saved.description.temperature
        self.decoder = Decoder(self.tags, transitions, temperature)
        self._predicate_label = self.labels.index(PREDICATE)
        # In the first reading a word has one of two tags: it is a predicate, or it is not.
        self._predicate_tags = [self.tags.outside, self.tags.names.index(f"S-{PREDICATE}")]
        with_edge = [*self._predicate_tags, -1]  # The last row and column are the sentence's start and end.
        self._predicate_decoder = Decoder(_IS_PREDICATE, transitions[np.ix_(with_edge, with_edge)], temperature)

    def predict(self, text: str) -> list[Frame]:
        """A frame for each predicate in one document, in order."""
        return Shown(super().predict(text), text, self.labels, draw_frames)

    def predict_batch(self, texts: Sequence[str]) -> list[list[Frame]]:
        return self.frames_in(texts, *self.tokeniser(checked_list(texts)))

    def predict_tokenised(self, documents: Iterable[Sequence[Sequence[str]]]) -> Iterator[list[list[Frame]]]:
        return (self.frames_in(*spaced([document])) for document in documents)

    def tag(
        self, sentences: Iterable[Sequence[str]], predicates: Iterable[Sequence[int]] | None = None
    ) -> list[dict[int, list[str]]]:
        """For each tokenised sentence, the IOB2 tags that go with each predicate's index. These are given or found."""
        sentences = list(map(checked_list, checked_list(sentences)))
        return [
            {predicate: _frame_tags(predicate, arguments, len(words)) for predicate, arguments in frames.items()}
            for words, frames in zip(sentences, self._arguments(sentences, predicates), strict=True)
        ]

    def record(self, text: str, result: list[Frame]) -> dict[str, Any]:
        frames = [{"predicate": frame.predicate._asdict(), "arguments": as_dicts(frame.arguments)} for frame in result]
        return {"text": text, "frames": frames}

    def draw(self, text: str, result: list[Frame]) -> list[Line]:
        return draw_frames(text, result, self.labels)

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

    def frames_in(self, texts: Sequence[str], tokens: Tokens, text_starts: np.ndarray) -> list[list[Frame]]:
        found = self.find(tokens)
        predicates, owners = quoted(found.predicates, texts, tokens, text_starts, self.label_names)
        arguments, _ = quoted(found.arguments, texts, tokens, text_starts, self.label_names)
        frames = list(map(Frame, predicates, found.by_predicate(arguments)))
        return by_owner(frames, owners, len(texts))

    def find(self, tokens: Tokens, given: np.ndarray | None = None) -> FrameArrays:
        """The frames of a batch, by its words. `given` has the words that are predicates, in order."""

        def read(block: CachedBlock) -> list[FrameArrays]:
            predicates = self._predicates_in(block) if given is None else self._given_in(block, given)
            return [self._arguments_in(block, *group) for group in _groups(block, predicates)]

        return FrameArrays.joined(list(chain.from_iterable(self._engine.map_blocks(tokens, read))))

    def _uncertainties(self, texts: Sequence[str]) -> np.ndarray:
        """Of the predicates, and of each one's arguments."""

        def read(block: CachedBlock) -> list[tuple[np.ndarray, np.ndarray]]:
            predicate_emissions = self._predicate_emissions(block)
            of_predicates = self._predicate_decoder.surprises(predicate_emissions, block.sentences)
            surprises = [(block.start + block.sentences[:-1], of_predicates)]
            for owners, predicates in _groups(block, self._decoded_predicates(block, predicate_emissions)):
                emissions, sentences, _ = _readings(block, owners, predicates)
                surprises.append((predicates.starts, self.decoder.surprises(emissions, sentences)))
            return surprises

        tokens, _ = self.tokeniser(texts)
        return uncertainties_of(tokens, chain.from_iterable(self._engine.map_blocks(tokens, read)))

    def _predicate_emissions(self, block: CachedBlock) -> np.ndarray:
        emissions = block.outputs(np.full(len(block.sentences) - 1, NO_PREDICATE))
        return np.ascontiguousarray(emissions[:, self._predicate_tags])

    def _predicates_in(self, block: CachedBlock) -> SpanArrays:
        return self._decoded_predicates(block, self._predicate_emissions(block))

    def _decoded_predicates(self, block: CachedBlock, emissions: np.ndarray) -> SpanArrays:
        answers = self._predicate_decoder(emissions, block.sentences, block.start)
        found = answers.take(answers.labels == _YES).at_least(self.min_score)
        return found._replace(labels=np.full_like(found.labels, self._predicate_label))

    def _given_in(self, block: CachedBlock, given: np.ndarray) -> SpanArrays:
        first, last = given.searchsorted([block.start, block.start + block.sentences[-1]])
        words = given[first:last]
        return SpanArrays(words, words + 1, np.full(len(words), self._predicate_label), np.ones(len(words)))

    def _arguments_in(self, block: CachedBlock, owners: np.ndarray, predicates: SpanArrays) -> FrameArrays:
        emissions, sentences, words = _readings(block, owners, predicates)
        found = self.decoder(emissions, sentences).at_least(self.min_score)
        reading_of = sentences.searchsorted(found.starts, side="right") - 1
        starts = block.start + words[found.starts]
        ends = block.start + words[found.ends - 1] + 1
        its_predicate = predicates.starts[reading_of]
        covers_predicate = (starts <= its_predicate) & (its_predicate < ends)
        is_argument = ~covers_predicate & (found.labels != self._predicate_label)
        arguments = found._replace(starts=starts, ends=ends).take(is_argument)
        return FrameArrays(predicates, arguments, owner_bounds(reading_of[is_argument], len(owners)))

    def _arguments(
        self, sentences: Sequence[Sequence[str]], predicates: Iterable[Sequence[int]] | None
    ) -> list[dict[int, list[Span]]]:
        """For each sentence, the arguments of each predicate. All count its words."""
        bounds = bounds_of(list(map(len, sentences)))
        given = None if predicates is None else among_all_words(predicates, bounds)
        found = self.find(Tokens.of([sentences]), given)
        found_predicates, owners = found.predicates.within(bounds)
        arguments, _ = found.arguments.within(bounds)
        arguments_of_each = found.by_predicate(arguments.objects(self.label_names))
        results: list[dict[int, list[Span]]] = [{} for _ in sentences]
        for owner, predicate, spans in zip(
            owners.tolist(), found_predicates.starts.tolist(), arguments_of_each, strict=True
        ):
            results[owner][predicate] = spans
        return results

    def _arrow_results(self, texts: "ArrowTexts") -> "pa.Array":
        from tagwright.tasks.roles.arrow import frame_column

        tokens = self.tokeniser.cut(texts.characters, texts.bounds)
        return frame_column(self.find(tokens), tokens, texts, self.labels)

    def _score(self, corpus: Corpus[RoleSentence]) -> RoleScores:
        unseen = sorted(set(corpus.labels) - set(self.labels))
        scores = RoleScores(unseen_labels=unseen, predicates=self._predicate_counts(corpus.examples))
        for comparison in self.compare(corpus):
            scores.add_comparison(comparison)
        return scores

    def _predicate_counts(self, examples: Sequence[RoleSentence]) -> Counts:
        sentences = [example.words for example in examples]
        gold = among_all_words([example.predicates for example in examples], bounds_of(list(map(len, sentences))))
        found = SpanArrays.joined(self._engine.map_blocks(Tokens.of([sentences]), self._predicates_in)).starts
        return Counts(correct=len(np.intersect1d(gold, found)), predicted=len(found), gold=len(gold))

    def _scored_labels(self, corpus: Corpus[RoleSentence]) -> set[str]:
        return super()._scored_labels(corpus).difference(PREDICATE_ROLES)


def _groups(block: CachedBlock, predicates: SpanArrays) -> Iterator[tuple[np.ndarray, SpanArrays]]:
    """Each predicate's sentence, and the predicates, in groups whose readings are no larger than a block."""
    owners = block.sentences.searchsorted(predicates.starts - block.start, side="right") - 1
    readings = bounds_of(np.diff(block.sentences)[owners])
    for first, last in pairwise(group_runs(readings, BLOCK_WORDS).tolist()):
        yield owners[first:last], predicates.take(slice(first, last))


def _readings(
    block: CachedBlock, owners: np.ndarray, predicates: SpanArrays
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A sentence is read once for each of its predicates. Returns the emissions, the readings' bounds and the words.

    block       cooks sold mugs and left | ...
    readings    cooks SOLD mugs and left | cooks sold mugs and LEFT | ...
    words       0     1    2    3   4      0     1    2    3   4
    """
    readings, words = block.of_sentences(owners)
    places = predicates.starts - block.start - block.sentences[owners]
    return readings.outputs(places), readings.sentences, words


def among_all_words(predicates: Iterable[Sequence[int]], sentence_bounds: np.ndarray) -> np.ndarray:
    """From each sentence's predicates, their places among the words of all sentences, in order."""
    words = []
    for (start, end), its_predicates in zip(pairwise(sentence_bounds.tolist()), predicates, strict=True):
        for predicate in its_predicates:
            if not 0 <= predicate < end - start:
                raise TagwrightError("a predicate must be the index of one of its sentence's words")
            words.append(start + int(predicate))  # One of NumPy's small integers would overflow.
    return np.unique(np.array(words, int))


def _frame_tags(predicate: int, arguments: list[Span], length: int) -> list[str]:
    return tags_of(sorted([*arguments, Span(predicate, predicate + 1, PREDICATE)]), length)
