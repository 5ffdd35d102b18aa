"""The names of the tasks. What each does is in its folder under `tasks`."""

from enum import StrEnum


class TaskName(StrEnum):
    TAG = "tag"
    SRL = "srl"
    CLASSIFY = "classify"
    PAIR = "pair"

    @property
    def data(self) -> str:
        """What its data holds, for messages."""
        return _DATA[self]


_DATA = {
    "tag": "tagged words or spans",
    "srl": "semantic roles",
    "classify": "labelled texts",
    "pair": "labelled pairs of texts",
}
