"""How far a run has come, and how long it will still take."""

import logging
import time
from collections.abc import Callable

log = logging.getLogger(__name__)

Advance = Callable[[float], None]  # Is told the share of some work that is done.

_FIRST_NOTICE, _BETWEEN_NOTICES = 15, 120  # Seconds.
_LEAST_TO_MENTION = 45  # Seconds that are left.


class Progress:
    """A run takes one or more stages, such as training a teacher. To `on_progress` each counts the same."""

    def __init__(self, on_progress: Advance | None) -> None:
        self._on_progress = on_progress
        self._begun, self.stages = 0, 1

    def stage(self, title: str) -> Advance:
        """Begin the next."""
        done, self._begun = self._begun, self._begun + 1
        if self.stages > 1:
            log.info("Stage %d of %d: %s", self._begun, self.stages, title)
        clock = _Clock(" in this stage" if self._begun < self.stages else "")

        def advance(share: float) -> None:
            clock.tell(share)
            if self._on_progress:
                self._on_progress((done + share) / self.stages)

        return advance

    def finish(self) -> None:
        """Some stages may have turned out needless."""
        if self._on_progress and self._begun < self.stages:
            self._on_progress(1.0)


class _Clock:
    """Goes by the pace since it was first told, as a stage may have begun in an earlier process."""

    def __init__(self, scope: str) -> None:
        self._scope = scope
        self._first: tuple[float, float] | None = None
        self._next_notice = _FIRST_NOTICE

    def tell(self, share: float) -> None:
        now = time.monotonic()
        self._first = self._first or (now, share)
        elapsed, gained = now - self._first[0], share - self._first[1]
        if elapsed < self._next_notice or gained <= 0:
            return
        self._next_notice = int(elapsed) + _BETWEEN_NOTICES
        left = (1 - share) * elapsed / gained
        if left >= _LEAST_TO_MENTION:
            log.info("%.0f%% done, about %s to go%s", 100 * share, _in_words(left), self._scope)


def _in_words(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes >= 120:
        return f"{minutes / 60:.1f} hours"
    return "a minute" if minutes == 1 else f"{minutes} minutes"
