"""From files and folders to one corpus."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.containers.rows import Rows
from tagwright.io.files import Source, visible_files
from tagwright.io.formats import brat, folders, label_studio, lines, prodigy
from tagwright.io.formats.detection import data_files, format_of, holds_data_files, is_about_data, parts_of
from tagwright.io.formats.format import Format
from tagwright.io.inputs import Evidence, Input
from tagwright.io.mending import one_spelling
from tagwright.io.reading import Reading
from tagwright.io.shapes import examples_in
from tagwright.io.tags import folded

_TRAINING = re.compile(r"(^|[\W_])train(ing)?(set)?([\W_]|$)", re.IGNORECASE)
_HELD_OUT = re.compile(r"(^|[\W_])(dev|devel|val|valid|validation|test[ab]?|testing)(set)?([\W_]|$)", re.IGNORECASE)
_MOST_PARTS = 10
_FORMS = 'give a word and its tag a line, a table of texts and labels, or JSON Lines like {"text": ..., "spans": [...]}'


def read_corpus(paths: Source | Sequence[Source], reading: Reading | None = None) -> Corpus:
    """Options that the data has no use for are not refused here; see `as_corpora`."""
    paths, reading = [paths] if isinstance(paths, str | PathLike) else list(paths), reading or Reading()
    source = Input(paths[0], reading)
    files = [Path(path) for path in paths if Path(path).is_file()]
    if (
        len(files) == len(paths) > 1
        and (parallel := folders.parallel_files(files, source))
        and len(parallel) == len(files)
    ):
        parts = [(str(paths[0]), _examples(folders.parallel_rows(parallel, source), "parallel files"))]
    else:
        parts = [part for path in paths for part in _parts(source.within(path))]
    corpus = finished(_joined(parts), source)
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
    return replace(corpus, paths=paths, source="; ".join(list(dict.fromkeys(source.choices))[:8]))


def finished(corpus: Corpus, source: Input) -> Corpus:
    """Decide, once and on all of the data, whether texts have several labels, and how each label is spelled."""
    if not corpus.examples:
        return corpus
    documents, has_several = one_spelling(corpus.examples, source.notes), False
    if corpus.task.labels_texts:
        source.used.add("several_labels")
        has_several = corpus.has_several_labels or source.reading.several_labels
        has_several = has_several or any(len(document.labels) > 1 for document in documents)
    if corpus.task.labels_texts and not has_several:  # Then having none is not a class, but unfinished work.
        for document in documents:
            if not document.labels:
                source.notes.add("texts without a label, left out", document.place)
        documents = [document for document in documents if document.labels]
    return replace(corpus, examples=documents, has_several_labels=has_several, notes=source.notes, used=source.used)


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
    for tool, finished_rows in [("label-studio", label_studio.tasks_of), ("prodigy", prodigy.accepted_of)]:
        if adapted := finished_rows(rows):
            rows.source.choices.append(tool)
            return examples_in(adapted)
    return examples_in(rows)


def _unrecognised(source: Input) -> TagwrightError:
    path = Path(source.path)
    if path.is_file() and path.with_suffix(".ann").is_file():
        return TagwrightError(f"is a text that brat has labelled; give {path.with_suffix('.ann')}, or its folder", path)
    siblings = [other for other in path.parent.iterdir() if other.is_file()] if path.is_file() else []
    if path in folders.parallel_files(siblings, source).values():
        return TagwrightError(f"is one of several parallel files; give their folder, {path.parent}", path)
    if all(len(line.split()) == 1 for line in source.filled_head):
        cause = "has no tag column" if source.filled_head else "holds no words"
        return TagwrightError(f"{cause}; each line needs a word, a tab or space, and a tag", source.path)
    if folders.are_tag_lines(source.filled_head):
        return TagwrightError("has tags but no words; give its parallel file of words as well", path)
    remedy = f"{_FORMS}. If each line starts with its label, pass --format label-first"
    return TagwrightError(f"holds no labels that can be recognised; {remedy}", source.path)


def _folder_parts(source: Input) -> Iterator[tuple[str, Corpus]]:
    folder, named = Path(source.path), source.reading.format
    paths = visible_files(folder)
    has_subfolders = any(path.parent != folder for path in paths)
    _check_no_standoff(folder, paths)
    _check_one_part(folder, [path for path in paths if not is_about_data(path)])
    if named == "brat" or (not named and any(path.suffix == ".ann" for path in paths)):
        source.choices.append("brat")
        yield str(folder), brat.read_brat(source)
        return
    # In a folder for each class, a text may look a little like data.
    least = Evidence.TELLING if has_subfolders else Evidence.LOOSE
    has_parallel = any(isinstance(part, Rows) for part in parts_of(Input(folder, source.reading), paths[:20]))
    if named == "folders" or not (named or has_parallel or holds_data_files(source, paths, least)):
        if not has_subfolders:
            raise TagwrightError(f"holds no files of labelled data, and no folder for each class; {_FORMS}", folder)
        source.choices.append("folders")
        yield str(folder), folders.read_classes(source)
        return
    files = data_files(source)
    if (
        has_subfolders
        and not (named or source.reading.task)
        and any(format_of(source.within(path)) is lines.INLINE for path in files[:20])
    ):
        raise TagwrightError(
            "may hold a folder for each class, or spans inside its texts; pass --task classify or --task tag", folder
        )
    for part in parts_of(source, files):
        if isinstance(part, Rows):
            yield str(folder), _examples(part, "parallel files")
            continue
        file = source.within(part)
        if part.stat().st_size > 0 and (format := format_of(file)):
            yield str(part), _read_as(format, file)
        else:
            source.notes.add("files in which no labels were recognised, left out", str(part))


def _check_no_standoff(folder: Path, paths: list[Path]) -> None:
    """Texts with their spans in other files must not be taken for classes."""
    stems = {path.with_suffix("") for path in paths if path.suffix == ".txt"}
    beside_texts = {path.suffix for path in paths if path.with_suffix("") in stems and path.suffix != ".txt"}
    if stems and len(beside_texts) > 1 and 2 * len(stems) < len(paths) and beside_texts.isdisjoint([".ann", ".conll"]):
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
        training, held_out = sorted(filter(_TRAINING.search, names)), sorted(filter(_HELD_OUT.search, names))
        are_parts = 2 * len({*training, *held_out}) > max(2, len(names)) and len(names) <= _MOST_PARTS
        if are_parts and held_out and set(training) - set(held_out):
            remedy = f"give one, such as {folder / training[0]}, or name each that you want to join"
            raise TagwrightError(f"holds the training and test parts of a data set, not classes; {remedy}", folder)


def _joined(parts: list[tuple[str, Corpus]]) -> Corpus:
    parts = [(name, corpus) for name, corpus in parts if corpus.examples]
    if len(parts) < 2:
        return parts[0][1] if parts else Corpus([])
    first_name, first = next((part for part in parts if part[1].labels), parts[0])
    spellings: dict[str, str] = {}
    for name, corpus in parts:
        if (corpus.task, corpus.plain) != (first.task, first.plain):
            remedy = (
                "give files of one kind" if corpus.task != first.task else "pass --scheme, or give files of one kind"
            )
            raise TagwrightError(f"holds {_kind(corpus)}, but {first_name} holds {_kind(first)}; {remedy}", name)
        for label in corpus.labels if corpus.sentences() and not corpus.plain else []:
            if (usual := spellings.setdefault(folded(label), label)) != label:
                raise TagwrightError(f"the label {label!r} is elsewhere spelled {usual!r}; use one spelling", name)
    return replace(
        first,
        examples=[document for _, corpus in parts for document in corpus.examples],
        is_predicted=any(corpus.is_predicted for _, corpus in parts),
        has_several_labels=any(corpus.has_several_labels for _, corpus in parts),
    )


def _kind(corpus: Corpus) -> str:
    if corpus.task is not TaskName.TAG:
        return corpus.task.data
    return "a tag for each word" if corpus.plain else "spans"
