"""From files and folders to one corpus."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Example, LabelledPair, LabelledText, TaggedDocument
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.containers.rows import Rows
from tagwright.io.files import Source, visible_files
from tagwright.io.formats.brat import BRAT
from tagwright.io.formats.detection import (
    SAMPLED_FILES,
    data_files,
    format_of,
    holds_data_files,
    holds_parallel_files,
    is_about_data,
    parts_of,
)
from tagwright.io.formats.folders import CLASS_FOLDERS, are_tag_lines, parallel_files, parallel_rows
from tagwright.io.formats.format import Format
from tagwright.io.formats.label_studio import tasks_of
from tagwright.io.formats.lines import INLINE
from tagwright.io.formats.prodigy import accepted_of
from tagwright.io.inputs import Certainty, Input
from tagwright.io.reading import Reading
from tagwright.io.shapes.choosing import examples_in
from tagwright.io.spelling import one_spelling
from tagwright.io.tags import folded

_TRAINING = re.compile(r"(^|[\W_])train(ing)?(set)?([\W_]|$)", re.IGNORECASE)
_HELD_OUT = re.compile(r"(^|[\W_])(dev|devel|val|valid|validation|test[ab]?|testing)(set)?([\W_]|$)", re.IGNORECASE)
_MOST_PARTS = 10
_MOST_CHOICES = 8  # Of those that are shown.
_SHORT_NAMES: dict[type[Example], str] = {TaggedDocument: "spans"}  # Where a task's name for its data says too little.
_FORMS = 'give a word and its tag a line, a table of texts and labels, or JSON Lines like {"text": ..., "spans": [...]}'


def read_corpus(paths: Source | Sequence[Source], reading: Reading | None = None) -> Corpus:
    """Options that the data has no use for are not refused here; see `as_corpora`."""
    paths = [paths] if isinstance(paths, str | PathLike) else list(paths)
    reading = reading or Reading()
    source = Input(paths[0], reading)
    if parallel := _all_parallel(paths, source):
        corpus = _examples(parallel_rows(parallel, source), "parallel files")
    else:
        corpus = _joined([part for path in paths for part in _parts(source.within(path))])
    corpus = finished(corpus, source)
    if not corpus.examples:
        left_out = "".join(f". {line}" for line in source.notes.summary())
        raise TagwrightError(f"holds no examples{left_out}", paths[0])
    if reading.task and corpus.task != reading.task:
        remedy = "check --task, and --format or --label-column if the file was misread"
        raise TagwrightError(
            f"holds {corpus.task.data}, where {TaskName(reading.task).data} are needed; {remedy}", paths[0]
        )
    if Path(paths[0]).suffix == ".ann":
        paths += [Path(path).with_suffix(".txt") for path in paths]
    choices = list(dict.fromkeys(source.choices))
    return replace(corpus, paths=paths, source="; ".join(choices[:_MOST_CHOICES]))


def _all_parallel(paths: Sequence[Source], source: Input) -> dict[str, Path]:
    """The paths as parallel files, if each of them is one."""
    files = list(map(Path, paths))
    if len(files) < 2 or not all(file.is_file() for file in files):
        return {}
    parallel = parallel_files(files, source)
    return parallel if len(parallel) == len(files) else {}


def finished(corpus: Corpus, source: Input) -> Corpus:
    """Decide what takes all of the data: how each label is spelled, and whatever else its examples leave open."""
    if not corpus.examples:
        return corpus
    corpus = replace(corpus, examples=one_spelling(corpus.examples, source.notes), notes=source.notes, used=source.used)
    last_step = _LAST_STEPS.get(corpus.example_type)
    return last_step(corpus, source) if last_step else corpus


def _one_label_or_several(corpus: Corpus[LabelledText], source: Input) -> Corpus[LabelledText]:
    """Unless a text may have any number of labels, having none is not a class, but unfinished work."""
    source.used.add("several_labels")
    is_declared = corpus.has_several_labels or source.reading.several_labels
    if is_declared or any(len(example.labels) > 1 for example in corpus.examples):
        return replace(corpus, has_several_labels=True)
    for example in corpus.examples:
        if not example.labels:
            source.notes.add("texts without a label, left out", example.place)
    return replace(corpus, examples=[example for example in corpus.examples if example.labels])


_LAST_STEPS: dict[type[Example], Callable[[Corpus, Input], Corpus]] = {
    LabelledText: _one_label_or_several,
    LabelledPair: _one_label_or_several,
}


def _parts(source: Input) -> Iterator[tuple[str, Corpus]]:
    """The corpus of a file, or of each part of a folder, with its name."""
    if source.is_folder:
        yield from _folder_parts(source)
    elif format := format_of(source):
        yield str(source.path), _read_as(format, source)
    else:
        raise _unrecognised(source)


def _read_as(format: Format, source: Input) -> Corpus:
    source.choices.append(format.name)
    opened = format.open(source)
    return _examples(opened) if isinstance(opened, Rows) else opened


def _examples(rows: Rows, *choices: str) -> Corpus:
    """An annotation tool's rows are first reduced to those that were finished."""
    rows.source.choices += choices
    for tool, finished_rows in [("label-studio", tasks_of), ("prodigy", accepted_of)]:
        if adapted := finished_rows(rows):
            rows.source.choices.append(tool)
            return examples_in(adapted)
    return examples_in(rows)


