"""The forms in which `predict` writes its results."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count, pairwise
from typing import Any

from tagwright.cli.terminal import coloured
from tagwright.core.examples import Roles
from tagwright.core.markup import Line, as_html, lines_of, page_opening
from tagwright.core.schemes import Scheme, spans_of
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.containers.columns import Table
from tagwright.io.formats.columns import ENTITY_KEY, conll_sentence, conllu_sentence, spaces_after
from tagwright.io.formats.format import json_line
from tagwright.io.formats.propbank import bracket_rows
from tagwright.io.shapes.word_columns import UPOS, is_conllu
from tagwright.io.unlabelled import Sentences, Unread
from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.results import Explanation
from tagwright.text.tokens import Tokens

_NO_TAG = "_"
# Batches are written on several threads, so a sentence gets its number only on the way out.
_UNNUMBERED = "# sent_id =\n"


class Predictor:
    """A model, and whether it is to explain itself."""

    def __init__(self, model: Any, explains: bool = False) -> None:
        if explains and not isinstance(model, Classifier):
            raise TagwrightError(f"--explain is for classifiers, and this model was trained on {model.task.data}")
        self.model, self.explains = model, explains
        self.empty_input = ("", "") if model.task is TaskName.PAIR else ""

    def results(self, inputs: Sequence[Any]) -> list[Any]:
        return list(map(self.model.explain, inputs)) if self.explains else self.model.predict_batch(inputs)

    def record(self, given: Any, result: Any) -> dict[str, Any]:
        if isinstance(result, Explanation):
            return self.model.record(given, result.prediction) | {"evidence": [e._asdict() for e in result.evidence]}  # type: ignore[no-any-return]
        return self.model.record(given, result)  # type: ignore[no-any-return]

    def lines(self, given: Any, result: Any) -> list[Line]:
        return lines_of([given] if isinstance(given, str) else given, result, self.model.labels)


class Writer:
    """Turns input into pieces of output. A subclass says how one result looks."""

    opening = ""
    is_styled = False  # Whether its output holds escape codes on purpose.
    takes_lone_words = False  # Whether input with one word a line is a column of words.

    def __init__(self, predictor: Predictor) -> None:
        self.predictor, self.model = predictor, predictor.model

    def one(self, given: Any, result: Any) -> str:
        raise NotImplementedError

    def texts(self, inputs: Sequence[Any]) -> str:
        return "".join(map(self.one, inputs, self.predictor.results(inputs)))

    def unread(self, record: Unread) -> str:
        """What stands in the place of a bad record."""
        return self.texts([self.predictor.empty_input])

    def tokenised(self, sentences: Sentences) -> Iterator[str]:
        """One record for each sentence, whose text is its words with spaces between."""
        results = chain.from_iterable(self.model.predict_tokenised(sentences.documents))
        for number, (words, result) in enumerate(zip(chain(*sentences.documents), results, strict=True)):
            bad = sentences.unread.get(number)
            yield self.unread(bad) if bad else self.one(" ".join(words), result)

    def in_order(self, piece: str) -> str:
        """Each piece passes through here in its turn."""
        return piece


class JsonLines(Writer):
    def one(self, given: Any, result: Any) -> str:
        return json_line(self.predictor.record(given, result))

    def unread(self, record: Unread) -> str:
        empty = self.predictor.empty_input
        fields = self.predictor.record(empty, self.predictor.results([empty])[0])
        return json_line(dict.fromkeys(fields) | {"text": record.text, "error": record.fault})


class Terminal(Writer):
    is_styled = True

    def one(self, given: Any, result: Any) -> str:
        return coloured(self.predictor.lines(given, result))


class Html(Writer):
    opening = page_opening("Tagwright", "p { margin: .2em 0 } section { margin: 1em 0 }")

    def one(self, given: Any, result: Any) -> str:
        return f"<section>{as_html(self.predictor.lines(given, result))}</section>\n"


class Conll(Writer):
    takes_lone_words = True
    new_document = "-DOCSTART-\tO\n\n"

    def __init__(self, predictor: Predictor) -> None:
        super().__init__(predictor)
        if self.model.task.labels_texts:
            raise TagwrightError("a classifier gives no tags to write in columns; use --to jsonl or csv")

    def texts(self, inputs: Sequence[Any]) -> str:
        tokens: Tokens = self.model.tokeniser(inputs)[0]
        words = tokens.words.strings()
        sentences = [words[start:end] for start, end in pairwise(tokens.sentences.tolist())]
        documents = [sentences[first:last] for first, last in pairwise(tokens.documents.tolist())]
        return "".join(self._documents(Sentences(documents), inputs))

    def tokenised(self, sentences: Sentences) -> Iterator[str]:
        if self.model.task is TaskName.SRL or not sentences.table or not self.keeps(sentences.table):
            return self._documents(sentences, [None] * len(sentences.documents))
        lines = self.kept_lines(sentences.table, list(chain.from_iterable(self._tags(sentences))))
        return iter(["\n".join(lines) + ("\n\n" if lines[-1].strip() else "\n")])

    def _tags(self, sentences: Sentences) -> Iterator[list[str]]:
        for number, tags in enumerate(chain.from_iterable(self.model.tag_documents(sentences.documents))):
            yield [_NO_TAG] * len(tags) if number in sentences.unread else tags

    def _documents(self, sentences: Sentences, texts: Sequence[str | None]) -> Iterator[str]:
        if self.model.task is TaskName.SRL:
            words = list(chain.from_iterable(sentences.documents))
            yield from map(_bracket_rows, words, self.model.tag(words))
            return
        tags = self._tags(sentences)
        for document, text in zip(sentences.documents, texts, strict=True):
            yield self.new_document + self.document(document, [next(tags) for _ in document], text)

    def keeps(self, table: Table) -> bool:
        return True

    def kept_lines(self, table: Table, tags: list[str]) -> list[str]:
        return list(table.with_column(tags))

    def document(self, sentences: list[list[str]], tags: list[list[str]], text: str | None) -> str:
        return "".join(map(conll_sentence, sentences, tags))


class Conllu(Conll):
    """CoNLL-U keeps its ten columns, and all its lines."""

    new_document = "# newdoc\n"

    def __init__(self, predictor: Predictor) -> None:
        super().__init__(predictor)
        if self.model.task is TaskName.SRL:
            raise TagwrightError("CoNLL-U has no columns for roles; use --to conll")
        self._numbers = count(1)

    def keeps(self, table: Table) -> bool:
        return is_conllu(table)

    def kept_lines(self, table: Table, tags: list[str]) -> list[str]:
        lines = list(table.lines)
        for (line, fields), tag in zip(table.rows.items(), tags, strict=True):
            if self.model.scheme is Scheme.PLAIN:
                lines[line] = "\t".join([*fields[:UPOS], tag, *fields[UPOS + 1 :]])
            else:
                others = [item for item in fields[-1].split("|") if item != "_" and not item.startswith(ENTITY_KEY)]
                lines[line] = "\t".join([*fields[:-1], "|".join([*others, ENTITY_KEY + tag])])
        for sentence in table.sentences():
            _add_missing_id(lines, sentence[0], sentence[-1])
        return lines

    def document(self, sentences: list[list[str]], tags: list[list[str]], text: str | None) -> str:
        parts = zip(sentences, tags, spaces_after(sentences, text), strict=True)
        return "".join(_UNNUMBERED + conllu_sentence(w, t, self.model.scheme, spaces) for w, t, spaces in parts)

    def in_order(self, piece: str) -> str:
        return re.sub(f"(?m)^{_UNNUMBERED}", lambda _: f"# sent_id = {next(self._numbers)}\n", piece)


def _add_missing_id(lines: list[str], first_word: int, last_word: int) -> None:
    """A sentence without a `sent_id` gets one, and its `text` if that is missing too."""
    top = first_word
    while top and lines[top - 1].strip():
        top -= 1
    comments = [line for line in lines[top:first_word] if line.startswith("#")]
    keys = {comment.lstrip("# ").partition("=")[0].strip() for comment in comments}
    if "sent_id" in keys:
        return
    text, spelled = "", 0  # A row such as 2-3 spells the words after it.
    for fields in (line.split("\t") for line in lines[top + len(comments) : last_word + 1]):
        last = fields[0].rpartition("-")[2]
        if last.isdecimal() and int(last) > spelled and fields[1:]:
            text, spelled = text + fields[1] + ("" if "SpaceAfter=No" in fields[-1] else " "), int(last)
    text_comment = "" if "text" in keys else f"# text = {text.rstrip()}\n"
    lines[top + len(comments)] = _UNNUMBERED + text_comment + lines[top + len(comments)]


def _bracket_rows(words: list[str], frames: dict[int, list[str]]) -> str:
    return bracket_rows(words, [Roles(predicate, spans_of(tags)) for predicate, tags in frames.items()])


WRITERS: dict[str, type[Writer]] = {
    "jsonl": JsonLines,
    "terminal": Terminal,
    "html": Html,
    "conll": Conll,
    "conllu": Conllu,
}
