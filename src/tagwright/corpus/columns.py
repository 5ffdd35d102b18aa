"""Column files (CoNLL, CoNLL-U and their kin): the corpus that they hold."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike

from tagwright.chain.schemes import Scheme, chunks_of
from tagwright.corpus.examples import Corpus, Example, Sentence, checked_scheme
from tagwright.corpus.files import Source, read_lines
from tagwright.corpus.roles import tag_column, token_column
from tagwright.corpus.table import Table, parse_table
from tagwright.errors import TagwrightError

Data = Source | Corpus | Iterable[Example]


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
    words = token_column(table, reading.token_column, reading.tag_column, is_tagged=True)
    tags = tag_column(table, reading.tag_column, words)
    if not any(map(any, table.column(words))):
        raise TagwrightError(f"column {words + 1} holds no words; pass --token-column", path)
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
