"""Users' text, made safe to show in a terminal: it can neither move the cursor nor set a colour."""

_CONTROL_CODES = [*range(0x20), *range(0x7F, 0xA0)]
# As Python would write each one, less the quotes.
_ESCAPES = {code: repr(chr(code))[1:-1] for code in _CONTROL_CODES if chr(code) != "\t"}


def printable(text: str) -> str:
    return text.translate(_ESCAPES)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
