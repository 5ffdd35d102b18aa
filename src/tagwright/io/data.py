"""From what Python callers give as data to a corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument, labelled
from tagwright.core.spans import Span
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.formats.corpora import finished, read_corpus
from tagwright.io.given import Data
from tagwright.io.inputs import Input
from tagwright.io.mending import span_corpus
from tagwright.io.reading import Reading
from tagwright.io.tags import tagged_sentences

_FORMS = "(words, tags), (text, [(start, end, label), ...]), (text, label or labels) or (text, text, label)"


class _Given(NamedTuple):
    """An example in memory, before its task is known."""

    texts: list[str]
    spans: list[Span]
    labels: list[str]
    place: str


def paths_of(data: Data | None) -> list[Source]:
    """The files and folders that `data` names. Examples in memory name none."""
    if isinstance(data, str | PathLike):
        return [data]
    if isinstance(data, list | tuple) and all(isinstance(item, str | PathLike) for item in data):
        return list(data)
    return []


def as_corpus(
    data: Data, reading: Reading | None = None, task: TaskName | str | None = None, *, has_several_labels: bool = False
) -> Corpus:
    """`task` is the one that the data must be for, and `has_several_labels` what its model has, if they are known."""
    return as_corpora(data, None, reading, task, has_several_labels=has_several_labels)[0]


def as_corpora(
    data: Data,
    dev: Data | None,
    reading: Reading | None = None,
    task: TaskName | str | None = None,
    *,
    has_several_labels: bool = False,
    has_raw_text: bool = False,
) -> tuple[Corpus, Corpus | None]:
    """The dev data is read for the same task. An option is refused if neither has a use for it, nor any raw text."""
    given = reading or Reading()
    if task and given.task and task != given.task:
        raise TagwrightError(f"--task is {given.task}, but the model's task is {task}; leave it out")
    reading = replace(given, task=task or given.task, several_labels=given.several_labels or has_several_labels)
    corpus = _read(data, reading)
    reading = replace(reading, task=corpus.task, several_labels=corpus.has_several_labels)
    dev_corpus = None if dev is None else _read(dev, reading)
    used = {*corpus.used, *(dev_corpus.used if dev_corpus else []), *(["text_columns"] if has_raw_text else [])}
    option = given.unused(used)
    if option is None or isinstance(data, Corpus):
        return corpus, dev_corpus
    if not corpus.paths:
        raise TagwrightError(f"{option} has no effect on these examples; leave it out")
    message = f"{option} has no effect on this data, which is read as {corpus.source}; leave it out"
    raise TagwrightError(message, corpus.paths[0])


def _read(data: Data, reading: Reading) -> Corpus:
    if isinstance(data, Corpus):
        corpus = data
    elif isinstance(data, str | PathLike) or paths_of(data):
        return read_corpus(paths_of(data), reading)
    else:
        corpus = _in_memory(list(data), reading)
    if not corpus.examples:
        raise TagwrightError("there are no examples")
    if reading.task and corpus.task != reading.task:
        raise TagwrightError(f"the examples are {corpus.task.data}, where {TaskName(reading.task).data} are needed")
    return corpus


def _in_memory(examples: list[Any], reading: Reading) -> Corpus:
    """The first example shows whether they have texts or lists of words."""
    if not examples:
        return Corpus([])
    for number, example in enumerate(examples, 1):
        if not isinstance(example, Sequence) or isinstance(example, str) or len(example) not in (2, 3):
            raise TypeError(f"example {number} must be one of {_FORMS}")
    given, answer = examples[0][0], examples[0][-1]
    is_pair = len(given) == 2 and isinstance(answer, str | int)
    return _texts(examples, reading) if isinstance(given, str) or is_pair else _tagged(examples, reading)


def _texts(examples: list[Any], reading: Reading) -> Corpus:
    """With both spans and labels, the task says which are wanted. Labels in a list are any number of labels."""
    source = Input(".", reading)
    given = [_given(example, f"example {number}", source) for number, example in enumerate(examples, 1)]
    has_only_labels = any(each.labels for each in given) and not any(each.spans for each in given)
    if reading.asks_for_classes or has_only_labels:
        has_lists = any(isinstance(example[-1], list | tuple | set) for example in examples)
        texts = [labelled(each.texts, each.labels, each.place) for each in given]
        return finished(Corpus(texts, has_several_labels=has_lists), source)
    documents = [TaggedDocument(text=each.texts[0], spans=each.spans, place=each.place) for each in given]
    return finished(span_corpus(documents, source), source)


def _tagged(examples: list[Any], reading: Reading) -> Corpus[TaggedDocument]:
    words, tags, places = [], [], []
    for number, example in enumerate(examples, 1):
        if not _is_words_and_tags(example):
            raise TypeError(f"example {number} must be a pair of lists of strings: (words, tags)")
        its_words, its_tags = example
        if len(its_words) != len(its_tags):
            raise TagwrightError(f"example {number} has {len(its_words)} words but {len(its_tags)} tags")
        if len(its_words):  # It may be an array, which is neither true nor false.
            words.append(its_words)
            tags.append(its_tags)
            places.append(f"example {number}")
    sentences, scheme = tagged_sentences(words, tags, reading.scheme, lambda sentence, _: places[sentence])
    documents = [TaggedDocument([sentence], place=place) for sentence, place in zip(sentences, places, strict=True)]
    return Corpus(documents, scheme, used=["scheme"])


def _is_words_and_tags(example: Sequence[Any]) -> bool:
    if len(example) != 2 or any(isinstance(side, str | int) for side in example):
        return False
    words, tags = example
    return all(isinstance(word, str) for word in words) and all(isinstance(tag, str | None) for tag in tags)


def _given(example: Sequence[Any], place: str, source: Input) -> _Given:
    if isinstance(example[0], str):
        *texts, answer = example
    else:
        texts, answer = list(example[0]), example[1]
    if not all(isinstance(text, str) for text in texts):
        raise TypeError(f"{place} must be one of {_FORMS}")
    if isinstance(answer, dict):  # As spaCy's examples have them.
        answer = answer.get("entities", [])
    entries = list(answer) if isinstance(answer, Iterable) and not isinstance(answer, str) else [answer]
    spans = [_given_span(entry, place, source) for entry in entries if isinstance(entry, tuple | list)]
    labels = [source.label(entry, place) for entry in entries if not isinstance(entry, tuple | list)]
    return _Given(texts, spans, labels, place)


def _given_span(entry: Sequence[Any], place: str, source: Input) -> Span:
    if len(entry) < 3:
        raise TypeError(f"{place} must be one of {_FORMS}")
    start, end, label = entry[:3]
    return source.span(start, end, label, place)
