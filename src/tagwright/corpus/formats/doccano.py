"""doccano's JSON Lines, of every version: spans as lists or objects, or classes."""

from functools import partial

from tagwright.corpus.examples import Corpus, Document
from tagwright.corpus.formats.format import Format, Input, Record, as_json_lines, string
from tagwright.corpus.mending import in_utf16
from tagwright.corpus.offsets import as_text

_KEYS = ("label", "labels", "entities", "annotations", "cats")
_LABEL_KEYS = ("label", "type", "entity", "entity_group")


def _entries(record: Record) -> list[Record]:
    return [entry for key in _KEYS if isinstance(record.get(key), list) for entry in record[key]]


def _text_key(source: Input, record: Record) -> str:
    asked = [name for name in map(str, source.reading.text_columns) if name in record]
    return asked[0] if asked else "data" if "text" not in record and "data" in record else "text"


def _fits(source: Input) -> bool:
    """Lists of classes alone are read like any other row."""
    if not set(source.reading.label_columns) <= set(_KEYS):
        return False
    records = [record for record in source.sample() if isinstance(record, dict) and _text_key(source, record) in record]
    entries = [entry for record in records for entry in _entries(record)]
    is_unlabelled = not entries and any(record.get(key) == [] for record in records for key in _KEYS)
    return is_unlabelled or any(isinstance(entry, list | dict) for entry in entries)


def _document(source: Input, record: Record, place: str) -> Document:
    text, marks = string(record[_text_key(source, record)]), []
    has_class = isinstance(record.get("label"), str | int) and str(record["label"]).strip()
    labels = [source.label(record["label"], place)] if has_class else []
    for entry in _entries(record):
        if isinstance(entry, list):
            start, end, label, *more = entry
            quote = more[0] if more and isinstance(more[0], str) else None
            marks.append(source.mark(start, end, label, place, quote=quote))
        elif isinstance(entry, dict) and {"start_offset", "start"} & entry.keys():
            start, end = (entry[f"{edge}_offset" if "start_offset" in entry else edge] for edge in ("start", "end"))
            label = entry[next((key for key in _LABEL_KEYS if key in entry), "label")]
            marks.append(source.mark(start, end, label, place, quote=entry.get("text")))
        else:
            labels.append(source.label(entry["label"] if isinstance(entry, dict) else entry, place))
    return Document(text=text, marks=marks, labels=list(dict.fromkeys(labels)), place=place)


def _record(document: Document, corpus: Corpus) -> Record:
    """doccano counts UTF-16 units. Where those differ, a span also gets its quote, which doccano ignores."""
    text, marks = as_text(document)
    if corpus.task.labels_texts:
        return {"text": text, "label": list(document.labels)}
    spans = [
        mark[:3] if mark == moved else (*moved[:3], text[mark.start : mark.end])
        for mark, moved in zip(marks, in_utf16(marks, text), strict=True)
    ]
    return {"text": text, "label": spans}


DOCCANO = Format("doccano", _fits, lambda source: source.documents(partial(_document, source)), as_json_lines(_record))
