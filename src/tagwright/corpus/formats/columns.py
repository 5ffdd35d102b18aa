"""Column files (CoNLL, CoNLL-U and their kin): the corpus that they hold."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tagwright.chain.schemes import Scheme, tags_of
from tagwright.corpus.examples import UNKNOWN, Corpus, Document, Sentence
from tagwright.corpus.files import Source
from tagwright.corpus.formats.format import Format, Input
from tagwright.corpus.formats.rows import is_known_name
from tagwright.corpus.formats.table import CONLLU_WIDTH, TOKEN_NAMES, Table, parse_table
from tagwright.corpus.formats.table_roles import (
    PROSE,
    is_column_file,
    is_conllu,
    mean_words,
    sentence_count,
    tag_column,
    token_column,
)
from tagwright.corpus.offsets import tokenised
from tagwright.corpus.outputs import write_text
from tagwright.corpus.reading import Task
from tagwright.corpus.tags import PlaceOf, Tags, tagged_sentences
from tagwright.errors import TagwrightError

ENTITY_KEY = "NE="  # In CoNLL-U's last column.
_LONG_SENTENCE = 50


def _fits(source: Input) -> bool:
    """Whether lines are words rather than texts, if perhaps with faults that are worth a message of their own."""
    reading = source.reading
    if source.is_folder or reading.text_columns or reading.label_columns:
        return False
    if reading.token_column or reading.tag_column or reading.scheme:
        return True
    if is_column_file(source.path, source.head, words_alone=False):
        return True
    lines = [line.strip() for line in source.head if line.strip() and not line.startswith("#")]
    if reading.task and Task(reading.task).labels_texts:
        return False
    if not lines:
        return True
    has_sentences = max(1, len(lines) / _LONG_SENTENCE) < sentence_count(source.head) <= len(lines) / 2 + 1
    names = {name.strip(' "').lower() for name in re.split("[\t,;]", lines[0])}
    if 2 * sum("\t" in line for line in lines) > len(lines):
        return _are_words([line.split("\t") for line in lines], names, has_sentences or reading.task == Task.TAG)
    with_commas = sum(bool(re.search("[,;|]", line)) for line in lines) / len(lines)
    if sum(map(is_known_name, names)) > 1 or (source.suffix == ".csv" and with_commas > 0.4):
        return False
    width, count = Counter(len(line.split()) for line in lines).most_common(1)[0]
    is_delimited = width > 1 and with_commas > 0.9 and not has_sentences
    return 3 * count >= 2 * len(lines) and width <= CONLLU_WIDTH + 5 and not is_delimited


def _are_words(rows: list[list[str]], first_row: set[str], expects_words: bool) -> bool:
    """Whether rows with tabs between their fields are words with plain tags, rather than texts with labels."""
    length = mean_words(rows)
    if expects_words or first_row & (TOKEN_NAMES - {"text"}):
        return length < PROSE
    if sum(map(is_known_name, first_row)) > 1 or length > 2:
        return False
    # Running text repeats its words, and a list of short texts does not.
    return len(rows) < _LONG_SENTENCE or len({tuple(row[-2:]) for row in rows}) < 0.9 * len(rows)


def _fits_conllu(source: Input) -> bool:
    rows = [line.split("\t") for line in source.head if line.strip() and not line.startswith("#")]
    is_numbered = bool(rows) and len(rows[0]) == CONLLU_WIDTH and rows[0][0].partition("-")[0] == "1"
    return is_numbered and _fits(source)


def _read(source: Input) -> Corpus:
    table, reading = parse_table(source.lines(), source.path), source.reading
    if table.width < 2:
        message = "has no tag column; each line needs a word, a tab or space, and a tag"
        raise TagwrightError(message, source.path, min(table.rows) + 1)
    words = token_column(table, reading.token_column, reading.tag_column, is_tagged=True)
    column = tag_column(table, reading.tag_column, words)
    if not any(map(any, table.column(words))):
        raise TagwrightError(f"column {words + 1} holds no words; pass --token-column", source.path)
    tags: Sequence[Tags] = table.column(column)
    if is_conllu(table):
        if not reading.tag_column and {tag for its_tags in tags for tag in its_tags} == {"_"}:
            column = CONLLU_WIDTH - 1
        tags = [[_conllu_tag(field, column) for field in fields] for fields in table.column(column)]
    elif reading.label_names:
        tags = [[source.label(tag, str(source.path)) for tag in its_tags] for its_tags in tags]
    sentences, scheme = tagged_sentences(table.column(words), tags, reading.scheme, place_in(table))
    source.choices.append(f"words in column {words + 1}, {scheme} tags in column {column + 1}")
    placed = (replace(sentence, lines=lines) for sentence, lines in zip(sentences, table.sentences(), strict=True))
    return Corpus(
        [Document([next(placed) for _ in lines], place=str(source.path)) for lines in table.documents], scheme
    )


def _conllu_tag(field: str, column: int) -> str | None:
    if column == CONLLU_WIDTH - 1 and ENTITY_KEY in field:
        return field.rpartition(ENTITY_KEY)[2].partition("|")[0]
    return None if field == "_" else field


def place_in(table: Table) -> PlaceOf:
    lines = table.sentences()
    return lambda sentence, word: f"{table.path}:{lines[sentence][word] + 1}"


def spelled_tags(sentence: Sentence, scheme: Scheme) -> list[str]:
    tags = tags_of(sentence.chunks, len(sentence.words), scheme)
    for word in sentence.unknown:
        tags[word] = "_" if scheme is Scheme.PLAIN else UNKNOWN
    return tags


def conllu_row(number: int, word: str, tag: str, scheme: Scheme) -> str:
    """A plain tag is the UPOS, and a span's tag goes in the last column."""
    upos, misc = (tag, "_") if scheme is Scheme.PLAIN else ("_", ENTITY_KEY + tag)
    return "\t".join([str(number), word, "_", upos, *"_____", misc]) + "\n"


def _rows(corpus: Corpus, is_universal: bool) -> Iterator[str]:
    corpus = tokenised(corpus, split=True)
    has_documents = any(len(document.sentences) > 1 for document in corpus.documents)
    for document in corpus.documents:
        if has_documents and document.sentences:
            yield "# newdoc\n" if is_universal else "-DOCSTART-\tO\n\n"
        for sentence in document.sentences:
            words = (re.sub(r"[\t\r\n]", " ", word) for word in sentence.words)
            for number, (word, tag) in enumerate(zip(words, spelled_tags(sentence, corpus.scheme), strict=True), 1):
                yield conllu_row(number, word, tag, corpus.scheme) if is_universal else f"{word}\t{tag}\n"
            yield "\n"


def _write(corpus: Corpus, path: Source) -> None:
    write_text(_rows(corpus, is_universal=False), path)


def _write_conllu(corpus: Corpus, path: Source) -> None:
    write_text(_rows(corpus, is_universal=True), path)


CONLL = Format("conll", _fits, _read, _write, holds=(Task.TAG,))
CONLLU = Format("conllu", _fits_conllu, _read, _write_conllu, holds=(Task.TAG,))
