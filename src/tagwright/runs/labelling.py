"""A teacher's answers for raw text, and the file that keeps them."""

import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tagwright.engine.batching import batched
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.guards import file_mode
from tagwright.runs.journals import append
from tagwright.runs.locks import locked
from tagwright.runs.progress import Advance
from tagwright.runs.teachers import teaching_of
from tagwright.tasks.model import input_size
from tagwright.tasks.teaching import Teacher, Teaching

log = logging.getLogger(__name__)

# A transformer reads this many characters in a few seconds, which is the most that a stop can lose.
_CHARACTERS_PER_WRITE = 30_000
_LINE_OPENING = b'{"text": '


def label_texts(
    teacher: Teacher,
    inputs: Sequence[Any],
    path: Path | None,
    on_progress: Advance | None = None,
    sources: Sequence[Source] = (),
) -> list[Any]:
    """The answer for each text or pair. They are added to `path` as they come, and those there are not made again.

    `sources` are the files that the inputs came from.
    """
    teaching = teaching_of(teacher.task)
    if path is None:
        return [teaching.answer(record) for batch in _in_batches(teacher, inputs, on_progress) for record in batch]
    if path.exists() and not path.is_file():
        raise TagwrightError("is no file; name one for the teacher's labels", path)
    fingerprint, mode = teacher.fingerprint, file_mode(sources, path)
    with locked(path, "--labels"):
        known = _read_labels(path, teaching, fingerprint) if path.exists() else {}
        append("", path, mode)  # So that a bad place fails at once, and an older file becomes private too.
        missing = [given for given in dict.fromkeys(inputs) if given not in known]
        log.info("Labelling %s texts into %s (%s are there already)", f"{len(missing):,}", path, f"{len(known):,}")
        for records in _in_batches(teacher, missing, on_progress):
            known.update((record["text"], teaching.answer(record)) for record in records)
            append("".join(json.dumps(record | {"teacher": fingerprint}) + "\n" for record in records), path, mode)
    return [known[given] for given in inputs]


def _in_batches(teacher: Teacher, inputs: Sequence[Any], on_progress: Advance | None) -> Iterator[list[dict[str, Any]]]:
    """The records of some inputs. They take less memory than whole answers, which may have a score for every label."""
    teaching, total, done = teaching_of(teacher.task), sum(map(input_size, inputs)), 0
    for batch in batched(inputs, input_size, _CHARACTERS_PER_WRITE):
        answered = zip(batch, teacher.predict_many(batch), strict=True)
        yield [{"text": given, **teaching.record(answer)} for given, answer in answered]
        done += sum(map(input_size, batch))
        if on_progress:
            on_progress(done / max(1, total))


def _read_labels(path: Path, teaching: Teaching, fingerprint: str) -> dict[Any, Any]:
    """The answers of the teacher with this fingerprint, by their inputs."""
    known = {}
    with path.open("r+b") as file:
        for number, line in enumerate(file, 1):
            if _is_cut_short(line, is_first=number == 1):
                file.truncate(file.tell() - len(line))
                break
            try:
                record = json.loads(line)
                if record["teacher"] == fingerprint:
                    given = record["text"]
                    known[given if isinstance(given, str) else tuple(given)] = teaching.answer(record)
            except (ValueError, LookupError, TypeError):
                raise TagwrightError(
                    "is no line of teacher's labels; remove it, or choose another file", path, number
                ) from None
    return known


def _is_cut_short(line: bytes, *, is_first: bool) -> bool:
    """By a kill or a full disk. A first line must also look like the start of ours, or the file may be another."""
    if line.endswith(b"\n"):
        return False
    starts_like_ours = _LINE_OPENING.startswith(line[: len(_LINE_OPENING)])
    return not is_first or (starts_like_ours and not line.endswith(b"}"))
