"""What models answer."""

from typing import Any, NamedTuple


class Span(NamedTuple):
    """A labelled stretch of a text: `text[start:end]`. `score` is the probability of exactly this span."""

    start: int
    end: int
    label: str
    score: float
    text: str


def record_of(text: str, spans: list[Span]) -> dict[str, Any]:
    """The JSON form of a result."""
    return {"text": text, "spans": [span._asdict() for span in spans]}
