"""Lists of names: gazetteers, and rules about phrases."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from tagwright.corpus.containers.delimited import cut_lines, delimiter_of
from tagwright.corpus.containers.rows import first_named, plain_name
from tagwright.corpus.files import Source
from tagwright.corpus.inputs import Input
from tagwright.corpus.reading import Reading
from tagwright.errors import TagwrightError
from tagwright.text.phrases import MOST_LISTS

_NAME_HEADERS = ("name", "names", "phrase", "pattern", "text", "term")
_KIND_HEADERS = ("kind", "type", "label", "category", "class", "rule", "tag")


def entries(path: Source, encoding: str | None, is_kind: Callable[[str], bool]) -> list[tuple[str, list[str]]]:
    """Each line's place and cells, with the name first. `is_kind` knows what may stand beside a name.

    The first line is a header only if it calls a column by a name such as `name`, and cannot be an entry.
    """
    rows = _rows(Input(path, Reading(encoding)))
    first = rows[0][1] if rows else []
    name = first_named(first, _NAME_HEADERS)
    beside = [cell for cell in first if cell != name]
    later = {cell for _, cells in rows[1:] for cell in cells}
    if name and beside and not any(is_kind(cell) or cell in later for cell in beside):
        at = first.index(name)
        is_header = len(beside) > 1 or plain_name(beside[0]) in _KIND_HEADERS or name.islower()
        if is_header:
            return [(place, cells[at : at + 1] + cells[:at] + cells[at + 1 :]) for place, cells in rows[1:]]
    if rows and all(len(cells) == 2 for _, cells in rows):
        left, right = ({cells[side] for _, cells in rows} for side in range(2))
        are_kinds = [all(map(is_kind, values)) for values in (left, right)]
        if are_kinds == [True, False] or (
            not any(are_kinds) and len(left) < len(right) and len(right) > 0.9 * len(rows)
        ):
            return [(place, cells[::-1]) for place, cells in rows]
    return rows


def _rows(source: Input) -> list[tuple[str, list[str]]]:
    """Of a CSV file, or with tabs between the cells."""
    if source.suffix == ".csv":
        lines = list(cut_lines(source, delimiter_of(source) or ","))
        if faulty := [line for line in lines if line.fault]:
            raise TagwrightError(faulty[0].fault, source.path, faulty[0].number)
        numbered = [(line.number, line.cells) for line in lines]
    else:
        numbered = [(number, line.split("\t")) for number, line in enumerate(source.lines(), 1)]
    rows = [(f"{source.path}:{number}", [cell.strip() for cell in cells]) for number, cells in numbered]
    return [(place, cells) for place, cells in rows if any(cells) and not cells[0].startswith("# ")]


def read_gazetteers(paths: Sequence[Source], encoding: str | None = None) -> dict[str, list[str]]:
    """A file is one list or, if it has two columns and one says what each name is, one for each kind."""
    lists: defaultdict[str, list[str]] = defaultdict(list)
    for path in paths:
        rows = [cells for _, cells in entries(path, encoding, lambda _: False) if cells and cells[0]]
        if not rows:
            raise TagwrightError("holds no names; give one a line", path)
        has_kinds = all(len(cells) == 2 for cells in rows) and len({cells[1] for cells in rows}) <= MOST_LISTS // 2
        for cells in rows:
            lists[cells[1] if has_kinds else Path(path).name].append(cells[0])
    if len(lists) > MOST_LISTS:
        raise TagwrightError(f"{len(lists)} lists of names are more than the {MOST_LISTS} allowed; join some")
    return lists
