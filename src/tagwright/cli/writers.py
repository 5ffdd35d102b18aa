"""Tagging files, and the forms in which `predict` writes its results."""

import html
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

from tagwright.chain.schemes import Chunk, tags_of
from tagwright.cli.terminal import coloured
from tagwright.corpus.columns import Reading
from tagwright.corpus.files import Source, check_exists, line_blocks
from tagwright.corpus.roles import is_column_file, token_column
from tagwright.corpus.table import Table, parse_table
from tagwright.runtime.batching import map_in_order
from tagwright.runtime.results import Span, record_of
from tagwright.runtime.tagger import Tagger


class Writer:
    """Turns input into pieces of output. A subclass says how one result looks."""

    opening = closing = ""
    is_styled = False  # Whether its output holds escape codes on purpose.
    words_alone_are_columns = False

    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger

    def record(self, text: str, spans: list[Span]) -> str:
        raise NotImplementedError

    def framed(self, parts: Iterable[str]) -> Iterator[str]:
        return chain([self.opening], parts, [self.closing])

    def texts(self, texts: Sequence[str]) -> str:
        return "".join(map(self.record, texts, self.tagger.predict_batch(texts)))

    def table(self, table: Table, documents: list[list[list[str]]]) -> str:
        """One record for each sentence, whose text is its words with spaces between."""
        results = chain.from_iterable(self.tagger.predict_tokenised(documents))
        return "".join(map(self.record, map(" ".join, chain.from_iterable(documents)), results))

    def files(self, paths: Sequence[Source], reading: Reading, is_columns: bool | None) -> Iterator[str]:
        for path in paths:  # A mistyped name should not wait for the files before it.
            check_exists(path)
        return self.framed(chain.from_iterable(self._file(path, reading, is_columns) for path in paths))

    def _file(self, path: Source, reading: Reading, is_columns: bool | None) -> Iterator[str]:
        blocks = line_blocks(path, reading.encoding)
        first = next(blocks, [])
        if is_columns is None:
            is_columns = bool(reading.token_column) or is_column_file(
                path, first, words_alone=self.words_alone_are_columns
            )
        threads = self.tagger.threads
        if not is_columns and Path(path).is_file():
            yield from map_in_order(self.texts, chain([first], blocks), threads)
        elif not is_columns:  # Reading ahead in a pipe would keep its writer waiting for answers.
            for block in filter(None, chain([first], blocks)):
                share = -(-len(block) // threads)
                yield from map_in_order(
                    self.texts, (block[at : at + share] for at in range(0, len(block), share)), threads
                )
        elif first:
            table = parse_table(chain(first, *blocks), path)
            sentences = iter(table.column(token_column(table, reading.token_column)))
            yield self.table(table, [[next(sentences) for _ in document] for document in table.documents])


class JsonLines(Writer):
    _encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode

    def record(self, text: str, spans: list[Span]) -> str:
        line = self._encode(record_of(text, spans))
        if not line.isascii():  # Legal in JSON, but many readers take these for the end of a line.
            line = line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")
        return line + "\n"


class Terminal(Writer):
    is_styled = True

    def record(self, text: str, spans: list[Span]) -> str:
        return coloured(text, spans, self.tagger.labels) + "\n"


class Conll(Writer):
    words_alone_are_columns = True

    def record(self, text: str, spans: list[Span]) -> str:
        tokens, _ = self.tagger.tokeniser([text])
        words, starts = tokens.words.strings(), tokens.words.starts
        firsts, lasts = (starts.searchsorted([span[edge] for span in spans]).tolist() for edge in (0, 1))
        tags = tags_of(map(Chunk, firsts, lasts, (span.label for span in spans)), len(words), self.tagger.scheme)
        rows = [f"{word}\t{tag}\n" for word, tag in zip(words, tags, strict=True)]
        sentences = ("".join(rows[start:end]) + "\n" for start, end in pairwise(tokens.sentences.tolist()))
        return "-DOCSTART-\tO\n\n" + "".join(sentences)

    def table(self, table: Table, documents: list[list[list[str]]]) -> str:
        tags = chain.from_iterable(chain.from_iterable(self.tagger.tag_documents(documents)))
        lines = list(table.with_column(tags))
        return "\n".join(lines) + ("\n\n" if lines[-1].strip() else "\n")


class Html(Writer):
    opening = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Tagwright</title>
<style>
body { font: 17px/2 system-ui, sans-serif; max-width: 46em; margin: 2em auto; padding: 0 1em }
p { white-space: pre-wrap; overflow-wrap: anywhere }
mark { background: hsl(var(--hue) 80% 87%); border-radius: .3em; padding: .15em .3em }
mark::after { content: attr(data-note); font-size: .7em; font-weight: 600; margin-left: .5em; white-space: nowrap }
</style>
"""

    def record(self, text: str, spans: list[Span]) -> str:
        parts, at = [], 0
        for span in spans:
            hue, note = (200 + 137 * self.tagger.labels.index(span.label)) % 360, f"{span.label} {span.score:.2f}"
            mark = f'<mark style="--hue:{hue}" data-note="{html.escape(note)}">{html.escape(span.text)}</mark>'
            parts += [html.escape(text[at : span.start]), mark]
            at = span.end
        return "".join(['<p dir="auto">', *parts, html.escape(text[at:]), "</p>\n"])


WRITERS: dict[str, type[Writer]] = {"jsonl": JsonLines, "terminal": Terminal, "conll": Conll, "html": Html}
