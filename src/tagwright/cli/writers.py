"""The forms in which `predict` writes its results."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

from tagwright.chain.schemes import Scheme, chunks_of
from tagwright.cli.terminal import coloured
from tagwright.corpus.formats.columns import ENTITY_KEY, conllu_row
from tagwright.corpus.formats.format import json_line
from tagwright.corpus.formats.propbank import bracket_rows
from tagwright.corpus.formats.table import Table
from tagwright.corpus.formats.table_roles import UPOS, is_conllu
from tagwright.corpus.reading import Task
from tagwright.errors import TagwrightError
from tagwright.runtime.classifier import Classifier
from tagwright.runtime.markup import Line, as_html, lines_of, page_opening
from tagwright.runtime.results import Explanation
from tagwright.text.tokens import Tokens

Documents = list[list[list[str]]]


class Predictor:
    """A model, and whether it is to explain itself."""

    def __init__(self, model: Any, explains: bool = False) -> None:
        if explains and not isinstance(model, Classifier):
            raise TagwrightError(f"--explain is for classifiers, and this model was trained on {model.task.data}")
        self.model, self.explains = model, explains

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
    words_alone_are_columns = False

    def __init__(self, predictor: Predictor) -> None:
        self.predictor, self.model = predictor, predictor.model

    def one(self, given: Any, result: Any) -> str:
        raise NotImplementedError

    def texts(self, inputs: Sequence[Any]) -> str:
        return "".join(map(self.one, inputs, self.predictor.results(inputs)))

    def tokenised(self, documents: Documents, table: Table | None) -> str:
        """One record for each sentence, whose text is its words with spaces between."""
        results = chain.from_iterable(self.model.predict_tokenised(documents))
        return "".join(map(self.one, map(" ".join, chain.from_iterable(documents)), results))


class JsonLines(Writer):
    def one(self, given: Any, result: Any) -> str:
        return json_line(self.predictor.record(given, result))


class Terminal(Writer):
    is_styled = True

    def one(self, given: Any, result: Any) -> str:
        return coloured(self.predictor.lines(given, result))


class Html(Writer):
    opening = page_opening("Tagwright", "p { margin: .2em 0 } section { margin: 1em 0 }")

    def one(self, given: Any, result: Any) -> str:
        return f"<section>{as_html(self.predictor.lines(given, result))}</section>\n"


class Conll(Writer):
    words_alone_are_columns = True
    new_document = "-DOCSTART-\tO\n\n"

    def __init__(self, predictor: Predictor) -> None:
        super().__init__(predictor)
        if self.model.task.labels_texts:
            raise TagwrightError("a classifier gives no tags to write in columns; use --to jsonl or csv")

    def texts(self, inputs: Sequence[Any]) -> str:
        tokens: Tokens = self.model.tokeniser(inputs)[0]
        words = tokens.words.strings()
        sentences = [words[start:end] for start, end in pairwise(tokens.sentences.tolist())]
        return self.tokenised([sentences[first:last] for first, last in pairwise(tokens.documents.tolist())], None)

    def tokenised(self, documents: Documents, table: Table | None) -> str:
        if self.model.task is Task.SRL:
            sentences = list(chain.from_iterable(documents))
            return "".join(map(_bracket_rows, sentences, self.model.tag(sentences)))
        tagged = self.model.tag_documents(documents)
        if table and (lines := self.kept_lines(table, list(chain.from_iterable(chain.from_iterable(tagged))))):
            return "\n".join(lines) + ("\n\n" if lines[-1].strip() else "\n")
        return "".join(
            self.new_document + "".join(map(self.sentence, document, tags))
            for document, tags in zip(documents, tagged, strict=True)
        )

    def kept_lines(self, table: Table, tags: list[str]) -> list[str]:
        return list(table.with_column(tags))

    def sentence(self, words: list[str], tags: list[str]) -> str:
        return "".join(f"{word}\t{tag}\n" for word, tag in zip(words, tags, strict=True)) + "\n"


class Conllu(Conll):
    """CoNLL-U keeps its ten columns, and all its lines."""

    new_document = "# newdoc\n"

    def tokenised(self, documents: Documents, table: Table | None) -> str:
        if self.model.task is Task.SRL:
            raise TagwrightError("CoNLL-U has no columns for roles; use --to conll")
        return super().tokenised(documents, table if table and is_conllu(table) else None)

    def kept_lines(self, table: Table, tags: list[str]) -> list[str]:
        lines = list(table.lines)
        for (line, fields), tag in zip(table.rows.items(), tags, strict=True):
            if self.model.scheme is Scheme.PLAIN:
                lines[line] = "\t".join([*fields[:UPOS], tag, *fields[UPOS + 1 :]])
            else:
                others = [item for item in fields[-1].split("|") if item != "_" and not item.startswith(ENTITY_KEY)]
                lines[line] = "\t".join([*fields[:-1], "|".join([*others, ENTITY_KEY + tag])])
        return lines

    def sentence(self, words: list[str], tags: list[str]) -> str:
        return "".join(conllu_row(at + 1, words[at], tag, self.model.scheme) for at, tag in enumerate(tags)) + "\n"


def _bracket_rows(words: list[str], frames: dict[int, list[str]]) -> str:
    return bracket_rows(words, [(predicate, chunks_of(tags)) for predicate, tags in frames.items()])


WRITERS: dict[str, type[Writer]] = {
    "jsonl": JsonLines,
    "terminal": Terminal,
    "html": Html,
    "conll": Conll,
    "conllu": Conllu,
}
