"""Lists of names: gazetteers, and rules about phrases."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from tagwright.corpus.files import Source
from tagwright.corpus.formats.delimited import Sheet
from tagwright.corpus.formats.format import Input
from tagwright.corpus.reading import Reading
from tagwright.errors import TagwrightError
from tagwright.text.phrases import MOST_LISTS

_HEADERS = ("name", "names", "phrase", "pattern", "text")


def entries(path: Source, encoding: str | None = None) -> Iterator[tuple[str, list[str]]]:
    """Each line's place and cells: of a CSV file, or with tabs between them. A header is left out."""
    source = Input(path, Reading(encoding))
    if source.suffix == ".csv":
        rows = ((place, list(row.values())) for place, row in Sheet(source))
    else:
        rows = ((f"{path}:{number}", line.split("\t")) for number, line in enumerate(source.lines(), 1))
    is_first = True
    for place, cells in rows:
        cells = [cell.strip() for cell in cells]
        if cells[0] and not cells[0].startswith("# ") and not (is_first and cells[0].lower() in _HEADERS):
            yield place, cells
        is_first &= not cells[0]


def read_gazetteers(paths: Sequence[Source], encoding: str | None = None) -> dict[str, list[str]]:
    """A file is one list or, if a second and last column says what each name is, one for each kind."""
    lists: defaultdict[str, list[str]] = defaultdict(list)
    for path in paths:
        rows = [cells for _, cells in entries(path, encoding)]
        if not rows:
            raise TagwrightError("holds no names; give one a line", path)
        has_kinds = all(len(cells) == 2 for cells in rows) and len({cells[1] for cells in rows}) <= MOST_LISTS // 2
        for cells in rows:
            lists[cells[1] if has_kinds else Path(path).name].append(cells[0])
    if len(lists) > MOST_LISTS:
        raise TagwrightError(f"{len(lists)} lists of names are more than the {MOST_LISTS} allowed; join some")
    return lists
