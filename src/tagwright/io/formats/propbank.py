"""Semantic roles in columns, one of brackets for each predicate, as in CoNLL-2005 and CoNLL-2012."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from tagwright.core.corpus import Corpus
from tagwright.core.examples import PREDICATE, Roles, RoleSentence
from tagwright.core.spans import Span
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.formats.format import Format, as_text_file
from tagwright.io.inputs import Evidence, Input

_BRACKETS = re.compile(r"((?:\([^\s()*]+)*)\*(\)*)")
_OPENS = frozenset([f"({PREDICATE}*", f"({PREDICATE}*)"])
_NO_LEMMA = "-"
_WORD_AFTER_IDS = 3  # A file's name, a sentence's number and a word's.


def has_roles(lines: Sequence[str]) -> bool:
    """Whether some row has a predicate, and ends in brackets and perhaps a column of coreference."""
    rows = (line.split() for line in lines if f"({PREDICATE}*" in line)
    return any(not _OPENS.isdisjoint(row[1:]) and any(map(_BRACKETS.fullmatch, row[-2:])) for row in rows)


def sentence_rows(lines: Sequence[str]) -> Iterator[list[tuple[int, list[str]]]]:
    """Each sentence's rows, with the index of their lines."""
    rows = (
        (at, list(map(str.strip, line.strip().split("\t"))) if "\t" in line.strip() else line.split())
        for at, line in enumerate(lines)
    )
    kept = (row for row in rows if not lines[row[0]].startswith(("#begin", "#end")))
    return (list(block) for is_word, block in groupby(kept, lambda row: bool(row[1])) if is_word)


def word_column(first_row: Sequence[str], asked: int | None) -> int:
    has_ids = len(first_row) > _WORD_AFTER_IDS and first_row[1].isdigit() and first_row[2].isdigit()
    return asked - 1 if asked else _WORD_AFTER_IDS if has_ids else 0


def _read(source: Input) -> Corpus:
    source.used.add("token_column")
    documents = []
    for block in sentence_rows(list(source.lines())):
        lines, rows = [line for line, _ in block], [fields for _, fields in block]
        words_at = word_column(rows[0], source.reading.token_column)
        for line, fields in block:
            if len(fields) != len(rows[0]) or not 0 <= words_at < len(fields):
                columns = f"{len(fields)} column{'s' * (len(fields) > 1)}"
                message = f"{columns} where this sentence needs {max(len(rows[0]), words_at + 1)}"
                raise TagwrightError(f"{message}; add what is missing", source.path, line + 1)
        words, *rest = list(zip(*rows, strict=True))[words_at:]
        first = next((at for at, column in enumerate(rest) if not _OPENS.isdisjoint(column)), len(rest))
        lemmas = [at for at in range(first) if _NO_LEMMA in rest[at] and set(rest[at]) != {_NO_LEMMA}]
        frames = []
        for column in rest[first:]:
            if column is rest[-1] and "*" not in "".join(column):  # Coreference.
                continue
            spans = _role_spans(column, lines, source)
            own = [word for start, end, label, *_ in spans if label == PREDICATE for word in range(start, end)]
            if not own:
                source.notes.add("columns of roles without a predicate, left out", f"{source.path}:{lines[0] + 1}")
                continue
            named = [word for word in own if lemmas and rest[lemmas[-1]][word] != _NO_LEMMA]
            frames.append(Roles((named or own)[0], spans))
        documents.append(RoleSentence(words, frames, lines, str(source.path)))
    if not any(document.frames for document in documents):
        raise TagwrightError("holds no semantic roles, which are columns of (ARG0*, *) and (V*)", source.path)
    return Corpus(documents)


def _role_spans(column: Sequence[str], lines: Sequence[int], source: Input) -> list[Span]:
    """Of roles inside one another, the outermost."""
    spans, depth, start, label = [], 0, 0, ""
    for word, field in enumerate(column):
        match = _BRACKETS.fullmatch(field)
        if match and match[1] and not depth:
            start, label = word, match[1].split("(")[1]
        depth += match[1].count("(") - len(match[2]) if match else 0
        if not match or depth < 0 or (depth and word == len(column) - 1):
            message = f"the role {field!r} is not like (ARG0*, * or *), or its brackets do not balance"
            raise TagwrightError(message, source.path, lines[word] + 1)
        if match[2] and not depth:
            spans.append(Span(start, word + 1, label))
    return spans


def bracket_rows(words: Sequence[str], frames: Sequence[Roles]) -> str:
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


def _evidence(source: Input) -> Evidence:
    is_wanted = source.is_labelled and source.reading.task == TaskName.SRL and source.suffix not in (".json", ".jsonl")
    return Evidence.DECLARED if is_wanted or has_roles(source.head) else Evidence.NONE


PROPBANK = Format("propbank", _read, _evidence, write=as_text_file(_parts), holds=(TaskName.SRL,))
