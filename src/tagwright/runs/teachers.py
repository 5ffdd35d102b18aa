"""Finding the models that label raw text for a student."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.files import read_text
from tagwright.io.hub import HUB_PREFIX, download_model
from tagwright.io.model_folder import MANIFEST
from tagwright.tasks.loading import load
from tagwright.tasks.registry import TASKS
from tagwright.tasks.teaching import Teacher, Teaching

_HUB_CONFIG = "config.json"


def teaching_of(task: TaskName) -> Teaching:
    teaching = TASKS[task].teaching
    if not teaching:
        raise TagwrightError(f"a model of {task.data} can neither teach nor learn from raw text")
    return teaching()


def teacher_task(name: str, asked: TaskName | str | None = None) -> TaskName:
    """A Hugging Face model's files do not say whether it reads texts or pairs, so there `asked` decides."""
    config = _hugging_face_config(name)
    if config is None:
        return load(name).task
    able = [task for task, its in TASKS.items() if its.teaching and its.hub_pipeline == _pipeline_of(config)]
    return TaskName(asked) if asked and asked in able else able[0]


def load_teacher(
    names: Sequence[str], threads: int = 1, inputs: Sequence[Any] = (), task: TaskName | None = None
) -> Teacher:
    """Each name is a folder or hf://org/name, and holds a Tagwright model or a Hugging Face one.

    `inputs` are those to be labelled. They show what a Hugging Face model's tags mean, if their names do not.
    """
    task = task or teacher_task(str(names[0]))
    teaching, members = teaching_of(task), list[Teacher]()
    for name in map(str, names):
        if (its_task := teacher_task(name, task)) != task:
            raise TagwrightError(f"was trained on {its_task.data}, not on {task.data}; choose another teacher", name)
        is_ours = _hugging_face_config(name) is None
        members.append(load(name, threads=threads) if is_ours else teaching.hub_teacher(name, task, inputs))
    return members[0] if len(members) == 1 else teaching.committee(members)


def _hugging_face_config(name: str) -> Path | None:
    folder = Path(name)
    if name.startswith(HUB_PREFIX):
        folder = Path(download_model(name.removeprefix(HUB_PREFIX), [MANIFEST, _HUB_CONFIG], None))
    elif not (folder / _HUB_CONFIG).is_file():
        return None
    return None if (folder / MANIFEST).is_file() else folder / _HUB_CONFIG


def _pipeline_of(config: Path) -> str:
    """The last layers of both kinds have the same name and shape, so either would load as the other."""
    is_classifier = config.is_file() and "ForSequenceClassification" in read_text(config)
    return "text-classification" if is_classifier else "token-classification"
