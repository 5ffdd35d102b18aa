"""Which format a file has, and what a folder holds. Training and predicting both ask here."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from tagwright.errors import TagwrightError
from tagwright.io.containers.rows import Rows
from tagwright.io.files import visible_files
from tagwright.io.formats.brat import BRAT
from tagwright.io.formats.columns import CONLL, CONLLU
from tagwright.io.formats.delimited import CSV, TSV, WORKBOOK
from tagwright.io.formats.doccano import DOCCANO
from tagwright.io.formats.folders import CLASS_FOLDERS, parallel_files, parallel_rows
from tagwright.io.formats.format import Format
from tagwright.io.formats.label_studio import LABEL_STUDIO
from tagwright.io.formats.lines import FASTTEXT, INLINE, LABEL_FIRST, TREES
from tagwright.io.formats.prodigy import PRODIGY
from tagwright.io.formats.propbank import PROPBANK
from tagwright.io.formats.rasa import RASA
from tagwright.io.formats.records import JSON_LINES, PARQUET
from tagwright.io.formats.spacy import DOC_BIN, SPACY
from tagwright.io.formats.webanno import WEBANNO
from tagwright.io.inputs import Certainty, Input
from tagwright.io.shares import share_true, spread

FORMATS = {
    format.name: format
    for format in [
        BRAT,
        CONLL,
        CONLLU,
        CSV,
        TSV,
        WORKBOOK,
        DOCCANO,
        CLASS_FOLDERS,
        LABEL_STUDIO,
        FASTTEXT,
        INLINE,
        LABEL_FIRST,
        TREES,
        PRODIGY,
        PROPBANK,
        RASA,
        JSON_LINES,
        PARQUET,
        DOC_BIN,
        SPACY,
        WEBANNO,
    ]
}
_ABOUT = re.compile(r"(readme|licen[cs]e|copying|notice|citation|changelog)\b.*|.*\.(conf|py|sh)", re.IGNORECASE)
SAMPLED_FILES = 20  # How many of a folder's files are looked at to decide what it holds.


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise TagwrightError(f"there is no format {name!r}; choose from {', '.join(sorted(FORMATS))}")
    return FORMATS[name]


def format_of(source: Input, least: Certainty = Certainty.LOOSE) -> Format | None:
    """The one that the user names, or else the surest, if it is at least as sure as `least`."""
    if source.reading.format:
        return format_named(source.reading.format)
    for format in FORMATS.values():
        if source.suffix in format.suffixes:
            return format
    possible = [format for format in FORMATS.values() if source.is_labelled or not format.is_text]
    certainty = {format.name: format.certainty(source) for format in possible if format.certainty}
    strongest = max(certainty.values())
    names = [name for name in certainty if certainty[name] == strongest]
    if strongest < least:
        return None
    if len(names) > 1:
        option = "--format" if source.is_labelled else "--from"
        options = " or ".join(f"{option} {name}" for name in names)
        raise TagwrightError(f"can be read in several ways; pass {options}", source.path)
    return FORMATS[names[0]]


def is_about_data(path: Path) -> bool:
    """Whether it is a README, a licence or the like."""
    return bool(_ABOUT.fullmatch(path.name))


def holds_data_files(source: Input, paths: Sequence[Path], least: Certainty) -> bool:
    """Whether a folder's files are data of their own rather than a text each. A few stand for all of a suffix."""
    for suffix, _ in Counter(path.suffix for path in paths).most_common(3):
        alike = [path for path in paths if path.suffix == suffix]
        recognised = share_true(_is_recognised(source, path, least) for path in spread(alike, SAMPLED_FILES))
        if recognised > 0.5 and len(alike) >= len(paths) / 4:
            return True
    return False


def _is_recognised(folder: Input, path: Path, least: Certainty) -> bool:
    try:
        return format_of(folder.within(path), least) is not None
    except TagwrightError:  # Reading it will raise that again.
        return False


def holds_parallel_files(source: Input, paths: Sequence[Path]) -> bool:
    return any(isinstance(part, Rows) for part in parts_of(source, paths[:SAMPLED_FILES]))


def parts_of(source: Input, paths: Sequence[Path]) -> Iterator[Rows | Path]:
    """Parallel files in one folder give rows together. Any other file is a part of its own."""
    for _, group in groupby(sorted(paths, key=lambda path: path.parent), lambda path: path.parent):
        siblings = list(group)
        parallel = parallel_files(siblings, source) if len(siblings) > 1 else {}
        if parallel:
            yield parallel_rows(parallel, source)
        yield from (path for path in siblings if path not in parallel.values())


def data_files(source: Input) -> list[Path]:
    paths = visible_files(Path(source.path))
    if all(map(is_about_data, paths)):
        return paths
    for path in filter(is_about_data, paths):
        source.notes.add("files that are not data, left out", str(path))
    return [path for path in paths if not is_about_data(path)]
