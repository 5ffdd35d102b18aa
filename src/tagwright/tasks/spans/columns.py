"""A tagger's results as CoNLL and CoNLL-U. A file that came in such columns keeps all its lines."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice

from tagwright.core.schemes import Scheme
from tagwright.io.containers.columns import Table
from tagwright.io.formats.columns import (
    CONLL_NEW_DOCUMENT,
    CONLLU_NEW_DOCUMENT,
    ENTITY_KEY,
    conll_sentence,
    conllu_sentence,
    spaces_after,
)
from tagwright.io.shapes.word_columns import UPOS, is_conllu
from tagwright.io.unlabelled import Sentences
from tagwright.tasks.columns import Columns
from tagwright.tasks.spans.model import Tagger

_NO_TAG = "_"
# Batches are written on several threads, so a sentence gets its number only on the way out.
_UNNUMBERED = "# sent_id =\n"


class ConllColumns(Columns):
    new_document = CONLL_NEW_DOCUMENT

    def __init__(self, model: Tagger) -> None:
        self.model = model

    def write(self, sentences: Sentences, texts: Sequence[str | None]) -> Iterator[str]:
        tags = self._tags(sentences)
        if sentences.table and self._keeps(sentences.table):
            lines = self._kept_lines(sentences.table, list(chain.from_iterable(tags)))
            ending = "\n\n" if lines[-1].strip() else "\n"
            yield "\n".join(lines) + ending
            return
        for document, text in zip(sentences.documents, texts, strict=True):
            yield self.new_document + self._document(document, list(islice(tags, len(document))), text)

    def _tags(self, sentences: Sentences) -> Iterator[list[str]]:
        for number, tags in enumerate(chain.from_iterable(self.model.tag_documents(sentences.documents))):
            yield [_NO_TAG] * len(tags) if number in sentences.unread else tags

    def _keeps(self, table: Table) -> bool:
        return True

    def _kept_lines(self, table: Table, tags: list[str]) -> list[str]:
        return list(table.with_column(tags))

    def _document(self, sentences: list[list[str]], tags: list[list[str]], text: str | None) -> str:
        return "".join(map(conll_sentence, sentences, tags))


class ConlluColumns(ConllColumns):
    """A plain tag is the UPOS, and a span's tag goes in the last of the ten columns."""

    new_document = CONLLU_NEW_DOCUMENT

    def __init__(self, model: Tagger) -> None:
        super().__init__(model)
        self._numbers = count(1)

    def in_order(self, fragment: str) -> str:
        return re.sub(f"(?m)^{_UNNUMBERED}", lambda _: f"# sent_id = {next(self._numbers)}\n", fragment)

    def _keeps(self, table: Table) -> bool:
        return is_conllu(table)

    def _kept_lines(self, table: Table, tags: list[str]) -> list[str]:
        lines = list(table.lines)
        for (line, fields), tag in zip(table.rows.items(), tags, strict=True):
            lines[line] = "\t".join(self._with_tag(fields, tag))
        for sentence in table.sentences():
            _add_missing_id(lines, sentence[0], sentence[-1])
        return lines

    def _with_tag(self, fields: Sequence[str], tag: str) -> list[str]:
        if self.model.scheme is Scheme.PLAIN:
            return [*fields[:UPOS], tag, *fields[UPOS + 1 :]]
        others = [item for item in fields[-1].split("|") if item != "_" and not item.startswith(ENTITY_KEY)]
        return [*fields[:-1], "|".join([*others, ENTITY_KEY + tag])]

    def _document(self, sentences: list[list[str]], tags: list[list[str]], text: str | None) -> str:
        return "".join(
            _UNNUMBERED + conllu_sentence(words, its_tags, self.model.scheme, spaces)
            for words, its_tags, spaces in zip(sentences, tags, spaces_after(sentences, text), strict=True)
        )


def _add_missing_id(lines: list[str], first_word: int, last_word: int) -> None:
    """A sentence without a `sent_id` gets one, and its `text` if that is missing too."""
    top = first_word
    while top and lines[top - 1].strip():
        top -= 1
    comments = [line for line in lines[top:first_word] if line.startswith("#")]
    keys = {comment.lstrip("# ").partition("=")[0].strip() for comment in comments}
    if "sent_id" in keys:
        return
    first_row = top + len(comments)
    text_comment = "" if "text" in keys else f"# text = {_text_of(lines[first_row : last_word + 1])}\n"
    lines[first_row] = _UNNUMBERED + text_comment + lines[first_row]


def _text_of(rows: list[str]) -> str:
    """A row such as 2-3 spells the words 2 and 3, whose own rows follow it."""
    text, words_spelled = "", 0
    for row in rows:
        fields = row.split("\t")
        last_word = fields[0].rpartition("-")[2]
        if len(fields) > 1 and last_word.isdecimal() and int(last_word) > words_spelled:
            space = "" if "SpaceAfter=No" in fields[-1] else " "
            text += fields[1] + space
            words_spelled = int(last_word)
    return text.rstrip()
