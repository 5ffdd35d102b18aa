"""A word a row, beside its tag."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.core.schemes import OUTSIDE
from tagwright.errors import TagwrightError
from tagwright.io.containers.cells import word_estimate
from tagwright.io.containers.columns import Table
from tagwright.io.containers.names import WORD_NAMES, first_named, folded_name, names_words_and_tags
from tagwright.io.containers.rows import Rows, is_blank
from tagwright.io.inputs import Input
from tagwright.io.shapes.claim import Claim
from tagwright.io.shapes.word_columns import MISC, entity_key, is_conllu, tag_column, token_column
from tagwright.io.shares import share
from tagwright.io.tags import PlaceOf, Tags, are_span_tags, is_prefixed, tagged_sentences, usual_counts

_WORD_TAG_NAMES = ["tag", "pos", "upos"]  # Beside `word`, unlike `label`, these are never classes.
_NO_ID = ("", "NA", "NaN", "nan")
_LONG_SENTENCE = 100
_SENTENCE_ID = re.compile(r"(sentence|sent|doc|document)(id|idx|index|no|num|number)?|(s|seq|utterance|example)id")


def claim(rows: Rows) -> Claim | None:
    """Rows of single words, with span tags or, if they say that they make sentences, with any tags."""
    counts = {name: Counter(map(str, rows.values(name))) for name in rows.columns}
    filled = [name for name in rows.columns if counts[name]]
    single = [name for name in filled if _are_single_words(counts[name])]
    tags = [name for name in rows.possible_answers() if name in filled and _are_single_tags(counts[name])]
    words = [name for name in single if name not in tags and any(map(str.isalpha, "".join(counts[name])))]
    if not words or rows.has_questions:
        return None
    # The less that a column's name says that it has words, the more the other columns must.
    reading = rows.source.reading
    has_tags = bool(tags or reading.asks_for_tags or reading.token_column)
    if first_named(words, WORD_NAMES):
        has_sentences = rows.blank_count > 1 or _has_sentence_ids(rows)
        names_tags = bool(first_named(rows.columns, _WORD_TAG_NAMES)) and not reading.asks_for_classes
        are_words = has_tags or has_sentences or names_tags
    elif first_named(words, ["text"]) and names_words_and_tags(rows.columns):
        are_words = has_tags or _has_sentence_ids(rows)
    else:
        are_words = has_tags and single == filled
    return Claim(tags, lambda: tagged_words(table_of(rows), rows.source)) if are_words else None


def _has_sentence_ids(rows: Rows) -> bool:
    """Unlike a text's own id, a sentence's is shared by several rows."""
    names = [name for name in rows.columns if _SENTENCE_ID.fullmatch(folded_name(name))]
    return any(len({str(cells.get(name)) for cells in rows.sample}) <= len(rows.sample) / 2 for name in names)


def _are_single_words(values: Counter[str]) -> bool:
    """A few may hold a space."""
    longer = sum(count for value, count in values.items() if not _is_one_word(value))
    return longer < values.total() / 3


def _is_one_word(value: str) -> bool:
    """An id such as `Sentence: 1` counts as one, and so does a short run of a script without spaces."""
    return word_estimate(value.rstrip("0123456789")) < (3 if value.isalpha() else 2)


def _are_single_tags(values: Counter[str]) -> bool:
    tags = usual_counts(values)
    are_several = any(" " in tag and (OUTSIDE in tag.split() or not is_prefixed(tag)) for tag in tags)
    if are_several or not are_span_tags(values):
        return False
    # Without an O, it takes prefixes: `0` beside `spam` is a class.
    prefixed = [tag for tag in tags if tag[1:2] == "-"]
    return OUTSIDE in values or (bool(prefixed) and tags.keys() <= {OUTSIDE, *prefixed})


def table_of(rows: Rows) -> Table:
    """A blank row ends a sentence."""
    table = Table(rows.source.path, [], {}, len(rows.columns), rows.columns, documents=[[[]]])
    for place, cells, fault in rows:
        if not fault and is_blank(cells):
            table.documents.append([[]])
            continue
        row = len(table.rows)
        table.rows[row] = ["" if cells.get(name) is None else str(cells[name]).strip() for name in rows.columns]
        table.documents[-1][0].append(row)
        table.places.append(place)
        if fault:
            table.faults[row] = fault
    table.documents = [document for document in table.documents if document[0]]
    return table


def split_by_ids(table: Table) -> None:
    """Where columns number the sentences, on every row or on each one's first, they count in place of blank lines."""
    least_width = 2 if table.header else 3
    if table.width < least_width or is_conllu(table):
        return
    sentences = table.sentences()
    sentence_starts, document_starts = _starts_by_ids(table)
    if len(sentence_starts) < max(2, len(sentences) / 2):  # The blank lines say more.
        sentence_starts = {sentence[0] for sentence in sentences}
    if table.has_document_markers:
        document_starts.update(document[0][0] for document in table.documents)
    document_starts = document_starts or sentence_starts
    table.documents = []
    for line in table.rows:
        if line in document_starts or not table.documents:
            table.documents.append([])
        if line in sentence_starts or not table.documents[-1]:
            table.documents[-1].append([])
        table.documents[-1][-1].append(line)


