"""doccano's JSON Lines. Those of every version are read like any other records."""

from collections.abc import Sequence

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText, TaggedDocument
from tagwright.io.containers.records import json_rows
from tagwright.io.counting import in_utf16
from tagwright.io.formats.format import Format, Record, as_json_lines
from tagwright.io.offsets import as_text


def _span_record(document: TaggedDocument, _: Corpus[TaggedDocument]) -> Record:
    """doccano counts UTF-16 units. Where those differ, a span also gets its quote, which doccano ignores."""
    text, spans = as_text(document)
    entries = [
        span.identity if span == moved else (*moved.identity, text[span.start : span.end])
        for span, moved in zip(spans, in_utf16(spans, text), strict=True)
    ]
    return {"text": text, "label": entries} | _scores_field([span.score for span in spans if span.is_scored])


def _class_record(example: LabelledText, _: Corpus[LabelledText]) -> Record:
    return {"text": example.text, "label": list(example.labels)} | _scores_field(example.scores)


def _scores_field(scores: Sequence[float]) -> Record:
    """doccano has no place for a model's scores, but shows other fields beside the text."""
    return {"meta": {"scores": list(scores)}} if scores else {}


DOCCANO = Format(
    "doccano",
    json_rows,
    writers={TaggedDocument: as_json_lines(_span_record), LabelledText: as_json_lines(_class_record)},
)
