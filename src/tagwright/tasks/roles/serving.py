"""Serving frames: each predicate is an entity, with its arguments inside it."""

from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path

from tagwright.tasks.roles.model import RoleLabeller
from tagwright.tasks.roles.results import Frame
from tagwright.tasks.spans.entities import Entity, EntityServing, entities_of, independent_parts


class RoleServing(EntityServing[RoleLabeller]):
    page_script = Path(__file__).with_name("page.js")

    def _result_in_parts(self, text: str) -> Iterator[list[Frame]]:
        tokens, text_starts = self.model.tokeniser([text])
        for part in independent_parts(tokens.in_parts()):  # No frame crosses the cuts of a long sentence.
            yield self.model.frames_in([text], part, text_starts)[0]

    def _entities(self, items: Iterable[Frame], ignored: Container[str], offset: Callable[[int], int]) -> list[Entity]:
        frames = [frame for frame in items if frame.predicate.label not in ignored]
        predicates = entities_of([frame.predicate for frame in frames], ignored, offset)
        for predicate, frame in zip(predicates, frames, strict=True):
            predicate["arguments"] = entities_of(frame.arguments, ignored, offset)
        return predicates
