"""doccano's JSON Lines. Those of every version are read like any other records."""

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.io.containers.records import json_rows
from tagwright.io.formats.format import Format, Record, as_json_lines
from tagwright.io.mending import in_utf16
from tagwright.io.offsets import as_text


def _record(document: TaggedDocument, corpus: Corpus) -> Record:
    """doccano counts UTF-16 units. Where those differ, a span also gets its quote, which doccano ignores."""
    text, marks = as_text(document)
    if corpus.task.labels_texts:
        return {"text": text, "label": list(document.labels)}
    spans = [
        mark[:3] if mark == moved else (*moved[:3], text[mark.start : mark.end])
        for mark, moved in zip(marks, in_utf16(marks, text), strict=True)
    ]
    return {"text": text, "label": spans}


DOCCANO = Format("doccano", json_rows, write=as_json_lines(_record))
