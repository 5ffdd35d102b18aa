"""Serving spans: each is an entity."""

from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path

from tagwright.core.spans import Span
from tagwright.engine.cached import BLOCK_WORDS
from tagwright.tasks.spans.entities import Entity, EntityServing, entities_of, independent_parts
from tagwright.tasks.spans.locating import quoted
from tagwright.tasks.spans.model import Tagger


class SpanServing(EntityServing[Tagger]):
    page_script = Path(__file__).with_name("page.js")

    def _result_in_parts(self, text: str) -> Iterator[list[Span]]:
        tokens, text_starts = self.model.tokeniser([text])
        for part in independent_parts(tokens):
            found = self.model.find(part)
            for first in range(0, max(1, len(found.starts)), BLOCK_WORDS):  # One sentence may have a million spans.
                some = found.take(slice(first, first + BLOCK_WORDS))
                yield quoted(some, [text], part, text_starts, self.model.label_names)[0]

    def _entities(self, items: Iterable[Span], ignored: Container[str], offset: Callable[[int], int]) -> list[Entity]:
        return entities_of(items, ignored, offset)
