"""Column files (CoNLL, CoNLL-U and their kin): which column is which, and the corpus that they hold."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from tagwright.chain.schemes import OUTSIDE, Scheme, chunks_of, split_tag
from tagwright.corpus.examples import Corpus, Example, Sentence, checked_scheme
from tagwright.corpus.files import Source, read_lines
from tagwright.corpus.table import CONLLU_WIDTH, Table, parse_table
from tagwright.errors import TagwrightError

Data = Source | Corpus | Iterable[Example]
_SUFFIXES = frozenset([".conll", ".conllu", ".bio", ".iob", ".iob2", ".bioes", ".bmes"])
_UPOS = 3


@dataclass(frozen=True)
class Reading:
    """What cannot be seen from a file. Columns count from 1."""

    encoding: str | None = None
    token_column: int | None = None
    tag_column: int | None = None
    scheme: Scheme | None = None


def as_corpus(data: Data, reading: Reading | None = None) -> Corpus:
    reading = reading or Reading()
    if isinstance(data, Corpus):
        return data
    return read_corpus(data, reading) if isinstance(data, str | PathLike) else Corpus.of(data, reading.scheme)


def read_table(path: Source, reading: Reading) -> Table:
    return parse_table(read_lines(path, reading.encoding), path)


def read_corpus(path: Source, reading: Reading | None = None) -> Corpus:
    reading = reading or Reading()
    table = read_table(path, reading)
    if table.width < 2:
        raise TagwrightError(
            "has no tag column; each line needs a word, a tab or space, and a tag", path, min(table.rows) + 1
        )
    words, tags = token_column(table, reading), _tag_column(table, reading)
    scheme = scheme_of(table, tags, reading)
    sentences = (
        Sentence(sentence, chunks_of(its_tags, scheme))
        for sentence, its_tags in zip(table.column(words), table.column(tags), strict=True)
    )
    return Corpus([[next(sentences) for _ in document] for document in table.documents], scheme)


def scheme_of(table: Table, column: int, reading: Reading) -> Scheme:
    lines = table.sentences()
    return checked_scheme(
        table.column(column),
        reading.scheme,
        lambda message, at, word: TagwrightError(message, table.path, lines[at][word] + 1),
    )


def is_column_file(path: Source, first_lines: list[str], *, words_alone: bool) -> bool:
    """Whether input to tag is a column file and not plain text. `words_alone` admits one word a line."""
    if _SUFFIXES.intersection(Path(path).suffixes):
        return True
    try:
        table = parse_table(first_lines[:1000], path)
    except TagwrightError:
        return False
    if table.width == 1:
        return words_alone and len(table.rows) > 1
    columns = [_values(table, column) for column in range(table.width)]
    is_shaped = words_alone and len(table.rows) > 2 * len(table.sentences()) and len(columns[-1]) < len(columns[0])
    return is_shaped or (
        len(table.rows) > 1 and (_is_conllu(table) or any(_are_span_tags(v) and v.keys() - {*"BI"} for v in columns))
    )


def token_column(table: Table, reading: Reading) -> int:
    if reading.token_column is not None:
        return _checked(table, reading.token_column)
    named = table.named(tags=False)
    if named is not None:
        return named
    first = int(_is_numbered(table))
    if reading.tag_column == first + 1 and first + 1 < table.width:
        return first + 1
    if first + 1 < table.width and reading.tag_column != first + 2 and not _is_conllu(table):
        left, right = _values(table, first), _values(table, first + 1)
        is_tag_first = _are_span_tags(left) or (table.width == first + 2 and len(right) > 3 * len(left) + 20)
        if is_tag_first and not _are_span_tags(right):
            return first + 1
    return first


def _tag_column(table: Table, reading: Reading) -> int:
    if reading.tag_column is not None:
        return _checked(table, reading.tag_column)
    named = table.named(tags=True)
    if named is not None:
        return named
    if _is_conllu(table):
        return _UPOS
    taken = {token_column(table, reading), *([0] if _is_numbered(table) else [])}
    candidates = {column: _values(table, column) for column in range(table.width) if column not in taken}
    with_spans = [column for column, values in candidates.items() if _are_span_tags(values)]
    if with_spans:
        return with_spans[-1]
    varied = [column for column, values in candidates.items() if len(values) > 1 or len(candidates) == 1]
    if len(varied) != 1:
        raise TagwrightError(f"cannot tell which of {table.width} columns has the tags; pass --tag-column", table.path)
    return varied[0]


def gold_and_predicted_columns(table: Table) -> list[int]:
    """The last two, unless the file is CoNLL-U with a column added."""
    is_conllu = table.width == CONLLU_WIDTH + 1 and _is_numbered(table)
    return [_UPOS if is_conllu else table.width - 2, table.width - 1]


def _checked(table: Table, number: int) -> int:
    if not 1 <= number <= table.width:
        raise TagwrightError(f"has no column {number}; its columns are 1 to {table.width}", table.path)
    return number - 1


def _values(table: Table, column: int) -> Counter[str]:
    return Counter(fields[column] for fields in table.rows.values())


def _are_span_tags(values: Counter[str]) -> bool:
    prefixed = sum(count for tag, count in values.items() if split_tag(tag)[0] and (len(tag) > 1 or tag in "BI"))
    return 10 * (prefixed + values[OUTSIDE]) > 9 * values.total() or 2 * values[OUTSIDE] >= values.total()


def _is_numbered(table: Table) -> bool:
    """Whether the first column counts the words."""
    if table.width < 3 or not all(fields[0].isdecimal() for fields in table.rows.values()):
        return False
    return all(int(numbers[-1]) - int(numbers[0]) == len(numbers) - 1 for numbers in table.column(0))


def _is_conllu(table: Table) -> bool:
    return table.width == CONLLU_WIDTH and _is_numbered(table)
