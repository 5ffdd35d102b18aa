"""Lists of names: gazetteers, and rules about phrases."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from tagwright.errors import TagwrightError
from tagwright.io.containers.delimited import cut_lines, delimiter_of
from tagwright.io.containers.names import first_named, folded_name
from tagwright.io.files import Source
from tagwright.io.inputs import Input
from tagwright.io.reading import Reading
from tagwright.text.phrases import MOST_LISTS

Entry = tuple[str, list[str]]  # A line's place and its cells.
_NAME_HEADERS = ("name", "names", "phrase", "pattern", "text", "term")
_KIND_HEADERS = ("kind", "type", "label", "category", "class", "rule", "tag", "id")


def entries(path: Source, encoding: str | None, is_kind: Callable[[str], bool]) -> list[Entry]:
    """Each line's place and cells, with the name first. `is_kind` knows what may stand beside a name.

    The first line is a header only if it calls a column by a name such as `name`, and cannot be an entry.
    """
    rows = _rows(Input(path, Reading(encoding)))
    first = rows[0][1] if rows else []
    name = first_named(first, _NAME_HEADERS)
    if name and _is_header(name, [cell for cell in first if cell != name], rows[1:], is_kind):
        at = first.index(name)
        return [(place, cells[at : at + 1] + cells[:at] + cells[at + 1 :]) for place, cells in rows[1:]]
    if rows and all(len(cells) == 2 for _, cells in rows) and _has_kinds_first(rows, is_kind):
        return [(place, cells[::-1]) for place, cells in rows]
    return rows


def _is_header(name: str, beside: list[str], rows: list[Entry], is_kind: Callable[[str], bool]) -> bool:
    """`Name,Country` is one, and `Pattern,company` is an entry."""
    later = {cell for _, cells in rows for cell in cells}
    if not beside or any(is_kind(cell) or cell in later for cell in beside):
        return False
    return len(beside) > 1 or folded_name(beside[0]) in _KIND_HEADERS or name.islower() or beside[0].istitle()


def _has_kinds_first(rows: list[Entry], is_kind: Callable[[str], bool]) -> bool:
    """Kinds are fewer than names, and unlike them are written all in one case."""
    left = {cells[0] for _, cells in rows}
    right = {cells[1] for _, cells in rows}
    if all(map(is_kind, right)):
        return False
    if all(map(is_kind, left)) or len(left) <= len(right) / 3:
        return True
    repeats = len(left) < len(rows) and len(left) <= len(right)
    return repeats and _are_in_one_case(left) and not _are_in_one_case(right)


def _are_in_one_case(cells: set[str]) -> bool:
    return all(cell.islower() or cell.isupper() for cell in cells)


def _rows(source: Input) -> list[Entry]:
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
        has_two_columns = all(len(cells) == 2 and not cells[1].isdigit() for cells in rows)
        has_kinds = has_two_columns and len({cells[1] for cells in rows}) <= MOST_LISTS // 2
        for cells in rows:
            lists[cells[1] if has_kinds else Path(path).name].append(cells[0])
    if len(lists) > MOST_LISTS:
        raise TagwrightError(f"{len(lists)} lists of names are more than the {MOST_LISTS} allowed; join some")
    return lists
