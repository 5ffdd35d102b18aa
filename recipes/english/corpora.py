"""The labelled corpora, brought to one convention: PER, ORG, LOC and MISC as CoNLL-2003 uses them."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from tagwright.core.examples import Sentence
from tagwright.core.spans import Span
from tagwright.io.formats import read_corpus

Document = list[Sentence]
UNKNOWN = "?"

_CROSSNER = {
    fine: coarse
    for coarse, names in {
        "PER": "person researcher scientist writer politician musicalartist",
        "ORG": "organisation university politicalparty band magazine academicjournal",
        "LOC": "location country",
        "MISC": "misc award event book poem song album programlang",
    }.items()
    for fine in names.split()
}
_TITLES = frozenset("president prince princess king queen pope mr mr. mrs mrs. dr dr. sir senator sen. gov. pm".split())  # noqa: SIM905


def relabelled(sentence: Sentence, label_of: Callable[[list[str], str], str | None]) -> Sentence:
    """Each span under its new label, less a leading "the" or title and a trailing "'s". None makes it O."""
    spans, unknown = [], list(sentence.unknown)
    for start, end, old, *_ in sentence.spans:
        if end - start > 1 and (
            sentence.words[start] == "the" or (old == "PER" and sentence.words[start].lower() in _TITLES)
        ):
            start += 1
        end -= end - start > 1 and sentence.words[end - 1] in ("'s", "\u2019s")
        label = label_of(list(sentence.words[start:end]), old)
        if label == UNKNOWN:
            unknown += range(start, end)
        elif label:
            spans.append(Span(start, end, label))
    return replace(sentence, spans=spans, unknown=unknown)


def joined(sentence: Sentence, joins_next: Callable[[int], bool]) -> Sentence:
    """With some words glued to their successors. A span that now covers only part of a word becomes unknown."""
    words: list[str] = []
    owner = []
    for index, word in enumerate(sentence.words):
        if index and joins_next(index - 1):
            words[-1] += word
        else:
            words.append(word)
        owner.append(len(words) - 1)
    spans, unknown = [], [owner[index] for index in sentence.unknown]
    for start, end, label, *_ in sentence.spans:
        if (start and owner[start - 1] == owner[start]) or (end < len(owner) and owner[end] == owner[end - 1]):
            unknown += range(owner[start], owner[end - 1] + 1)
        else:
            spans.append(Span(owner[start], owner[end - 1] + 1, label))
    return replace(sentence, words=words, spans=spans, unknown=unknown)


def with_whole_hyphens(sentence: Sentence) -> Sentence:
    """Several corpora write `Jean - Luc`, and the model's tokeniser does not."""
    words = ["", *sentence.words, ""]
    inner = {
        at - 1 for at in range(1, len(words) - 1) if words[at] == "-" and (words[at - 1] + words[at + 1]).isalnum()
    }
    inner -= {0, len(sentence.words) - 1}
    return joined(sentence, lambda at: at in inner or at + 1 in inner)


def uner(folder: Path) -> list[Document]:
    """The training split only. OTH, its label for other names, was not applied throughout."""
    return [
        [
            replace(relabelled(s, lambda _, label: label.replace("OTH", "MISC")), unmarked=["MISC"])
            for s in document.sentences
        ]
        for document in read_corpus(folder / "uner-en-ewt" / "train.2022-12.iob2").examples
    ]


def crossner(folder: Path) -> list[Document]:
    """Fine types map to ours. Concepts in lower case (jazz, methane) are no names; the capitalised ones may be."""

    def label_of(words: list[str], label: str) -> str | None:
        if " ".join(words).islower():
            return None
        return _CROSSNER.get(label, UNKNOWN) if not words[-1].islower() or label != "misc" else UNKNOWN

    files = sorted((folder / "crossner").glob("*/*.txt"))
    return [[relabelled(sentence, label_of)] for path in files for sentence in read_corpus(path).sentences()]


def redocred(folder: Path, teacher_labelled: Iterable[Sentence]) -> list[Document]:
    """It files nationalities under LOC and faiths under ORG. What the teacher nearly always calls MISC becomes that."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in teacher_labelled:
        for start, end, label, *_ in sentence.spans:
            votes[" ".join(sentence.words[start:end])][label] += 1

    def label_of(words: list[str], label: str) -> str | None:
        name = " ".join(words)
        if label in ("TIME", "NUM") or name.islower():
            return None
        return "MISC" if label != "PER" and votes[name]["MISC"] >= max(2, 0.8 * votes[name].total()) else label

    def sentences(article: dict) -> Iterator[Sentence]:
        mentions = [mention for entity in article["vertexSet"] for mention in entity]
        for number, words in enumerate(article["sents"]):
            spans: list[Span] = []
            here = (Span(*mention["pos"], mention["type"]) for mention in mentions if mention["sent_id"] == number)
            for span in sorted(here, key=lambda span: (span.start, -span.end)):
                if not spans or span.start >= spans[-1].end:
                    spans.append(span)
            covered = {index for start, end, *_ in spans for index in range(start, end)}
            # Its annotators were after relations, and passed over some names.
            doubtful = [at for at, word in enumerate(words) if at and word[0].isupper() and at not in covered]
            yield with_whole_hyphens(relabelled(Sentence(words, spans, doubtful), label_of))

    files = sorted((folder / "redocred").glob("*.json"))
    return [list(sentences(article)) for path in files for article in json.loads(path.read_text(encoding="utf-8"))]


def tweets(folder: Path) -> list[Document]:
    """Handles are not names here: the two corpora disagree on them. Tweebank's dev split is kept for tuning."""

    def label_of(words: list[str], label: str) -> str | None:
        return None if words[0].startswith("@") else label

    def from_btc(sentence: Sentence) -> Sentence:
        handles = {index + 1 for index, word in enumerate(sentence.words) if word == "@"}
        names = replace(sentence, spans=[span for span in sentence.spans if span.start not in handles])
        whole = joined(relabelled(names, label_of), lambda index: index + 1 in handles)
        return replace(whole, unmarked=["MISC"])

    btc = [from_btc(s) for path in sorted((folder / "btc").glob("*.conll")) for s in read_corpus(path).sentences()]
    parts = (read_corpus(folder / "tweebank-ner" / name) for name in ("train.bio", "test.bio"))
    return [[sentence] for sentence in [*btc, *(relabelled(s, label_of) for part in parts for s in part.sentences())]]


def without_test_text(documents: list[Document], folder: Path) -> list[Document]:
    """Less each sentence that is in WikiGold or UNER's test split, or shares ten words in a row with one there."""

    def runs(sentence: Sentence) -> set[str]:
        words = re.findall(r"\w+", " ".join(sentence.words).lower())
        return {" ".join(words[at : at + 10]) for at in range(max(1, len(words) - 9))}

    tests = [read_corpus(folder / name) for name in ("wikigold/all.txt", "uner-en-ewt/test.iob2")]
    seen = {run for corpus in tests for sentence in corpus.sentences() for run in runs(sentence)}
    return list(filter(None, ([s for s in document if seen.isdisjoint(runs(s))] for document in documents)))
