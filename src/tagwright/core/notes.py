"""What was mended, merged or left out on reading, and where."""

from collections import defaultdict
from collections.abc import Iterator


class Notes:
    def __init__(self) -> None:
        self.places: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, kind: str, place: str, detail: object = None) -> None:
        """`kind` is a plural, such as "rejected annotations, left out"."""
        self.places[kind].append(place if detail is None else f"{place}: {detail!r:.100}")

    def summary(self) -> Iterator[str]:
        for kind, places in self.places.items():
            yield f"{kind[0].upper()}{kind[1:]}: {len(places):,} (the first at {places[0]})"
