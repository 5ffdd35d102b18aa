"""Lists and dicts that were written into a cell as text."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL)  # As a language model answers.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|,\s*dtype=[^)]*+|[-+\w.]++\(?|\S""")


def decoded(cell: Any) -> Any:
    """The list or dict that a cell spells in JSON, or as Python or NumPy print it. Any other cell stays as it is."""
    if not isinstance(cell, str):
        return cell
    text = fenced[1].strip() if (fenced := _FENCE.fullmatch(cell)) else cell.strip()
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
        if token[0] == "," and token[1:]:
            continue
        follows_item = tokens[-1] not in "([{,:"
        if follows_item and token not in ")]},:":
            tokens.append(",")
        tokens.append("(" if token.endswith("(") else "None" if token == "nan" else token)
    return "".join(tokens[1:])
