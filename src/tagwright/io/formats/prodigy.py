"""Prodigy's JSON Lines."""

from collections.abc import Iterator

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText, TaggedDocument
from tagwright.core.spans import UNKNOWN
from tagwright.io.containers.cells import decoded
from tagwright.io.containers.records import json_rows
from tagwright.io.containers.rows import Cells, Row, Rows
from tagwright.io.formats.format import Format, Record, as_json_lines, score_field
from tagwright.io.inputs import Input, expecting_fields, string
from tagwright.io.offsets import as_text

_ANSWERS = ("accept", "reject", "ignore")
_LEFT_OUT = "rejected or ignored annotations, left out"


def accepted_of(rows: Rows) -> Rows | None:
    """If they are Prodigy's: what was accepted, as a text with its `spans` and its `label`."""
    has_tasks = "text" in rows.columns and not {"spans", "label", "accept", "_task_hash"}.isdisjoint(rows.columns)
    if not has_tasks or not any(map(_is_task, rows.sample)):
        return None
    given = list(rows.filled_rows())
    is_binary = all(_asks_about_one_label(row.cells) for row in given)
    has_rejections = is_binary and any(row.cells.get("answer") == "reject" for row in given)
    kept = list(_answered_texts(given, rows.source) if has_rejections else _accepted(given, rows.source))
    read = Rows(rows.source, kept, answers=["spans", "label"])
    read.is_predicted = "answer" not in rows.columns and "options" in rows.columns
    has_several_choices = any("'choice_style': 'multiple'" in str(cells.get("config")) for cells in rows.sample)
    denies_all = has_rejections and any(not row.cells["label"] for row in kept)
    read.has_several_labels = has_several_choices or denies_all
    return read


def _asks_about_one_label(record: Cells) -> bool:
    return "label" in record and not record.get("spans") and "accept" not in record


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
    text = string(record["text"])
    spans = []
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
    places: dict[str, str] = {}
    answers: dict[str, dict[str, bool]] = {}  # By the text, and then by the label.
    for place, record, _ in rows:
        if record.get("answer") == "ignore":
            source.notes.add(_LEFT_OUT, place)
            continue
        with expecting_fields(place):
            text, label = string(record["text"]), source.label(record["label"], place)
        places.setdefault(text, place)
        answers.setdefault(text, {})[label] = record.get("answer") != "reject"
    labels = {label for its_answers in answers.values() for label in its_answers}
    for text, its_answers in answers.items():
        accepted = [label for label, is_accepted in its_answers.items() if is_accepted]
        if accepted or len(its_answers) == len(labels):
            yield Row(places[text], {"text": text, "spans": [], "label": accepted})
        else:
            source.notes.add(_LEFT_OUT, places[text])


def _answer_field(corpus: Corpus) -> dict[str, str]:
    """A model's labels are a task to decide on: they have their scores, and no answer."""
    return {} if corpus.is_predicted else {"answer": "accept"}


def _span_record(document: TaggedDocument, corpus: Corpus[TaggedDocument]) -> Record:
    text, spans = as_text(document)
    entries = [
        {"start": span.start, "end": span.end, "label": span.label, "text": text[span.start : span.end]}
        | score_field(span)
        for span in spans
    ]
    return {"text": text, "spans": entries} | _answer_field(corpus)


def _class_record(example: LabelledText, corpus: Corpus[LabelledText]) -> Record:
    if example.scores and not corpus.has_several_labels:
        score = {"score": example.scores[0]}
        return {"text": example.text, "label": example.labels[0], **score, "meta": score}
    record: Record = {"text": example.text, "accept": list(example.labels)}
    if corpus.has_several_labels:
        record["config"] = {"choice_style": "multiple"}
    if corpus.is_predicted:
        record["options"] = [{"id": label, "text": label} for label in corpus.labels]
        record["meta"] = dict(zip(example.labels, example.scores, strict=False))
    return record | _answer_field(corpus)


PRODIGY = Format(
    "prodigy",
    json_rows,
    writers={TaggedDocument: as_json_lines(_span_record), LabelledText: as_json_lines(_class_record)},
)
