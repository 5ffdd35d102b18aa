"""What Python callers may give as data: a path, or examples in memory."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from tagwright.corpus.examples import Corpus, Document, Mark
from tagwright.corpus.files import Source
from tagwright.corpus.formats import corpus_of, read_corpus
from tagwright.corpus.formats.format import Input
from tagwright.corpus.reading import Reading, Task
from tagwright.corpus.tags import tagged_sentences
from tagwright.errors import TagwrightError

Data = Source | Sequence[Source] | Corpus | Iterable[Sequence[Any]]
_FORMS = "(words, tags), (text, [(start, end, label), ...]), (text, label or labels) or (text, text, label)"


def paths_of(data: Data | None) -> list[Source]:
    """The files and folders that `data` names. Examples in memory name none."""
    if isinstance(data, str | PathLike):
        return [data]
    if isinstance(data, list | tuple) and all(isinstance(item, str | PathLike) for item in data):
        return list(data)
    return []


def as_corpus(data: Data, reading: Reading | None = None, task: Task | str | None = None) -> Corpus:
    """`task` is the one that the data must be for, if that is known."""
    reading = replace(reading or Reading(), task=task) if task else reading or Reading()
    if isinstance(data, str | PathLike):
        return read_corpus(data, reading)
    corpus = data if isinstance(data, Corpus) else _in_memory(list(data), reading)
    if reading.task and corpus.task != reading.task:
        raise TagwrightError(f"the examples are {corpus.task.data}, where {Task(reading.task).data} are needed")
    return corpus


def _in_memory(examples: list[Any], reading: Reading) -> Corpus:
    for number, example in enumerate(examples, 1):
        if not isinstance(example, Sequence) or isinstance(example, str) or len(example) not in (2, 3):
            raise TypeError(f"example {number} must be one of {_FORMS}")
    first = examples[0] if examples else [""]
    if not isinstance(first[0], str) and not (isinstance(first[-1], str | int) and len(first[0]) == 2):
        corpus = _tagged(examples, reading)
    else:
        source = Input(".", reading)
        documents = [_document(example, f"example {number}", source) for number, example in enumerate(examples, 1)]
        corpus = replace(corpus_of(documents, source), notes=source.notes)
    if not corpus.documents:
        raise TagwrightError("there are no examples")
    return corpus


def _tagged(examples: list[Any], reading: Reading) -> Corpus:
    for number, example in enumerate(examples, 1):
        is_listed = len(example) == 2 and not any(isinstance(side, str | int) for side in example)
        if not (
            is_listed
            and all(isinstance(w, str) for w in example[0])
            and all(isinstance(t, str | None) for t in example[1])
        ):
            raise TypeError(f"example {number} must be a pair of lists of strings: (words, tags)")
        if len(example[0]) != len(example[1]):
            raise TagwrightError(f"example {number} has {len(example[0])} words but {len(example[1])} tags")
    numbers = [number for number, (words, _) in enumerate(examples) if len(words)]
    words, tags = ([examples[number][side] for number in numbers] for side in range(2))
    sentences, scheme = tagged_sentences(words, tags, reading.scheme, lambda at, _: f"example {numbers[at] + 1}")
    return Corpus([Document([s], place=f"example {at + 1}") for at, s in zip(numbers, sentences, strict=True)], scheme)


def _document(example: Sequence[Any], place: str, source: Input) -> Document:
    *texts, answer = example if isinstance(example[0], str) else (*example[0], example[1])
    if not all(isinstance(text, str) for text in texts):
        raise TypeError(f"{place} must be one of {_FORMS}")
    answer = answer.get("entities", []) if isinstance(answer, dict) else answer  # As spaCy's examples have them.
    entries = list(answer) if isinstance(answer, Iterable) and not isinstance(answer, str) else [answer]
    marks: list[Mark] = [source.mark(*entry[:3], place) for entry in entries if isinstance(entry, tuple | list)]  # type: ignore[call-arg]
    labels = [source.label(entry, place) for entry in entries if not isinstance(entry, tuple | list)]
    return Document(text=texts[0], marks=marks, labels=labels, partner=texts[1] if texts[1:] else None, place=place)