def _unrecognised(source: Input) -> TagwrightError:
    path = Path(source.path)
    if path.is_file() and path.with_suffix(".ann").is_file():
        return TagwrightError(f"is a text that brat has labelled; give {path.with_suffix('.ann')}, or its folder", path)
    siblings = [other for other in path.parent.iterdir() if other.is_file()] if path.is_file() else []
    if path in parallel_files(siblings, source).values():
        return TagwrightError(f"is one of several parallel files; give their folder, {path.parent}", path)
    if all(len(line.split()) == 1 for line in source.filled_head):
        cause = "has no tag column" if source.filled_head else "holds no words"
        return TagwrightError(f"{cause}; each line needs a word, a tab or space, and a tag", source.path)
    if are_tag_lines(source.filled_head):
        return TagwrightError("has tags but no words; give its parallel file of words as well", path)
    remedy = f"{_FORMS}. If each line starts with its label, pass --format label-first"
    return TagwrightError(f"holds no labels that can be recognised; {remedy}", source.path)


def _folder_parts(source: Input) -> Iterator[tuple[str, Corpus]]:
    folder = Path(source.path)
    named = source.reading.format
    paths = visible_files(folder)
    has_subfolders = any(path.parent != folder for path in paths)
    _check_no_standoff(folder, paths)
    _check_one_part(folder, [path for path in paths if not is_about_data(path)])
    if named == BRAT.name or (not named and any(path.suffix == ".ann" for path in paths)):
        yield str(folder), _read_as(BRAT, source)
        return
    # In a folder for each class, a text may look a little like data.
    least = Certainty.TELLING if has_subfolders else Certainty.LOOSE
    has_data_files = holds_parallel_files(source, paths) or named or holds_data_files(source, paths, least)
    if named == CLASS_FOLDERS.name or not has_data_files:
        if not has_subfolders:
            raise TagwrightError(f"holds no files of labelled data, and no folder for each class; {_FORMS}", folder)
        yield str(folder), _read_as(CLASS_FOLDERS, source)
        return
    files = data_files(source)
    may_be_classes = has_subfolders and not named and not source.reading.task
    if may_be_classes and any(format_of(source.within(path)) is INLINE for path in files[:SAMPLED_FILES]):
        raise TagwrightError(
            "may hold a folder for each class, or spans inside its texts; pass --task classify or --task tag", folder
        )
    for part in parts_of(source, files):
        if isinstance(part, Rows):
            yield str(folder), _examples(part, "parallel files")
            continue
        file = source.within(part)
        format = format_of(file) if part.stat().st_size else None
        if format:
            yield str(part), _read_as(format, file)
        else:
            source.notes.add("files in which no labels were recognised, left out", str(part))


def _check_no_standoff(folder: Path, paths: list[Path]) -> None:
    """Texts with their spans in other files must not be taken for classes."""
    stems = {path.with_suffix("") for path in paths if path.suffix == ".txt"}
    beside_texts = {path.suffix for path in paths if path.with_suffix("") in stems and path.suffix != ".txt"}
    has_standoff = len(beside_texts) > 1 and len(stems) < len(paths) / 2
    if has_standoff and beside_texts.isdisjoint([".ann", ".conll"]):
        kinds = ", ".join(sorted(beside_texts))
        raise TagwrightError(f"has its labels in files of an unknown form ({kinds}); {_FORMS}", folder)


def _check_one_part(top: Path, paths: list[Path]) -> None:
    """A model that is trained on its test data scores well and says nothing."""
    contents: defaultdict[Path, set[str]] = defaultdict(set)
    for path in paths:
        while path != top and path.name not in contents[path.parent]:
            contents[path.parent].add(path.name)
            path = path.parent
    for folder, names in sorted(contents.items()):
        training = set(filter(_TRAINING.search, names))
        held_out = set(filter(_HELD_OUT.search, names))
        has_both = held_out and training - held_out
        are_mostly_parts = len(training | held_out) > len(names) / 2 and len(names) <= _MOST_PARTS
        if has_both and are_mostly_parts:
            remedy = f"give one, such as {folder / min(training)}, or name each that you want to join"
            raise TagwrightError(f"holds the training and test parts of a data set, not classes; {remedy}", folder)


def _joined(parts: list[tuple[str, Corpus]]) -> Corpus:
    parts = [(name, corpus) for name, corpus in parts if corpus.examples]
    if len(parts) < 2:
        return parts[0][1] if parts else Corpus([])
    first_name, first = next(((name, corpus) for name, corpus in parts if corpus.labels), parts[0])
    spellings: dict[str, str] = {}
    for name, corpus in parts:
        if _kind(corpus) != _kind(first):
            remedy = "give files of one kind"
            if corpus.task == first.task:
                remedy = f"pass --scheme, or {remedy}"
            raise TagwrightError(f"holds {_kind(corpus)}, but {first_name} holds {_kind(first)}; {remedy}", name)
        if corpus.plain or not corpus.sentences():  # Plain tags may differ by case, and raw texts' labels are mended.
            continue
        for label in corpus.labels:
            usual = spellings.setdefault(folded(label), label)
            if usual != label:
                raise TagwrightError(f"the label {label!r} is elsewhere spelled {usual!r}; use one spelling", name)
    return replace(
        first,
        examples=[example for _, corpus in parts for example in corpus.examples],
        is_predicted=any(corpus.is_predicted for _, corpus in parts),
        has_several_labels=any(corpus.has_several_labels for _, corpus in parts),
    )


def _kind(corpus: Corpus) -> str:
    """What it holds. Only corpora that hold the same can be joined."""
    if corpus.plain:
        return "a tag for each word"
    return _SHORT_NAMES.get(corpus.example_type, corpus.task.data)
