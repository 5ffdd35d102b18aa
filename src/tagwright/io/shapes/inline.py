"""Spans inside the text: `[Lima](LOC)`, `<ENAMEX TYPE="LOC">Lima</ENAMEX>` and `<LOC>Lima</LOC>`."""

import html
import io
import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.core.spans import Span
from tagwright.errors import TagwrightError
from tagwright.io.containers.rows import Rows
from tagwright.io.inputs import Input, expecting_fields
from tagwright.io.mending import span_corpus
from tagwright.io.shapes.claim import Claim
from tagwright.io.shapes.texts import text_columns, text_in
from tagwright.io.shares import share_true

# A label is no address, so a link in Markdown is no span. Rasa may add a synonym, or write the label in JSON.
_BRACKETS = re.compile(
    r"\[(?P<quote>[^][\n]++)\]"
    r"(?:\((?P<label>[^\W\d][\w-]*+(?:\.\w++)?+(?: [\w-]++)*+)(?::(?!//)[^()\n]*+)?\)"
    r"""|\[?\{[^{}\n]*?"entity"\s*:\s*"(?P<entity>[^"\n]++)"[^{}\n]*+\}(?:[^]\[\n]*\}\]|\])?)"""
)
_TAG = re.compile(r"<(?P<slash>/?)(?P<name>[^\W\d][\w.:-]*+)(?P<attributes>[^<>\n]*+)>|<[?!][^<>\n]*+>")
_LABEL_ATTRIBUTE = re.compile(r"""\b(?:type|label|category|class)\s*=\s*["']?((?<=["'])[^"']+|[\w-]+)""", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_FILE_NAME = re.compile(r".*\.(md|html?|png|jpe?g|gif|svg|pdf|txt|py|com|org)")
# Elements of HTML and of documents, which are no spans.
_LAYOUT = re.compile(
    "[abiups]|em|strong|br|hr|div|span|li|[uo]l|t[dhr]|table|code|pre|su[bp]|font|img|h[1-6]|html|head|body|title"
    "|blockquote|script|style|center|small|big|quote|docs?|document|text|sent(ence)?|paragraph|corpus|root"
    "|[ABIUPS]|BR|BODY|DOCS?|TEXT"
)


def _bracket_spans(text: str) -> list[re.Match[str]]:
    return [match for match in _BRACKETS.finditer(text) if not _FILE_NAME.fullmatch(match["label"] or "")]


def _element_label(tag: re.Match[str]) -> str | None:
    """That of the span that a tag opens, unless it is only layout."""
    if not tag["name"] or tag["slash"] or tag["attributes"].endswith("/") or _LAYOUT.fullmatch(tag["name"]):
        return None
    attribute = _LABEL_ATTRIBUTE.search(tag["attributes"])
    return attribute[1] if attribute else tag["name"]


def _has_elements(text: str) -> bool:
    return any(_element_label(tag) and f"</{tag['name']}>" in text for tag in _TAG.finditer(text[:10_000]))


def has_spans(texts: Sequence[str]) -> bool:
    """Whether enough of these texts have spans that it is no accident."""
    return share_true(_bracket_spans(text) or _has_elements(text) for text in texts) >= 0.1


def claim(rows: Rows) -> Claim | None:
    """Beside a column of classes, what looks like spans is just part of the texts, unless spans are asked for."""
    if (rows.asked_answers() or rows.classes()) and not rows.source.reading.asks_for_tags:
        return None
    texts = {name: [value for value in rows.values(name) if isinstance(value, str)] for name in rows.columns}
    columns = [name for name in rows.columns if has_spans(texts[name])]
    return Claim([], partial(_read, rows, columns)) if columns else None


def _read(rows: Rows, columns: list[str]) -> Corpus[TaggedDocument]:
    (column,) = text_columns(rows, False, set(rows.columns) - set(columns))
    rows.source.choices.append(f"spans inside the texts of column {column}")
    texts = []
    for place, cells, _ in rows.filled_rows():
        with expecting_fields(place):
            texts.append((place, text_in(cells, column, False)))
    return inline_corpus(texts, rows.source)


def inline_corpus(texts: Iterable[tuple[str, str]], source: Input) -> Corpus[TaggedDocument]:
    """From texts with their places. All are read in the form that more of them have."""
    texts = list(texts)
    with_elements = sum(_has_elements(text) for _, text in texts)
    with_brackets = sum(bool(_bracket_spans(text)) for _, text in texts)
    documents = []
    for place, given in texts:
        text, spans = _without_elements(given, place) if with_elements > with_brackets else without_brackets(given)
        if text.strip():
            documents.append(TaggedDocument(text=text, spans=spans, place=place))
        else:
            source.notes.add("rows without a text, left out", place)
    return span_corpus(documents, source)


def without_brackets(given: str) -> tuple[str, list[Span]]:
    text = io.StringIO()
    spans = []
    copied_to = 0
    for match in _bracket_spans(given):
        text.write(given[copied_to : match.start()])
        start = text.tell()
        text.write(match["quote"])
        spans.append(Span(start, text.tell(), match["label"] or match["entity"]))
        copied_to = match.end()
    return text.getvalue() + given[copied_to:], spans


class _Opened(NamedTuple):
    element: str
    label: str
    start: int


def _without_elements(given: str, place: str) -> tuple[str, list[Span]]:
    text = io.StringIO()
    spans = []
    opened: list[_Opened] = []
    copied_to = 0
    for tag in _TAG.finditer(given):
        text.write(_unescaped(given[copied_to : tag.start()]))
        copied_to = tag.end()
        if label := _element_label(tag):
            opened.append(_Opened(tag["name"], label, text.tell()))
        elif tag["slash"] and not _LAYOUT.fullmatch(tag["name"]):
            if not opened or opened[-1].element.lower() != tag["name"].lower():
                raise _unbalanced(tag[0], place)
            closed = opened.pop()
            spans.append(Span(closed.start, text.tell(), closed.label))
    if opened:
        raise _unbalanced(f"<{opened[-1].element}>", place)
    return text.getvalue() + _unescaped(given[copied_to:]), spans


def _unescaped(text: str) -> str:
    """Without its semicolon, as in `R&copy`, an entity is none."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _unbalanced(tag: str, place: str) -> TagwrightError:
    remedy = "give each text a line of its own, with no other tags than those of its spans"
    return TagwrightError(f"in this inline XML, {tag:.40} has no partner on its line; {remedy}", place)