def _starts_by_ids(table: Table) -> tuple[set[int], set[int]]:
    """The first lines of sentences, and those of documents. The columns that tell them get an id on every row."""
    lines = list(table.rows)
    sentence_count = len(table.sentences())
    lacks_breaks = sentence_count == 1 or len(lines) > _LONG_SENTENCE * sentence_count
    sentence_starts: set[int] = set()
    document_starts: set[int] = set()
    for column in range(table.width):
        name = folded_name(table.header[column]) if column < len(table.header) else ""
        is_named = bool(_SENTENCE_ID.fullmatch(name))
        if not is_named and not (lacks_breaks and _may_be_ids(table, column)):
            continue
        ids = _filled_down([fields[column] for fields in table.rows.values()])
        starts = [lines[row] for row in _openings(ids, is_named)]
        if not starts:
            continue
        if name.startswith("doc"):
            document_starts.update(starts)
        else:
            sentence_starts.update(starts)
        for fields, value in zip(table.rows.values(), ids, strict=True):
            fields[column] = value
    return sentence_starts, document_starts


def _may_be_ids(table: Table, column: int) -> bool:
    """Ids come before the word and its tag, or else have digits."""
    values = table.values(column)
    has_digits = all(any(map(str.isdigit, value)) for value in values if value not in _NO_ID)
    return table.width > 2 and (column < table.width - 2 or has_digits) and not are_span_tags(values)


def _filled_down(values: list[str]) -> list[str]:
    for row in range(1, len(values)):
        if values[row] in _NO_ID:
            values[row] = values[row - 1]
    return values


def _openings(ids: list[str], is_named: bool) -> list[int]:
    """The rows that start a sentence, if these are the ids of sentences or the numbers of words within them."""
    starts = [0, *(row for row in range(1, len(ids)) if ids[row] != ids[row - 1])]
    never_return = len({ids[row] for row in starts}) == len(starts)
    changing = share(len(starts), len(ids))
    if (is_named and changing <= 0.8) or (never_return and changing <= 0.5):
        return starts
    if not all(map(str.isdecimal, ids)):
        return []
    starts = [row for row, number in enumerate(ids) if number == ids[0]]
    count_up = all(number == ids[0] or int(number) == int(before) + 1 for before, number in pairwise(ids))
    return starts if count_up and len(starts) <= len(ids) / 2 else []


def tagged_words(table: Table, source: Input) -> Corpus[TaggedDocument]:
    reading = source.reading
    source.used.update(["token_column", "tag_column", "text_columns", "label_columns", "scheme"])
    if table.width < 2:
        message = "has no tag column; each line needs a word, a tab or space, and a tag"
        raise TagwrightError(message, table.place_of(min(table.rows)))
    split_by_ids(table)
    if len(table.sentences()) == 1 and len(table.rows) > _LONG_SENTENCE:
        source.notes.add("files with no blank lines and no ids of sentences, read as one sentence", str(table.path))
    asked_tags = _asked(table, reading.tag_column, reading.label_columns)
    words = token_column(table, _asked(table, reading.token_column, reading.text_columns), asked_tags, is_tagged=True)
    column = tag_column(table, asked_tags, words)
    if column == words or not any(table.values(words)):
        raise TagwrightError(f"column {words + 1} holds no words; pass --token-column", source.path)
    tags: Sequence[Tags] = table.column(column)
    if is_conllu(table):
        tags = _conllu_tags(table, column)
    elif reading.label_names:
        tags = [[source.label(tag, str(source.path)) for tag in its_tags] for its_tags in tags]
    sentences, scheme = tagged_sentences(table.column(words), tags, reading.scheme, place_in(table))
    source.choices.append(f"words in column {words + 1}, {scheme} tags in column {column + 1}")
    if not table.places:
        placed = zip(sentences, table.sentences(), strict=True)
        sentences = [replace(sentence, lines=lines) for sentence, lines in placed]
    documents = []
    for its_sentences, lines in zip(table.by_document(sentences), table.documents, strict=True):
        place = table.places[lines[0][0]] if table.places else str(table.path)
        documents.append(TaggedDocument(its_sentences, place=place))
    return Corpus(documents, scheme)


def _asked(table: Table, number: int | None, names: Sequence[str | int]) -> int | None:
    """The number of the column that the user chose, by either option."""
    given = list(names) if number is None else [number, *names]
    if len(given) > 1:
        raise TagwrightError("has a word a row, so choose one column of words and one of tags", table.path)
    if not given:
        return None
    if named := table.named([folded_name(given[0])]):
        return named[0] + 1
    if not str(given[0]).lstrip("-").isdecimal():
        raise TagwrightError(f"has no column {given[0]!r}; give its number, from 1 to {table.width}", table.path)
    return int(given[0])


def _conllu_tags(table: Table, column: int) -> list[list[str | None]]:
    key = entity_key(table) if column == MISC else None
    if key is None:
        return [[None if cell == "_" else cell for cell in cells] for cells in table.column(column)]
    tag_in = {cell: _attributes(cell).get(key, "_") for cell in table.values(MISC)}
    # Some files tag only the words of spans. In one that writes O, a word without a tag is undecided.
    untagged = None if OUTSIDE in tag_in.values() else OUTSIDE
    return [[untagged if tag_in[cell] == "_" else tag_in[cell] for cell in cells] for cells in table.column(MISC)]


def _attributes(cell: str) -> dict[str, str]:
    """Of `SpaceAfter=No|NE=B-PER`. A value without a name has the empty one."""
    items = (item.rpartition("=") for item in cell.split("|"))
    return {name: value for name, _, value in items}


def place_in(table: Table) -> PlaceOf:
    lines = table.sentences()
    return lambda sentence, word: table.place_of(lines[sentence][word])
