"""Folders whose files make one set of rows: a folder for each class, or parallel files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText
from tagwright.errors import TagwrightError
from tagwright.io.containers.rows import Row, Rows
from tagwright.io.files import read_lines, read_text, visible_files
from tagwright.io.formats.format import Format
from tagwright.io.inputs import Input
from tagwright.io.tags import are_span_tags

_MOST_PARALLEL = 6


def read_classes(source: Input) -> Corpus[LabelledText]:
    examples = []
    for path in visible_files(Path(source.path)):
        label, *within = path.relative_to(source.path).parts
        if within:
            text = read_text(path, source.reading.encoding).replace("\r\n", "\n").strip()
            examples.append(LabelledText(text=text, labels=[source.label(label, str(path))], place=str(path)))
        else:
            source.notes.add("files outside the classes' folders, left out", str(path))
    return Corpus(examples)


def are_tag_lines(lines: Sequence[str]) -> bool:
    """Whether each line holds nothing but the tags of a sentence."""
    tags = Counter(tag for line in lines for tag in line.split())
    are_sentences = tags.total() > 2 * len(lines)
    are_plain = len(tags) < tags.total() / 2 and "".join(tags).isupper()
    return are_sentences and (are_plain or are_span_tags(tags)) and not any(map(str.islower, tags))


def parallel_files(paths: Sequence[Path], source: Input) -> dict[str, Path]:
    """Those of `words`, `tags` and `label`, if one file has the tags for each line of another. Otherwise none."""
    if len(paths) > _MOST_PARALLEL:
        return {}
    try:
        heads = {path: list(islice(read_lines(path, source.reading.encoding), 100)) for path in paths}
    except TagwrightError:
        return {}
    tag_files = [path for path, lines in heads.items() if are_tag_lines(lines)]
    if len(tag_files) != 1:
        return {}
    files = {"tags": tag_files[0]}
    line_lengths = {path: [len(line.split()) for line in lines] for path, lines in heads.items()}
    tag_lengths = line_lengths.pop(files["tags"])
    for path, lengths in line_lengths.items():
        aligned = sum(length == tag_length for length, tag_length in zip(lengths, tag_lengths, strict=False))
        if aligned > len(lengths) / 2:
            files.setdefault("words", path)
        elif set(lengths) == {1} and len(lengths) == len(tag_lengths):
            files.setdefault("label", path)
    return files if "words" in files else {}


def parallel_rows(files: dict[str, Path], source: Input) -> Rows:
    def rows() -> Iterator[Row]:
        columns = zip_longest(*(read_lines(path, source.reading.encoding) for path in files.values()))
        for number, lines in enumerate(columns, 1):
            ended = [path for path, line in zip(files.values(), lines, strict=True) if line is None]
            if ended and any(line and line.strip() for line in lines):
                raise TagwrightError(f"ends before line {number}, unlike the files beside it; add the rest", ended[0])
            if not ended:
                cells = dict(zip(files, lines, strict=True))
                cells.update(words=cells["words"].split(), tags=cells["tags"].split())
                yield Row(f"{files['words']}:{number}", cells)

    return Rows(source, rows())


CLASS_FOLDERS = Format("folders", read_classes)
