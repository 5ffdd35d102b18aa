"""Label Studio's JSON and JSON-MIN exports. A model's spans are written as predictions, for people to correct."""

from collections.abc import Iterator
from functools import partial

from tagwright.corpus.examples import Corpus, Document
from tagwright.corpus.formats.format import Format, Input, Record, as_json_array, expecting_fields, string
from tagwright.corpus.formats.rows import text_columns
from tagwright.corpus.offsets import as_text


def _is_full(source: Input) -> bool:
    return any(isinstance(task, dict) and isinstance(task.get("data"), dict) for task in source.sample())


def _short_spans(task: Record) -> list[Record]:
    entries = [entry for value in task.values() if isinstance(value, list) for entry in value]
    return [entry for entry in entries if isinstance(entry, dict) and entry.keys() >= {"start", "end", "labels"}]


def _fits(source: Input) -> bool:
    return _is_full(source) or any(isinstance(task, dict) and _short_spans(task) for task in source.sample())


def _read(source: Input) -> Iterator[Document]:
    tasks = [task for task in source.sample() if isinstance(task, dict)]
    rows = [task["data"] if isinstance(task.get("data"), dict) else task for task in tasks]
    kind = next((key for key in ("annotations", "completions", "predictions") if any(t.get(key) for t in tasks)), "")
    with expecting_fields(str(source.path)):
        results = (result for task in tasks for given in task.get(kind) or [] for result in given.get("result", []))
        marked = {result.get("to_name") for result in results if "start" in result.get("value", {})}
    # Spans name the element that shows their text, and that is often named after its field.
    is_named = len(marked) == 1 and marked <= rows[0].keys() and not source.reading.text_columns
    fields = list(marked) if is_named else text_columns(rows, source)
    source.choices.append(f"texts in field {' and '.join(fields)}{f', labels from its {kind}' * bool(kind)}")
    return source.documents(partial(_document, source, fields, kind if _is_full(source) else None))


def _document(source: Input, fields: list[str], kind: str | None, task: Record, place: str) -> Document | None:
    if kind is None:
        data, results = task, [{"value": span} for span in _short_spans(task)]
    else:
        given = task.get(kind) or []
        done = [
            annotation for annotation in given if not (annotation.get("was_cancelled") or annotation.get("skipped"))
        ]
        if not done:
            source.notes.add(f"{'cancelled annotations' if given else 'tasks without an annotation'}, left out", place)
            return None
        if len(done) > 1:
            source.notes.add("tasks with several annotations, of which the ground truth or the last is read", place)
        data, results = task["data"], ([a for a in done if a.get("ground_truth")] or done)[-1]["result"]
    marks, labels = [], []
    for result in results:
        value = result.get("value", {})
        if not value.keys() & {"labels", "choices"}:
            source.notes.add("results that are neither spans nor choices, left out", place, result.get("type"))
        if "start" not in value:
            labels += [source.label(choice, place) for choice in value.get("choices", [])]
        more = {"quote": value.get("text"), "score": value.get("score") if kind == "predictions" else None}
        marks += [source.mark(value["start"], value["end"], label, place, **more) for label in value.get("labels", [])]
    text, *partner = (string(data[field]) for field in fields)
    return Document(text=text, marks=marks, labels=labels, partner=partner[0] if partner else None, place=place)


def _task(document: Document, corpus: Corpus) -> Record:
    """The names are those of Label Studio's own templates."""
    text, marks = as_text(document)
    values: list[Record] = [
        {"start": start, "end": end, "text": text[start:end], "labels": [label]} | ({"score": score} if score else {})
        for start, end, label, _, score, _ in marks
    ]
    kind, name = "labels", "label"
    if corpus.task.labels_texts:
        kind, name, values = "choices", "sentiment", [{"choices": list(document.labels)}]
    result = [
        {"id": f"r{at}", "from_name": name, "to_name": "text", "type": kind, "value": value}
        for at, value in enumerate(values)
    ]
    return {"data": {"text": text}, "predictions" if corpus.is_predicted else "annotations": [{"result": result}]}


LABEL_STUDIO = Format("label-studio", _fits, _read, as_json_array(_task))
