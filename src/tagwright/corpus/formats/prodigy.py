"""Prodigy's JSON Lines. The spans that `tagwright predict` writes have the same form."""

from functools import partial

from tagwright.corpus.examples import UNKNOWN, Corpus, Document, Mark
from tagwright.corpus.formats.format import Format, Input, Record, as_json_lines, string
from tagwright.corpus.offsets import as_text


def _document(source: Input, record: Record, place: str) -> Document | None:
    if record.get("answer", "accept") != "accept":
        source.notes.add("rejected or ignored annotations, left out", place)
        return None
    text, marks = string(record["text"]), []
    for span in record.get("spans") or []:
        if span.get("answer", "accept") != "accept":
            source.notes.add("rejected or ignored spans, left out", place)
            continue
        score = None if span.get("score") is None or "answer" in record else float(span["score"])
        marks.append(source.mark(span["start"], span["end"], span["label"], place, quote=span.get("text"), score=score))
    if record.get("_view_id") == "ner" and text.strip():  # A yes to one span says nothing about the other words.
        marks.append(Mark(0, len(text), UNKNOWN))
    labels = record.get("accept") or ([record["label"]] if "label" in record else [])
    return Document(text=text, marks=marks, labels=[source.label(label, place) for label in labels], place=place)


def _record(document: Document, corpus: Corpus) -> Record:
    text, marks = as_text(document)
    if corpus.task.labels_texts:
        return {"text": text, "accept": list(document.labels), "answer": "accept"}
    spans = [{"start": start, "end": end, "label": label, "text": text[start:end]} for start, end, label, *_ in marks]
    return {"text": text, "spans": spans, "answer": "accept"}


PRODIGY = Format(
    "prodigy",
    lambda source: any(source.has_keys("text", *keys) for keys in [["spans"], ["accept"], ["answer", "_task_hash"]]),
    lambda source: source.documents(partial(_document, source)),
    as_json_lines(_record),
)
