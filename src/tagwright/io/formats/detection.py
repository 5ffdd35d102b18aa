"""Which format a file has, and what a folder holds. Training and predicting both ask here."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from tagwright.errors import TagwrightError
from tagwright.io.containers.rows import Rows
from tagwright.io.files import visible_files
from tagwright.io.formats import (
    brat,
    columns,
    delimited,
    doccano,
    folders,
    label_studio,
    lines,
    prodigy,
    propbank,
    rasa,
    records,
    spacy,
    webanno,
)
from tagwright.io.formats.format import Format
from tagwright.io.inputs import Evidence, Input

FORMATS = {
    format.name: format
    for format in [
        brat.BRAT,
        columns.CONLL,
        columns.CONLLU,
        delimited.CSV,
        delimited.TSV,
        delimited.WORKBOOK,
        doccano.DOCCANO,
        folders.CLASS_FOLDERS,
        label_studio.LABEL_STUDIO,
        lines.FASTTEXT,
        lines.INLINE,
        lines.LABEL_FIRST,
        lines.TREES,
        prodigy.PRODIGY,
        propbank.PROPBANK,
        rasa.RASA,
        records.JSON_LINES,
        records.PARQUET,
        spacy.DOC_BIN,
        spacy.SPACY,
        webanno.WEBANNO,
    ]
}
_ABOUT = re.compile(r"(readme|licen[cs]e|copying|notice|citation|changelog)\b.*|.*\.(conf|py|sh)", re.IGNORECASE)
_SAMPLED_FILES = 20


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise TagwrightError(f"there is no format {name!r}; choose from {', '.join(sorted(FORMATS))}")
    return FORMATS[name]


def format_of(source: Input, least: Evidence = Evidence.LOOSE) -> Format | None:
    """The one that the user names, or else the one with the strongest evidence, if that is at least `least`."""
    if source.reading.format:
        return format_named(source.reading.format)
    for format in FORMATS.values():
        if source.suffix in format.suffixes:
            return format
    possible = [format for format in FORMATS.values() if source.is_labelled or not format.is_text]
    evidence = {format.name: format.evidence(source) for format in possible if format.evidence}
    strongest = max(evidence.values())
    names = [name for name in evidence if evidence[name] == strongest]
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


def holds_data_files(source: Input, paths: Sequence[Path], least: Evidence) -> bool:
    """Whether a folder's files are data of their own rather than a text each. A few stand for all of a suffix."""
    for suffix, _ in Counter(path.suffix for path in paths).most_common(3):
        alike = [path for path in paths if path.suffix == suffix]
        sample, recognised = alike[:: len(alike) // _SAMPLED_FILES + 1], 0
        for path in sample:
            with suppress(TagwrightError):  # Reading it will raise that again.
                recognised += bool(format_of(source.within(path), least))
        if 2 * recognised > len(sample) and 4 * len(alike) >= len(paths):
            return True
    return False


def parts_of(source: Input, paths: Sequence[Path]) -> Iterator[Rows | Path]:
    """Parallel files in one folder give rows together. Any other file is a part of its own."""
    for _, group in groupby(sorted(paths, key=lambda path: path.parent), lambda path: path.parent):
        siblings = list(group)
        if parallel := folders.parallel_files(siblings, source) if siblings[1:] else {}:
            yield folders.parallel_rows(parallel, source)
        yield from (path for path in siblings if path not in parallel.values())


def data_files(source: Input) -> list[Path]:
    paths = visible_files(Path(source.path))
    if all(map(is_about_data, paths)):
        return paths
    for path in filter(is_about_data, paths):
        source.notes.add("files that are not data, left out", str(path))
    return [path for path in paths if not is_about_data(path)]
