"""Cells, and the lists and dicts that were written into them as text."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")  # Thai, Lao, Japanese and Chinese.
_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL)  # As a language model answers.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|,\s*dtype=[^)]*+|[-+\w.]++\(?|\S""")


def word_estimate(text: str) -> float:
    """Scripts without spaces count a word for every three characters."""
    start = text[:1000]
    return max(len(start.split()), len(_UNSPACED.findall(start)) / 3)


def column_count(cells: Sequence[str]) -> str:
    """For messages."""
    return f"{len(cells)} columns" if len(cells) > 1 else f"{len(cells)} column"


def decoded(cell: Any) -> Any:
    """The list or dict that a cell spells in JSON, or as Python or NumPy print it. Any other cell stays as it is."""
    if not isinstance(cell, str):
        return cell
    fenced = _FENCE.fullmatch(cell)
    text = (fenced[1] if fenced else cell).strip()
    if text[:1] + text[-1:] not in ("[]", "{}") and not text.startswith(("('", '("', "((")):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    faults = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
    with suppress(*faults), warnings.catch_warnings(action="ignore"):
        value = ast.literal_eval(_as_python(text))
        if isinstance(value, list | dict):
            return value
        if isinstance(value, tuple | set):
            return list(value) if isinstance(value, tuple) else sorted(value)
    return cell


def _as_python(text: str) -> str:
    """NumPy writes no commas between items, and puts calls such as `array(...)` and `np.int64(...)` around them."""
    tokens = ["("]
    for token in _TOKEN.findall(text):
        if token.startswith(",") and token != ",":  # A dtype.
            continue
        follows_item = tokens[-1] not in "([{,:"
        if follows_item and token not in ")]},:":
            tokens.append(",")
        if token.endswith("("):
            tokens.append("(")
        else:
            tokens.append("None" if token == "nan" else token)
    return "".join(tokens[1:])
