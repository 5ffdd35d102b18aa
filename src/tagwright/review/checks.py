"""What is odd about a corpus, whatever the model."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence, TaggedDocument
from tagwright.core.schemes import OUTSIDE
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.limits import check_trainable
from tagwright.io.offsets import lost_spans, tokenised
from tagwright.io.statistics import word_counts
from tagwright.text.conventions import Conventions
from tagwright.text.lexicon import Lexicon
from tagwright.text.words import Words

_LONGEST_PHRASE = 8
_LEAST_DUPLICATE_WORDS = 4  # Shorter sentences repeat by themselves.
_RARE = 5


@dataclass
class Findings:
    read_as: str
    size: str
    labels: dict[str, int]
    coverage: dict[str, Any]
    problems: dict[str, list[str]]  # By kind. Each starts with its place.


def check(corpus: Corpus, dev: Corpus | None, lexicon: Lexicon, conventions: Conventions | None = None) -> Findings:
    corpus = tokenised(corpus, conventions)
    dev = dev and tokenised(dev, corpus.conventions)
    counts, problems = corpus.label_counts(), defaultdict[str, list[str]](list)
    try:
        check_trainable(corpus, None)
    except TagwrightError as error:
        problems["reasons why training would be refused"].append(str(error))
    for part in filter(None, [corpus, dev]):
        for kind, places in part.notes.places.items():
            problems[kind] += places
        cutting = "spans that cut a word or cross sentences, whose words count as unknown"
        problems[cutting] += [f"{place}: {text!r}" for place, text in lost_spans(part)]
    rare = {label for label, count in counts.items() if count < _RARE}
    problems[f"labels with fewer than {_RARE} examples"] = _first_places(corpus, rare)
    if corpus.task.labels_texts:
        problems["texts that are labelled in different ways"] = _disagreements(_labelled_texts(corpus))
        problems["empty texts"] = [d.place for d in corpus.examples if not all(map(str.strip, d.texts))]
    elif corpus.task is TaskName.TAG and not corpus.plain:
        problems["phrases that are labelled in different ways"] = _disagreements(_labelled_phrases(corpus))
    if dev:
        problems["labels that only the dev data has"] = _first_places(dev, set(dev.labels) - counts.keys())
        firsts = dict(reversed(list(_examples(corpus))))
        repeats = [f"{place}: the same as {firsts[key]}" for key, place in _examples(dev) if key in firsts]
        problems["dev examples that are in the training data too"] = repeats
    found = {kind: places for kind, places in problems.items() if places}
    return Findings(
        f"{corpus.task.data} ({corpus.source})",
        corpus.sizes(),
        dict(counts.most_common()),
        _coverage(corpus, lexicon),
        found,
    )


def _placed(corpus: Corpus) -> Iterator[tuple[TaggedDocument, Sentence]]:
    return ((document, sentence) for document in corpus.examples for sentence in document.sentences)


def _first_places(corpus: Corpus, labels: set[str]) -> list[str]:
    places = [
        (label, document.place) for document in corpus.examples for label in document.labels if corpus.task.labels_texts
    ]
    places += [
        (c.label, s.place_of(d.place, c.start)) for d, s in _placed(corpus) for c in s.spans if c.label in labels
    ]
    return [f"{place}: {label!r}" for label, place in sorted(dict(reversed(places)).items()) if label in labels]


def _examples(corpus: Corpus) -> Iterator[tuple[Sequence[str], str]]:
    """What makes each example the same as another, and its place."""
    if corpus.task.labels_texts:
        return ((tuple(" ".join(text.lower().split()) for text in d.texts), d.place) for d in corpus.examples)
    last = 1 if corpus.task is TaskName.SRL else None
    counted = ((d, s) for d in corpus.examples for s in d.sentences[:last] if len(s.words) >= _LEAST_DUPLICATE_WORDS)
    return ((tuple(sentence.words), sentence.place_of(document.place)) for document, sentence in counted)


def _labelled_texts(corpus: Corpus) -> Iterator[tuple[str, str, str]]:
    for (texts, place), document in zip(_examples(corpus), corpus.examples, strict=True):
        yield " | ".join(texts), "|".join(sorted(document.labels)), place


def _labelled_phrases(corpus: Corpus) -> Iterator[tuple[str, str, str]]:
    """Each chunk, and each place where the words of one stand outside all chunks."""
    lengths: defaultdict[str, set[int]] = defaultdict(set)
    phrases = set()
    for document, sentence in _placed(corpus):
        for start, end, label, *_ in sentence.spans:
            phrases.add(phrase := " ".join(sentence.words[start:end]))
            lengths[sentence.words[start]].add(min(end - start, _LONGEST_PHRASE))
            yield phrase, label, sentence.place_of(document.place, start)
    for document, sentence in _placed(corpus):
        taken = {word for start, end, _, *_ in sentence.spans for word in range(start, end)}.union(sentence.unknown)
        for start, word in enumerate(sentence.words):
            for end in (start + length for length in lengths.get(word, ()) if start + length <= len(sentence.words)):
                if taken.isdisjoint(range(start, end)) and (phrase := " ".join(sentence.words[start:end])) in phrases:
                    yield phrase, OUTSIDE, sentence.place_of(document.place, start)


def _disagreements(labelled: Iterator[tuple[str, str, str]]) -> list[str]:
    """From (phrase, label, place). The more lopsided the counts, the likelier the rare label is a slip."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    places: dict[tuple[str, str], str] = {}
    for phrase, label, place in labelled:
        counts[phrase][label] += 1
        places.setdefault((phrase, label), place)
    ranked = []
    for phrase, its in counts.items():
        (usual, most), *others = its.most_common()
        for label, count in others:
            detail = f"{phrase!r:.80} is {label} here ({count} in all), and {usual} at {places[phrase, usual]} ({most})"
            ranked.append((usual == OUTSIDE, count / most, f"{places[phrase, label]}: {detail}"))
    return [line for *_, line in sorted(ranked)]


def _coverage(corpus: Corpus, lexicon: Lexicon) -> dict[str, Any]:
    counts = word_counts(corpus)
    is_covered = lexicon.covers(Words.of(list(counts)).normalised()).tolist()
    missing = Counter({word: count for (word, count), has in zip(counts.items(), is_covered, strict=True) if not has})
    return {
        "words": 1 - missing.total() / max(1, counts.total()),
        "distinct_words": 1 - len(missing) / max(1, len(counts)),
        "commonest_missing": [word for word, _ in missing.most_common(10)],
    }
