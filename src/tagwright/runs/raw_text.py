"""Reading the raw text that a teacher is to label."""

import heapq
import logging
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.files import Source
from tagwright.io.inputs import Input
from tagwright.io.reading import Reading
from tagwright.io.unlabelled import inputs_in, inputs_in_any_columns
from tagwright.tasks.data import MOST_TRAINING_CHARACTERS
from tagwright.tasks.model import input_size
from tagwright.tasks.registry import TASKS

log = logging.getLogger(__name__)


def raw_inputs(
    paths: Sequence[Source],
    reading: Reading,
    task: TaskName,
    labelled: Corpus | None = None,
    most_characters: int | None = None,
) -> list[Any]:
    """Each text or pair once, or a held-out one could be in the training data too.

    Of `reading`, only the encoding and the texts' columns count. It also describes the `labelled` data.
    """
    own = Reading(reading.encoding, task=None if TASKS[task].model.takes_words else task)
    if labelled and "text_columns" in labelled.used:  # Beside labels, the texts may well stand in another place.
        named = replace(own, text_columns=[column for column in reading.text_columns if not str(column).isdigit()])
        inputs = (given for path in paths for given in inputs_in_any_columns(path, named))
    else:
        own = replace(own, text_columns=reading.text_columns)
        inputs = (given for path in paths for given in inputs_in(Input(path, own, is_labelled=False)))
    distinct = (
        list(dict.fromkeys(inputs)) if most_characters is None else _sample(_short_enough(inputs), most_characters)
    )
    if not distinct:
        raise TagwrightError("there is no text to label", paths[0] if paths else None)
    return distinct


def _short_enough(inputs: Iterable[Any]) -> Iterator[Any]:
    for given in inputs:
        if (size := input_size(given)) > MOST_TRAINING_CHARACTERS:
            limit = f"the {MOST_TRAINING_CHARACTERS:,} allowed in training"
            raise TagwrightError(f"a raw text of {size:,} characters is over {limit}; give one document a line")
        yield given


def _sample(inputs: Iterable[Any], most_characters: int) -> list[Any]:
    """From all over a stream, in bounded memory: those with the highest checksums. A repeat has the same again."""
    heap: list[tuple[int, Any]] = []
    kept: dict[Any, None] = {}  # In the order of the stream.
    size, highest_dropped = 0, -1
    for given in inputs:
        checksum = zlib.crc32(ascii(given).encode())
        if checksum <= highest_dropped or given in kept:
            continue
        heapq.heappush(heap, (checksum, given))
        kept[given] = None
        size += input_size(given)
        while size > most_characters:
            highest_dropped, dropped = heapq.heappop(heap)
            del kept[dropped]
            size -= input_size(dropped)
    if highest_dropped >= 0:
        log.info("The raw text has over %s characters, so a sample of that size is used.", f"{most_characters:,}")
    return list(kept)
