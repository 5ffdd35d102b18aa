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


def teacher_task(name: str) -> TaskName:
    config = _hugging_face_config(name)
    return _tasks_for(config)[0] if config else load(name).task


def load_teacher(
    names: Sequence[str], threads: int = 1, inputs: Sequence[Any] = (), task: TaskName | None = None
) -> Teacher:
    """Each name is a folder or hf://org/name, and holds a Tagwright model or a Hugging Face one.

    `inputs` are those to be labelled. They show what a Hugging Face model's tags mean, if their names do not.
    """
    task = task or teacher_task(str(names[0]))
    members = [_load_member(str(name), threads, inputs, task) for name in names]
    return members[0] if len(members) == 1 else teaching_of(task).committee(members)


def _load_member(name: str, threads: int, inputs: Sequence[Any], task: TaskName) -> Teacher:
    if config := _hugging_face_config(name):
        _check_task(task, _tasks_for(config), name)
        return teaching_of(task).hub_teacher(name, task, inputs)
    model = load(name, threads=threads)
    _check_task(task, [model.task], name)
    return model


def _check_task(task: TaskName, its_tasks: Sequence[TaskName], name: str) -> None:
    if task not in its_tasks:
        raise TagwrightError(f"was trained on {its_tasks[0].data}, not on {task.data}; choose another teacher", name)


def _hugging_face_config(name: str) -> Path | None:
    folder = Path(name)
    if name.startswith(HUB_PREFIX):
        folder = Path(download_model(name.removeprefix(HUB_PREFIX), [MANIFEST, _HUB_CONFIG], None))
    elif not (folder / _HUB_CONFIG).is_file():
        return None
    return None if (folder / MANIFEST).is_file() else folder / _HUB_CONFIG


def _tasks_for(config: Path) -> list[TaskName]:
    """Those that a Hugging Face model may be for. Its files do not say whether it reads texts or pairs.

    A tagger's last layer has the name and shape of a classifier's, so either would load as the other.
    """
    is_classifier = config.is_file() and "ForSequenceClassification" in read_text(config)
    pipeline = "text-classification" if is_classifier else "token-classification"
    return [name for name, task in TASKS.items() if task.teaching and task.hub_pipeline == pipeline]
