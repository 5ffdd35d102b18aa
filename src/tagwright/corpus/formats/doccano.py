"""doccano's JSON Lines, of every version: spans as lists or objects, or classes."""

from functools import partial

from tagwright.corpus.examples import Corpus, Document
from tagwright.corpus.formats.format import Format, Input, Record, as_json_lines, string
from tagwright.corpus.offsets import as_text

_KEYS = ("label", "labels", "entities", "annotations", "cats")


def _entries(record: Record) -> list[Record]:
    return [entry for key in _KEYS if isinstance(record.get(key), list) for entry in record[key]]


def _fits(source: Input) -> bool:
    """Lists of classes alone are read like any other row."""
    records = [record for record in source.sample() if isinstance(record, dict) and {"text", "data"} & record.keys()]
    entries = [entry for record in records for entry in _entries(record)]
    is_unlabelled = not entries and any(record.get(key) == [] for record in records for key in _KEYS)
    return is_unlabelled or any(isinstance(entry, list | dict) for entry in entries)


def _document(source: Input, record: Record, place: str) -> Document:
    marks, labels = [], []
    for entry in _entries(record):
        if isinstance(entry, list):
            start, end, label = entry
            marks.append(source.mark(start, end, label, place))
        elif isinstance(entry, dict) and {"start_offset", "start"} & entry.keys():
            start, end = (entry[f"{edge}_offset" if "start_offset" in entry else edge] for edge in ("start", "end"))
            marks.append(source.mark(start, end, entry["label"], place, quote=entry.get("text")))
        else:
            labels.append(source.label(entry["label"] if isinstance(entry, dict) else entry, place))
    text = string(record["data" if "text" not in record and "data" in record else "text"])
    return Document(text=text, marks=marks, labels=list(dict.fromkeys(labels)), place=place)


def _record(document: Document, corpus: Corpus) -> Record:
    text, marks = as_text(document)
    return {"text": text, "label": list(document.labels) if corpus.task.labels_texts else [mark[:3] for mark in marks]}


DOCCANO = Format("doccano", _fits, lambda source: source.documents(partial(_document, source)), as_json_lines(_record))
