"""Feeding `predict`'s input through a model, in the model's own batches and in order."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from tagwright.engine.batching import batched, map_in_order
from tagwright.errors import TagwrightError
from tagwright.io.containers.delimited import GUARD, is_formula
from tagwright.io.formats.delimited import delimited_rows
from tagwright.io.formats.format import json_line
from tagwright.io.unlabelled import Lines, Part, Record, Records, Sentences, Unread
from tagwright.predicting.tables import free_name
from tagwright.predicting.writers import JsonLines, Writer
from tagwright.tasks.model import Model
from tagwright.tasks.predictor import Predictor

Item = TypeVar("Item")
DELIMITERS = {"csv": ",", "tsv": "\t"}
Count = Callable[[int], None]  # Told how many more records are done.


class _UntilFault:
    """Ends a stream at its first fault, so that what came before is still answered."""

    def __init__(self) -> None:
        self.fault: TagwrightError | None = None

    def __call__(self, items: Iterable[Item]) -> Iterator[Item]:
        try:
            yield from items
        except TagwrightError as fault:
            self.fault = fault


def written(part: Part, form: str, writer: Writer, count: Count) -> Iterator[str]:
    """The output for one part of the input, fragment by fragment. `form` is what to write."""
    until = _UntilFault()
    if isinstance(part, Lines):
        yield from _from_lines(part, until(part.runs()), writer, count)
    elif isinstance(part, Sentences):
        until.fault = part.fault
        if part.documents:
            yield from writer.tokenised(part)
    else:
        yield from _from_records(part, record_batches(until(part), writer.model, count), form, writer)
    if until.fault:
        raise until.fault


def _from_lines(part: Lines, runs: Iterator[list[Any] | Unread], writer: Writer, count: Count) -> Iterator[str]:
    model = writer.model

    def batches(run: list[Any] | Unread, shares: int) -> Iterator[list[Any] | Unread]:
        """At least `shares` of them, so that a short run still keeps so many threads busy."""
        if isinstance(run, Unread):
            yield run
            return
        share = math.ceil(len(run) / shares)
        for first in range(0, len(run), share):
            yield from model.batches(run[first : first + share])
        count(len(run))

    def answer(batch: list[Any] | Unread) -> str:
        return writer.unread(batch) if isinstance(batch, Unread) else writer.texts(batch)

    if Path(part.source.path).is_file():
        yield from map_in_order(answer, chain.from_iterable(batches(run, 1) for run in runs), model.threads)
        return
    for run in runs:  # Reading ahead in a pipe would keep its writer waiting for answers.
        yield from map_in_order(answer, batches(run, model.threads), model.threads)


def record_batches(records: Iterable[Record], model: Model, count: Count) -> Iterator[list[Record]]:
    """By the models' rule, but with a row's other cells counted too."""

    def size(record: Record) -> int:
        return max(len(record.input or ""), sum(len(cell) for cell in record.cells.values() if isinstance(cell, str)))

    for batch in batched(records, size, model.batch_characters, model.batch_length):
        yield batch
        count(len(batch))


def _from_records(part: Records, batches: Iterator[list[Record]], form: str, writer: Writer) -> Iterator[str]:
    """JSON Lines, CSV and TSV keep the other columns."""
    predictor, threads = writer.predictor, writer.model.threads
    if form in DELIMITERS:
        answers = map_in_order(lambda batch: _with_results(batch, part, predictor, is_guarded=True), batches, threads)
        for number, rows in enumerate(answers):
            header = [] if number else [rows[0].keys()]
            yield delimited_rows([*header, *(row.values() for row in rows)], DELIMITERS[form])
    elif isinstance(writer, JsonLines):
        answers = map_in_order(lambda batch: _with_results(batch, part, predictor, is_guarded=False), batches, threads)
        yield from ("".join(map(json_line, rows)) for rows in answers)
    else:
        yield from map_in_order(lambda batch: writer.texts(_inputs(batch, predictor)), batches, threads)


def _inputs(batch: list[Record], predictor: Predictor) -> list[Any]:
    return [record.input or predictor.empty_input for record in batch]


def _with_results(batch: list[Record], part: Records, predictor: Predictor, is_guarded: bool) -> list[dict[str, Any]]:
    """`is_guarded` says that the rows go into a spreadsheet, where a formula gets the `GUARD` before it."""
    inputs, rows = _inputs(batch, predictor), []
    adds_text = any(part.are_word_lists)  # The offsets count in the words as they were joined.
    for record, given, result in zip(batch, inputs, predictor.results(inputs), strict=True):
        answer = predictor.record(given, result)
        if is_guarded:
            texts = [given] if isinstance(given, str) else given
            steps = [len(GUARD) if is_formula(text) else 0 for text in texts]
            if any(steps):
                _shift(answer, steps)
        row = dict(record.cells)
        for name, value in answer.items():
            if adds_text or name not in ("text", "text_pair"):
                row[free_name(name, record.cells)] = None if record.input is None else value
        if record.fault and not is_guarded:
            row[free_name("error", row)] = record.fault
        rows.append(row)
    return rows


def _shift(value: object, steps: list[int]) -> None:
    """Move the offsets anywhere in a result, each by the step of its text."""
    if isinstance(value, list):
        for item in value:
            _shift(item, steps)
    elif isinstance(value, dict):
        if "start" in value:
            step = steps[value.get("part", 0)]
            value.update(start=value["start"] + step, end=value["end"] + step)
        _shift(list(value.values()), steps)
