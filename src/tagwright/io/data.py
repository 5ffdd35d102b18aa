"""What Python callers may give as data: a path, or examples in memory."""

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
from tagwright.io.inputs import Input
from tagwright.io.reading import Reading
from tagwright.io.shapes.spans import span_corpus
from tagwright.io.tags import tagged_sentences

Data = Source | Sequence[Source] | Corpus | Iterable[Sequence[Any]]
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
) -> tuple[Corpus, Corpus | None]:
    """The dev data is read for the same task. An option that neither has a use for is refused."""
    given = reading or Reading()
    if task and given.task and task != given.task:
        raise TagwrightError(f"--task is {given.task}, but the model's task is {task}; leave it out")
    reading = replace(given, task=task or given.task, several_labels=given.several_labels or has_several_labels)
    corpus = _read(data, reading)
    reading = replace(reading, task=corpus.task, several_labels=corpus.has_several_labels)
    dev_corpus = None if dev is None else _read(dev, reading)
    used = {*corpus.used, *(dev_corpus.used if dev_corpus else [])}
    if not isinstance(data, Corpus) and (option := given.unused(used)):
        read_as = f"this data, which is read as {corpus.source}" if corpus.paths else "these examples"
        raise TagwrightError(f"{option} has no effect on {read_as}; leave it out", next(iter(corpus.paths), None))
    return corpus, dev_corpus


def _read(data: Data, reading: Reading) -> Corpus:
    if paths := paths_of(data):
        return read_corpus(paths, reading)
    corpus = data if isinstance(data, Corpus) else _in_memory(list(data), reading)  # type: ignore[arg-type]
    if not corpus.examples:
        raise TagwrightError("there are no examples")
    if reading.task and corpus.task != reading.task:
        raise TagwrightError(f"the examples are {corpus.task.data}, where {TaskName(reading.task).data} are needed")
    return corpus


def _in_memory(examples: list[Any], reading: Reading) -> Corpus:
    for number, example in enumerate(examples, 1):
        if not isinstance(example, Sequence) or isinstance(example, str) or len(example) not in (2, 3):
            raise TypeError(f"example {number} must be one of {_FORMS}")
    first = examples[0] if examples else ["", ""]
    is_pair = len(first[0]) == 2 and isinstance(first[-1], str | int)
    return _texts(examples, reading) if isinstance(first[0], str) or is_pair else _tagged(examples, reading)


def _texts(examples: list[Any], reading: Reading) -> Corpus:
    """With both spans and labels, the task says which are wanted. Labels in a list are any number of labels."""
    source = Input(".", reading)
    given = [_given(example, f"example {number}", source) for number, example in enumerate(examples, 1)]
    has_spans, has_labels = any(each.spans for each in given), any(each.labels for each in given)
    if not reading.labels_texts and (has_spans or not has_labels):
        documents = [TaggedDocument(text=each.texts[0], spans=each.spans, place=each.place) for each in given]
        return finished(span_corpus(documents, source), source)
    has_lists = any(isinstance(example[-1], list | tuple | set) for example in examples)
    texts = [labelled(each.texts, each.labels, each.place) for each in given]
    return finished(Corpus(texts, has_several_labels=has_lists), source)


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
    documents = [TaggedDocument([s], place=f"example {at + 1}") for at, s in zip(numbers, sentences, strict=True)]
    return Corpus(documents, scheme, used=["scheme"])


def _given(example: Sequence[Any], place: str, source: Input) -> _Given:
    *texts, answer = example if isinstance(example[0], str) else (*example[0], example[1])
    if not all(isinstance(text, str) for text in texts):
        raise TypeError(f"{place} must be one of {_FORMS}")
    answer = answer.get("entities", []) if isinstance(answer, dict) else answer  # As spaCy's examples have them.
    entries = list(answer) if isinstance(answer, Iterable) and not isinstance(answer, str) else [answer]
    marks: list[Span] = [source.span(*entry[:3], place) for entry in entries if isinstance(entry, tuple | list)]  # type: ignore[call-arg]
    labels = [source.label(entry, place) for entry in entries if not isinstance(entry, tuple | list)]
    return _Given(texts, marks, labels, place)
