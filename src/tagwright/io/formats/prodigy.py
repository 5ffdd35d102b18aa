"""Prodigy's JSON Lines."""

from collections.abc import Iterator
from typing import Any

from tagwright.core.corpus import Corpus
from tagwright.core.spans import UNKNOWN, UNSCORED
from tagwright.io.containers.cells import decoded
from tagwright.io.containers.records import json_rows
from tagwright.io.containers.rows import Cells, Row, Rows
from tagwright.io.formats.format import Format, Record, as_json_lines
from tagwright.io.inputs import Input, expecting_fields, string
from tagwright.io.offsets import as_text

_ANSWERS = ("accept", "reject", "ignore")
_LEFT_OUT = "rejected or ignored annotations, left out"


def accepted_of(rows: Rows) -> Rows | None:
    """If they are Prodigy's: what was accepted, as a text with its `spans` and its `label`."""
    has_tasks = "text" in rows.columns and not {"spans", "label", "accept", "_task_hash"}.isdisjoint(rows.columns)
    if not has_tasks or not any(map(_is_task, rows.sample)):
        return None
    source, given = rows.source, list(rows.filled_rows())
    is_binary = all("label" in cells and not cells.get("spans") and "accept" not in cells for _, cells, _ in given)
    has_rejections = is_binary and any(cells.get("answer") == "reject" for _, cells, _ in given)
    kept = list(_answered_texts(given, source) if has_rejections else _accepted(given, source))
    read = Rows(source, kept, answers=["spans", "label"])
    read.is_predicted = "answer" not in rows.columns and "options" in rows.columns
    has_several_choices = any("'choice_style': 'multiple'" in str(cells.get("config")) for cells in rows.sample)
    read.has_several_labels = has_several_choices or (has_rejections and any(not row.cells["label"] for row in kept))
    return read


def _is_task(record: Cells) -> bool:
    spans = record["spans"] if isinstance(record.get("spans"), list) else []
    is_answered = any(isinstance(each, dict) and each.get("answer") in _ANSWERS for each in [record, *spans])
    return is_answered or "_view_id" in record or isinstance(record.get("accept"), list)


def _accepted(rows: list[Row], source: Input) -> Iterator[Row]:
    for place, record, _ in rows:
        if record.get("answer", "accept") != "accept":
            source.notes.add(_LEFT_OUT, place)
            continue
        with expecting_fields(place):
            labels = record.get("accept") or ([record["label"]] if "label" in record else [])
            cells = {"text": record["text"], "spans": _accepted_spans(record, place, source), "label": labels}
        yield Row(place, cells)


def _accepted_spans(record: Cells, place: str, source: Input) -> list[Record]:
    spans, text = [], string(record["text"])
    for span in decoded(record.get("spans")) or []:
        if span.get("answer", "accept") == "accept":
            spans.append(span | {"score": None} if "answer" in record else span)
        else:
            source.notes.add("rejected or ignored spans, left out", place)
    if record.get("_view_id") == "ner" and text.strip():  # A yes to one span says nothing about the other words.
        spans.append({"start": 0, "end": len(text), "label": UNKNOWN})
    return spans


def _answered_texts(rows: list[Row], source: Input) -> Iterator[Row]:
    """Each row asks whether a text has one label. A text that was denied them all has none."""
    places, answers = dict[str, str](), dict[str, dict[str, bool]]()
    for place, record, _ in rows:
        if record.get("answer") == "ignore":
            source.notes.add(_LEFT_OUT, place)
            continue
        with expecting_fields(place):
            text, label = string(record["text"]), source.label(record["label"], place)
        places.setdefault(text, place)
        answers.setdefault(text, {})[label] = record.get("answer") != "reject"
    labels = {label for its in answers.values() for label in its}
    for text, its in answers.items():
        if any(its.values()) or len(its) == len(labels):
            yield Row(places[text], {"text": text, "spans": [], "label": [label for label in its if its[label]]})
        else:
            source.notes.add(_LEFT_OUT, places[text])


def _record(document: Any, corpus: Corpus) -> Record:
    """A model's labels are a task to decide on: they have their scores, and no answer."""
    text, marks = as_text(document)
    answer = {} if corpus.is_predicted else {"answer": "accept"}
    if not corpus.task.labels_texts:
        spans = [
            {"start": start, "end": end, "label": label, "text": text[start:end]}
            | ({"score": score} if score and score != UNSCORED else {})
            for start, end, label, score, _ in marks
        ]
        return {"text": text, "spans": spans} | answer
    if document.scores and not corpus.has_several_labels:
        score = {"score": document.scores[0]}
        return {"text": text, "label": document.labels[0], **score, "meta": score}
    record: Record = {"text": text, "accept": list(document.labels)}
    if corpus.has_several_labels:
        record["config"] = {"choice_style": "multiple"}
    if corpus.is_predicted:
        record["options"] = [{"id": label, "text": label} for label in corpus.labels]
        record["meta"] = dict(zip(document.labels, document.scores, strict=False))
    return record | answer


PRODIGY = Format("prodigy", json_rows, write=as_json_lines(_record))
