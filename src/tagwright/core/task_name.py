"""The names of the tasks. What each does is in its folder under `tasks`."""

from enum import StrEnum


class TaskName(StrEnum):
    TAG = "tag"
    SRL = "srl"
    CLASSIFY = "classify"
    PAIR = "pair"

    @property
    def labels_texts(self) -> bool:
        return self in (TaskName.CLASSIFY, TaskName.PAIR)

    @property
    def data(self) -> str:
        """What its data holds, for messages."""
        names = ["tagged words or spans", "semantic roles", "labelled texts", "labelled pairs of texts"]
        return names[list(TaskName).index(self)]
