"""What is odd about a corpus, whatever the model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from tagwright.core.corpus import LOST_SPANS, Corpus
from tagwright.core.markup import bracketed
from tagwright.errors import TagwrightError
from tagwright.io.statistics import word_counts
from tagwright.tasks.data import Placed, TaskData
from tagwright.tasks.model import Model
from tagwright.tasks.registry import review_of, task_of
from tagwright.text.conventions import Conventions
from tagwright.text.lexicon import Lexicon
from tagwright.text.words import Words

_RARE = 5


@dataclass
class Coverage:
    """How much of a corpus has vectors."""

    words: float
    distinct_words: float
    commonest_missing: list[str]


@dataclass
class Findings:
    read_as: str
    size: str
    labels: dict[str, int]
    coverage: Coverage
    problems: dict[str, list[str]]  # By kind. Each starts with its place.

    def lines(self, most: int) -> Iterator[str]:
        """For a terminal, with at most so many problems of each kind."""
        yield f"Read {self.size} as {self.read_as}"
        yield ""
        yield f"Labels: {len(self.labels):,}"
        yield from (f"  {count:>9,}  {label}" for label, count in self.labels.items())
        yield ""
        coverage = self.coverage
        yield f"Vectors cover {coverage.words:.1%} of the words, and {coverage.distinct_words:.1%} of distinct ones."
        if coverage.commonest_missing:
            yield f"  The commonest without: {' '.join(coverage.commonest_missing):.300}"
        for kind, places in self.problems.items():
            yield ""
            yield f"{kind[0].upper()}{kind[1:]}: {len(places):,}"
            for place in places[:most]:
                yield from f"  {place}".split("\n")
            if len(places) > most:
                yield f"  and {len(places) - most:,} more; --most shows them"
        if not self.problems:
            yield ""
            yield "Nothing odd was found."


def check(corpus: Corpus, dev: Corpus | None, lexicon: Lexicon, conventions: Conventions | None = None) -> Findings:
    data = task_of(corpus).data
    corpus = data.cut(corpus, conventions)
    dev = data.cut(dev, corpus.conventions) if dev else None
    counts = corpus.label_counts()

    problems: defaultdict[str, list[str]] = defaultdict(list)
    try:
        data.check_trainable(corpus, None)
    except TagwrightError as error:
        problems["reasons why training would be refused"].append(str(error))
    for part in [corpus, dev] if dev else [corpus]:
        for kind, places in part.notes.places.items():
            problems[kind] += places
        problems[LOST_SPANS] += [f"{place}: {text!r}" for place, text in part.lost_spans()]
    rare = {label for label, count in counts.items() if count < _RARE}
    problems[f"labels with fewer than {_RARE} examples"] = _first_uses(data, corpus, rare)
    problems |= data.oddities(corpus)
    if dev:
        problems["labels that only the dev data has"] = _first_uses(data, dev, set(dev.labels) - counts.keys())
        problems["dev examples that are in the training data too"] = _repeats(data, corpus, dev)

    return Findings(
        read_as=f"{corpus.task.data} ({corpus.source})",
        size=data.size(corpus),
        labels=dict(counts.most_common()),
        coverage=_coverage(corpus, lexicon),
        problems={kind: places for kind, places in problems.items() if places},
    )


def doubted_labels(model: Model, corpus: Corpus) -> dict[str, list[str]]:
    """One more kind of problem, which takes a model to see."""
    lines = [
        f"{mistake.place}: probability {chance:.2g}\n"
        f"    gold:  {bracketed(mistake.gold)}\n"
        f"    model: {bracketed(mistake.predicted)}"
        for chance, mistake in sorted(review_of(model).suspects(corpus), key=lambda suspect: suspect.gold_probability)
    ]
    return {"gold labels that the model doubts, the least likely first": lines}


def _first_places(found: Iterable[Placed]) -> dict[Any, str]:
    places: dict[Any, str] = {}
    for value, place in found:
        places.setdefault(value, place)
    return places


def _first_uses(data: TaskData, corpus: Corpus, labels: set[str]) -> list[str]:
    places = _first_places(data.placed_labels(corpus, labels))
    return [f"{place}: {label!r}" for label, place in sorted(places.items())]


def _repeats(data: TaskData, corpus: Corpus, dev: Corpus) -> list[str]:
    earlier = _first_places(data.placed_inputs(corpus))
    return [f"{place}: the same as {earlier[value]}" for value, place in data.placed_inputs(dev) if value in earlier]


def _coverage(corpus: Corpus, lexicon: Lexicon) -> Coverage:
    counts = word_counts(corpus)
    are_covered = lexicon.covers(Words.of(list(counts)).normalised()).tolist()
    missing = Counter(
        {word: counts[word] for word, is_covered in zip(counts, are_covered, strict=True) if not is_covered}
    )
    return Coverage(
        words=1 - missing.total() / max(1, counts.total()),
        distinct_words=1 - len(missing) / max(1, len(counts)),
        commonest_missing=[word for word, _ in missing.most_common(10)],
    )
