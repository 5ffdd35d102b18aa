"""Label Studio's exports: the full JSON, and the short ones in JSON and CSV."""

import re
from collections.abc import Iterator

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText, TaggedDocument
from tagwright.errors import TagwrightError
from tagwright.io.containers.records import json_rows
from tagwright.io.containers.rows import Cells, Row, Rows
from tagwright.io.formats.format import Format, Record, as_json_array, score_field
from tagwright.io.inputs import Input, expecting_fields
from tagwright.io.offsets import as_text

_KINDS = ("annotations", "completions", "predictions")  # The first that any task has is read.
_BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
_UPLOAD = re.compile(r"(/data/(upload|local-files)/|upload/\d+/).*|(s3|gs|azure-blob)://\S+")
_ADDRESS = re.compile(r"https?://\S+")
_SEVERAL = "tasks with several annotations, of which the ground truth or the last is read"
_UNTOUCHED = "tasks without an annotation, left out"


def tasks_of(rows: Rows) -> Rows | None:
    """If they are Label Studio's: a row for each finished task, with a column for each question."""
    if any(isinstance(task.get("data"), dict) and task.keys() & _KINDS for task in rows.sample):
        return _full_tasks(rows)
    columns = set(rows.columns)
    if "annotator" in columns and columns & {"annotation_id", "lead_time"}:
        return _short_tasks(rows)
    return None


def _short_tasks(rows: Rows) -> Rows:
    tasks: dict[str, Row] = {}
    for row in rows.filled_rows():
        task = str(row.cells.get("id") or row.place)
        if all(row.cells.get(key) in (None, "") for key in ("annotation_id", "annotator")):
            rows.source.notes.add(_UNTOUCHED, row.place)
            continue
        if task in tasks:
            rows.source.notes.add(_SEVERAL, row.place)
        tasks[task] = row
    answers = [name for name in rows.columns if name not in _BOOKKEEPING]
    kept = [Row(place, {name: cells.get(name) for name in answers}) for place, cells, _ in tasks.values()]
    return _checked(Rows(rows.source, kept, is_table=rows.is_table))


def _full_tasks(rows: Rows) -> Rows:
    source = rows.source
    given = list(rows)
    kind = next((kind for kind in _KINDS if any(row.cells.get(kind) for row in given)), _KINDS[0])
    tasks = []
    text_of: dict[str, str] = {}
    for place, task, _ in given:
        with expecting_fields(place):
            results = _results(task.get(kind) or [], place, source)
            if results is not None:
                answers = _answers(results, kind == "predictions", text_of, place, source)
                tasks.append((place, dict(task["data"]), answers))
    filled = (Row(place, data | {name: answers.get(name, []) for name in text_of}) for place, data, answers in tasks)
    read = Rows(source, filled, answers=list(text_of))
    read.text_of = {question: field for question, field in text_of.items() if field in read.columns}
    read.is_predicted = kind == "predictions"
    source.choices.append(f"its {kind}")
    return _checked(read)


def _results(annotations: list[Record], place: str, source: Input) -> list[Record] | None:
    done = [each for each in annotations if not (each.get("was_cancelled") or each.get("skipped"))]
    if not done:
        source.notes.add("cancelled annotations, left out" if annotations else _UNTOUCHED, place)
        return None
    if len(done) > 1:
        source.notes.add(_SEVERAL, place)
    preferred = [each for each in done if each.get("ground_truth")] or done
    return list(preferred[-1]["result"])


def _answers(results: list[Record], has_scores: bool, text_of: dict[str, str], place: str, source: Input) -> Cells:
    """The spans or choices of each question. `text_of` learns which field a question is about."""
    answers: Cells = {}
    for result in results:
        value = result.get("value", {})
        if "start" in value and value.keys() & {"labels", "hypertextlabels", "paragraphlabels"}:
            score = value.get("score", result.get("score")) if has_scores else None
            question = result.get("from_name", "spans")
            given = [value | {"score": score}]
        elif "choices" in value and "start" not in value:
            question = result.get("from_name", "choices")
            given = value["choices"]
        else:
            source.notes.add("results that are neither spans nor choices, left out", place, result.get("type"))
            continue
        text_of.setdefault(question, result.get("to_name", ""))
        answers.setdefault(question, []).extend(given)
    return answers


def _checked(rows: Rows) -> Rows:
    """Refuse exports whose spans cannot be placed, because the text that they count in is not there."""
    rows.has_questions = True
    spans = list(_spans(rows))
    if any("startOffset" in span for span in spans):
        remedy = "label the text without its markup in a <Text> element, and export that"
        raise TagwrightError(f"its spans point into HTML or paragraphs, not into a text; {remedy}", rows.source.path)
    for field in set(rows.text_of.values()) or {"text"}:
        texts = list(map(str, rows.values(field)))
        if texts and all(_UPLOAD.fullmatch(text) or (spans and _ADDRESS.fullmatch(text)) for text in texts):
            remedy = f"put each file's content in the field {field} in place of its path"
            raise TagwrightError(f"has the paths of uploaded files, not their texts; {remedy}", rows.source.path)
    return rows


def _spans(rows: Rows) -> Iterator[Record]:
    lists = (value for name in rows.possible_answers() for value in rows.values(name) if isinstance(value, list))
    return (item for items in lists for item in items if isinstance(item, dict) and "start" in item)


def _span_task(document: TaggedDocument, corpus: Corpus[TaggedDocument]) -> Record:
    text, spans = as_text(document)
    values = [
        {"start": span.start, "end": span.end, "text": text[span.start : span.end], "labels": [span.label]}
        | score_field(span)
        for span in spans
    ]
    return _task(text, _answer("label", "labels", values), corpus)


def _class_task(example: LabelledText, corpus: Corpus[LabelledText]) -> Record:
    answer = _answer("sentiment", "choices", [{"choices": list(example.labels)}])
    if example.scores:
        answer["score"] = min(example.scores)
    return _task(example.text, answer, corpus)


def _answer(question: str, kind: str, values: list[Record]) -> Record:
    """The questions are named as in Label Studio's own templates."""
    results = [
        {"id": f"r{at}", "from_name": question, "to_name": "text", "type": kind, "value": value}
        for at, value in enumerate(values)
    ]
    return {"result": results}


def _task(text: str, answer: Record, corpus: Corpus) -> Record:
    kind = "predictions" if corpus.is_predicted else "annotations"
    return {"data": {"text": text}, kind: [answer]}


LABEL_STUDIO = Format(
    "label-studio",
    json_rows,
    writers={TaggedDocument: as_json_array(_span_task), LabelledText: as_json_array(_class_task)},
)
