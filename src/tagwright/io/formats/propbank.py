"""Semantic roles in columns, one of brackets for each predicate, as in CoNLL-2005 and CoNLL-2012."""

import re
from collections.abc import Iterator, Sequence

from tagwright.core.corpus import Corpus
from tagwright.core.examples import PREDICATE, GoldFrame, RoleSentence
from tagwright.core.spans import Span
from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import column_count
from tagwright.io.formats.format import Format, as_text_file
from tagwright.io.inputs import Certainty, Input

_BRACKETS = re.compile(r"((?:\([^\s()*]+)*)\*(\)*)")
_OPENS = frozenset([f"({PREDICATE}*", f"({PREDICATE}*)"])
_NO_LEMMA = "-"
_WORD_AFTER_IDS = 3  # A file's name, a sentence's number and a word's.


def has_roles(lines: Sequence[str]) -> bool:
    """Whether some row has a predicate, and ends in brackets and perhaps a column of coreference."""
    rows = (line.split() for line in lines if f"({PREDICATE}*" in line)
    return any(not _OPENS.isdisjoint(row[1:]) and any(map(_BRACKETS.fullmatch, row[-2:])) for row in rows)


def sentence_rows(lines: Sequence[str]) -> Iterator[dict[int, list[str]]]:
    """Each sentence's rows of fields, by the index of their lines."""
    rows: dict[int, list[str]] = {}
    for index, line in enumerate(lines):
        if line.startswith(("#begin", "#end")):
            continue
        if line.strip():
            rows[index] = _fields(line.strip())
        elif rows:
            yield rows
            rows = {}
    if rows:
        yield rows


def _fields(line: str) -> list[str]:
    return list(map(str.strip, line.split("\t"))) if "\t" in line else line.split()


def word_column(first_row: Sequence[str], asked: int | None) -> int:
    if asked:
        return asked - 1
    has_ids = len(first_row) > _WORD_AFTER_IDS and first_row[1].isdigit() and first_row[2].isdigit()
    return _WORD_AFTER_IDS if has_ids else 0


def _read(source: Input) -> Corpus[RoleSentence]:
    source.used.add("token_column")
    sentences = [_sentence(rows, source) for rows in sentence_rows(list(source.lines()))]
    if not any(sentence.frames for sentence in sentences):
        raise TagwrightError("holds no semantic roles, which are columns of (ARG0*, *) and (V*)", source.path)
    return Corpus(sentences)


def _sentence(rows: dict[int, list[str]], source: Input) -> RoleSentence:
    lines = list(rows)
    width = len(rows[lines[0]])
    words_at = word_column(rows[lines[0]], source.reading.token_column)
    for line, fields in rows.items():
        if len(fields) != width or not 0 <= words_at < width:
            message = f"{column_count(fields)} where this sentence needs {max(width, words_at + 1)}"
            raise TagwrightError(f"{message}; add what is missing", source.path, line + 1)
    words, *rest = list(zip(*rows.values(), strict=True))[words_at:]
    first_roles = next((at for at, column in enumerate(rest) if not _OPENS.isdisjoint(column)), len(rest))
    lemmas = [column for column in rest[:first_roles] if _NO_LEMMA in column and set(column) != {_NO_LEMMA}]
    frames = []
    for column in rest[first_roles:]:
        if column is rest[-1] and "*" not in "".join(column):  # Coreference.
            continue
        spans = _role_spans(column, lines, source)
        predicate = [word for span in spans if span.label == PREDICATE for word in range(span.start, span.end)]
        if not predicate:
            source.notes.add("columns of roles without a predicate, left out", f"{source.path}:{lines[0] + 1}")
            continue
        with_lemma = [word for word in predicate if lemmas and lemmas[-1][word] != _NO_LEMMA]
        frames.append(GoldFrame((with_lemma or predicate)[0], spans))
    return RoleSentence(words, frames, lines, str(source.path))


def _role_spans(column: Sequence[str], lines: Sequence[int], source: Input) -> list[Span]:
    """Of roles inside one another, the outermost."""

    def unbalanced(word: int) -> TagwrightError:
        message = f"the role {column[word]!r} is not like (ARG0*, * or *), or its brackets do not balance"
        return TagwrightError(message, source.path, lines[word] + 1)

    spans = []
    depth = 0
    start, label = 0, ""  # Of the open span.
    for word, field in enumerate(column):
        match = _BRACKETS.fullmatch(field)
        if not match:
            raise unbalanced(word)
        opening, closing = match.groups()
        if opening and not depth:
            start, label = word, opening.split("(")[1]
        depth += opening.count("(") - len(closing)
        if depth < 0:
            raise unbalanced(word)
        if closing and not depth:
            spans.append(Span(start, word + 1, label))
    if depth:
        raise unbalanced(len(column) - 1)
    return spans


def bracket_rows(words: Sequence[str], frames: Sequence[GoldFrame]) -> str:
    """A sentence's words, the predicates among them, and a column for each."""
    predicates = {predicate for predicate, _ in frames}
    columns = [words, [word if at in predicates else _NO_LEMMA for at, word in enumerate(words)]]
    for _, spans in frames:
        column = ["*"] * len(words)
        for start, end, label, *_ in spans:
            column[start] = f"({label}*"
            column[end - 1] += ")"
        columns.append(column)
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)) + "\n"


def _parts(corpus: Corpus[RoleSentence]) -> Iterator[str]:
    return (bracket_rows(sentence.words, sentence.frames) for sentence in corpus.examples)


def _certainty(source: Input) -> Certainty:
    is_json = source.suffix in (".json", ".jsonl")
    is_wanted = source.is_labelled and source.reading.asks_for(RoleSentence) and not is_json
    return Certainty.DECLARED if is_wanted or has_roles(source.head) else Certainty.NONE


PROPBANK = Format("propbank", _read, _certainty, writers={RoleSentence: as_text_file(_parts)})
