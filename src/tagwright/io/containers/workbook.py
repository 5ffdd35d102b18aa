"""Excel workbooks."""

import io
import warnings
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from tagwright.errors import TagwrightError
from tagwright.io.containers.names import names_columns
from tagwright.io.containers.rows import Rows
from tagwright.io.containers.sheet import SheetLine, sheet_rows
from tagwright.io.files import open_bytes
from tagwright.io.inputs import Input


def workbook_rows(source: Input) -> Rows:
    """Those of the one sheet with data, as its CSV would give them."""
    sheets = {name: lines for name, lines in _sheets(source) if lines}
    headed = [name for name, lines in sheets.items() if any(names_columns(line.cells) for line in lines[:10])]
    if len(headed) == 1:
        for name in sheets.keys() - headed:
            source.notes.add("sheets without such columns as text and label, left out", str(source.path), name)
        sheets = {headed[0]: sheets[headed[0]]}
    if len(sheets) > 1:
        remedy = "save the one that you want as CSV, or as a workbook of its own"
        raise TagwrightError(f"has several sheets ({', '.join(sheets):.200}); {remedy}", source.path)
    (lines,) = sheets.values() or [[]]
    width = max((len(line.cells) for line in lines), default=0)
    filled = (SheetLine(number, cells + [""] * (width - len(cells))) for number, cells, _ in lines)
    return sheet_rows(source, filled, "clear the cells beside the table")


def _sheets(source: Input) -> list[tuple[str, list[SheetLine]]]:
    from openpyxl import load_workbook

    with open_bytes(source.path) as file:
        content = io.BytesIO(file.read())
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = load_workbook(content, read_only=True, data_only=True)
            return [(sheet.title, _lines(sheet)) for sheet in book.worksheets]
    except Exception as error:  # The errors of a damaged zip, of bad XML and of a missing part share no base.
        raise TagwrightError("cannot be read as a workbook; save it as .xlsx or as CSV", source.path) from error


def _lines(sheet: Any) -> list[SheetLine]:
    sheet.reset_dimensions()  # Some programs state a size that is too small.
    lines = [
        SheetLine(number, list(_cells(values))) for number, values in enumerate(sheet.iter_rows(values_only=True), 1)
    ]
    while lines and lines[-1].is_blank:
        lines.pop()
    return lines


def _cells(values: tuple[Any, ...]) -> Iterator[str]:
    from openpyxl.utils.escape import unescape

    last = max((at for at, value in enumerate(values) if value is not None), default=-1)
    for value in values[: last + 1]:
        if isinstance(value, bool):
            yield str(value).upper()
        elif isinstance(value, datetime):
            yield str(value).removesuffix(" 00:00:00")
        else:
            yield "" if value is None else unescape(str(value))
