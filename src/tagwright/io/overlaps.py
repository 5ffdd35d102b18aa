"""Spans that overlap, to spans that lie apart."""

import re
from collections.abc import Sequence

from tagwright.core.notes import Notes
from tagwright.core.spans import UNKNOWN, Span

_TAKEN = b"\1"
_FREE_RUN = re.compile(b"\0+")


def apart(spans: Sequence[Span], units: Sequence[str], place: str, notes: Notes) -> list[Span]:
    """Of spans that overlap, the longest is kept, and of equally long ones the first.

    They count `units`, which are a text's characters or its words.
    """
    kept = []
    seen = set()
    taken = bytearray(len(units))
    for span in sorted(spans, key=_decided_and_longest_first):
        if taken.find(_TAKEN, span.start, span.end) < 0:
            parts = [span]
        elif span.label == UNKNOWN:  # What the decided spans leave of it.
            gaps = _FREE_RUN.finditer(taken, span.start, span.end)
            parts = [span._replace(start=gap.start(), end=gap.end()) for gap in gaps]
        else:
            parts = []
            separator = "" if isinstance(units, str) else " "
            covered = separator.join(units[span.start : span.end])
            kind = "repeat another" if span.identity in seen else "overlap a longer or earlier one"
            notes.add(f"spans that {kind}, left out", place, f"{covered} ({span.label})")
        for part in parts:
            taken[part.start : part.end] = _TAKEN * (part.end - part.start)
        kept += parts
        seen.add(span.identity)
    return sorted(kept, key=lambda span: span.start)


def _decided_and_longest_first(span: Span) -> tuple[bool, int]:
    return span.label == UNKNOWN, span.start - span.end
