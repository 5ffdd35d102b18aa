"""Column files: CoNLL, CoNLL-U and their kin."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from statistics import fmean

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence
from tagwright.core.schemes import OUTSIDE, Scheme, tags_of
from tagwright.core.spans import UNKNOWN
from tagwright.core.task_name import TaskName
from tagwright.io.containers.columns import CONLLU_WIDTH, is_marker, parse_table
from tagwright.io.containers.delimited import header_delimiter
from tagwright.io.containers.names import WORD_NAMES, first_named, is_known_name
from tagwright.io.containers.sheet import word_estimate
from tagwright.io.formats.format import Format, as_text_file
from tagwright.io.inputs import Evidence, Input
from tagwright.io.offsets import tokenised
from tagwright.io.shapes.word_columns import PLAIN_TAG, WORD_NUMBER
from tagwright.io.shapes.word_rows import tagged_words
from tagwright.io.tags import are_span_tags, is_prefixed, usual_counts

ENTITY_KEY = "NE="  # In CoNLL-U's last column.
_SUFFIXES = frozenset([".conll", ".conllu", ".conllup", ".bio", ".iob", ".iob2", ".bioes", ".bmes"])
_PROSE = 3  # The mean number of words in a field from which rows hold texts.
_LONG_SENTENCE = 50
_LEAST_ROWS = 10  # With no tab and no blank line, fewer rows that all end in O may be text.


def word_evidence(source: Input) -> Evidence:
    """How surely its lines are words rather than texts, if perhaps with faults that deserve their own message."""
    reading = source.reading
    if reading.text_columns and not source.is_labelled:
        return Evidence.NONE
    lines = [line for line in source.filled_head if line[:2] != "# "]
    has_tabs = 2 * sum("\t" in line.strip() for line in lines) > len(lines)
    rows = [line.rstrip().split("\t") if has_tabs and "\t" in line.strip() else line.split() for line in lines]
    if header_delimiter(source) not in (None, "\t") or (not has_tabs and _has_commas(source, lines)):
        return Evidence.NONE
    if source.suffix in _SUFFIXES or any(is_marker(line) or " -X- _ " in line for line in source.head[:5]):
        return Evidence.TELLING
    if has_tabs and fmean(max(map(word_estimate, row)) for row in rows) >= _PROSE:
        return Evidence.NONE
    if reading.token_column or reading.tag_column or reading.scheme or _have_tags(rows, source.head, has_tabs):
        return Evidence.TELLING
    if reading.text_columns or reading.label_columns or reading.labels_texts:
        return Evidence.NONE
    has_sentences = max(1, len(rows) / _LONG_SENTENCE) < _sentence_count(source.head) <= len(rows) / 2 + 1
    if not source.is_labelled:
        is_table = not has_tabs or _sentence_count(source.head) < 3 or any(map(is_known_name, rows[0]))
        return Evidence.TELLING if source.suffix == ".tsv" and has_sentences and not is_table else Evidence.NONE
    if has_tabs:
        return Evidence.REGULAR if has_sentences or reading.task == TaskName.TAG or _are_words(rows) else Evidence.NONE
    width, usual = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if 3 * usual < 2 * len(rows) or not 1 < width <= CONLLU_WIDTH + 5:
        return Evidence.NONE
    return Evidence.REGULAR if has_sentences or (width <= 3 and _have_few_tags(rows)) else Evidence.NONE


def _has_commas(source: Input, lines: list[str]) -> bool:
    """Whether commas, semicolons or bars are what separates the columns."""
    if not lines:
        return False
    if source.suffix == ".csv":
        return 5 * sum(bool(re.search("[,;|]", line)) for line in lines) > 2 * len(lines)
    is_spaced = 2 * sum(" " in line.strip() for line in lines) > len(lines)
    has_sentences = is_spaced and _sentence_count(source.head) > 1
    return 10 * sum(bool(re.search("[,;|]", line)) for line in lines) > 9 * len(lines) and not has_sentences


def _sentence_count(lines: Sequence[str]) -> int:
    return len(re.split(r"\n\n+", "\n".join(map(str.strip, lines)).strip()))


def _have_tags(rows: list[list[str]], lines: list[str], has_tabs: bool) -> bool:
    """Taking text for columns would drop most of it, so it takes more than lines that end like a tag."""
    width, usual = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if width < 2 or 4 * usual < 3 * len(rows):
        return False
    columns = [Counter(row[column].strip() for row in rows if len(row) == width) for column in range(width)]
    if has_tabs and width == CONLLU_WIDTH and all(map(WORD_NUMBER.fullmatch, columns[0])):
        return True
    sentences = _sentence_count(lines)
    is_laid_out = has_tabs or sentences > 1 or len(rows) >= _LEAST_ROWS
    for values in filter(are_span_tags, columns):
        tags = usual_counts(values)
        labels = [tag[2:] for tag in tags if is_prefixed(tag) and not tag[2:].isdigit()]
        if labels and (OUTSIDE in tags or len(set(labels)) < len(labels)) and (values is columns[-1] or all(labels)):
            return True
        if (OUTSIDE in tags or has_tabs) and values is columns[-1] and is_laid_out:
            return True
    return width <= 3 and all(map(PLAIN_TAG.fullmatch, columns[-1])) and 1 < sentences < usual / 2


def _are_words(rows: list[list[str]]) -> bool:
    """Whether short rows with tabs are words with plain tags, rather than texts with labels."""
    header = [name.strip(' "') for name in rows[0]]
    if first_named(header, WORD_NAMES):
        return True
    known = sum(map(is_known_name, header))
    if known > 1 or (known and len(header) > 2) or fmean(max(map(word_estimate, row)) for row in rows) > 2:
        return False
    # Running text repeats its words, and a list of short texts does not.
    return len(rows) < _LONG_SENTENCE or len({tuple(row[-2:]) for row in rows}) < 0.9 * len(rows)


def _have_few_tags(rows: list[list[str]]) -> bool:
    """Whether lines of a few words, and no sentences, repeat as running text does, or are too few to tell."""
    if any(re.fullmatch(r"[BI]-\d+", row[-1]) for row in rows):  # A Boeing B-52.
        return False
    return len(rows) < _LEAST_ROWS or 2 * len({row[-1] for row in rows}) < len(rows)


def _evidence(is_universal: bool, source: Input) -> Evidence:
    first = next((line for line in source.filled_head if not line.startswith("#")), "")
    has_ten_columns = first.count("\t") == CONLLU_WIDTH - 1 and first.startswith("1")
    return source.once(word_evidence) if has_ten_columns == is_universal else Evidence.NONE


def _read(source: Input) -> Corpus:
    return tagged_words(parse_table(source.lines(), source.path, source.notes), source)


def spelled_tags(sentence: Sentence, scheme: Scheme) -> list[str]:
    tags = tags_of(sentence.spans, len(sentence.words), scheme)
    for word in sentence.unknown:
        tags[word] = "_" if scheme is Scheme.PLAIN else UNKNOWN
    return tags


def conll_sentence(words: Sequence[str], tags: Sequence[str]) -> str:
    return "".join(f"{_on_one_line(word)}\t{tag}\n" for word, tag in zip(words, tags, strict=True)) + "\n"


def conllu_sentence(words: Sequence[str], tags: Sequence[str], scheme: Scheme, spaces: Sequence[bool]) -> str:
    """All but its `sent_id`. A plain tag is the UPOS, and a span's tag goes in the last column."""
    words = list(map(_on_one_line, words))
    text = "".join(word + " " if is_spaced else word for word, is_spaced in zip(words, spaces, strict=True))
    lines = [f"# text = {text.rstrip(' ')}\n"]
    for number, (word, tag, is_spaced) in enumerate(zip(words, tags, spaces, strict=True), 1):
        misc = [] if scheme is Scheme.PLAIN else [ENTITY_KEY + tag]
        if not is_spaced:
            misc.append("SpaceAfter=No")
        upos = tag if scheme is Scheme.PLAIN else "_"
        lines.append("\t".join([str(number), word, "_", upos, *"_____", "|".join(misc) or "_"]) + "\n")
    return "".join(lines) + "\n"


def spaces_after(sentences: Sequence[Sequence[str]], text: str | None) -> Iterator[list[bool]]:
    """For each sentence of a text, whether a space follows each word. Without the text, one does."""
    end = 0
    for words in sentences:
        spaces = []
        for word in words:
            end = text.index(word, end) + len(word) if text else 0
            spaces.append(not text or not text[end : end + 1].strip())
        yield spaces


def _on_one_line(word: str) -> str:
    return re.sub(r"[\t\r\n]", " ", word)


def _conll_parts(corpus: Corpus) -> Iterator[str]:
    documents = [document for document in tokenised(corpus, split=True).examples if document.sentences]
    has_documents = any(len(document.sentences) > 1 for document in documents)
    for document in documents:
        yield "-DOCSTART-\tO\n\n" if has_documents else ""
        for sentence in document.sentences:
            yield conll_sentence(sentence.words, spelled_tags(sentence, corpus.scheme))


def _conllu_parts(corpus: Corpus) -> Iterator[str]:
    documents = [document for document in tokenised(corpus, split=True).examples if document.sentences]
    has_documents, numbers = any(len(document.sentences) > 1 for document in documents), count(1)
    for document in documents:
        yield "# newdoc\n" if has_documents else ""
        spacing = spaces_after([sentence.words for sentence in document.sentences], document.text)
        for sentence, spaces in zip(document.sentences, spacing, strict=True):
            yield f"# sent_id = {next(numbers)}\n"
            yield conllu_sentence(sentence.words, spelled_tags(sentence, corpus.scheme), corpus.scheme, spaces)


CONLL = Format(
    "conll", _read, partial(_evidence, False), write=as_text_file(_conll_parts), holds=(TaskName.TAG,), writes_tags=True
)
CONLLU = Format(
    "conllu",
    _read,
    partial(_evidence, True),
    write=as_text_file(_conllu_parts),
    holds=(TaskName.TAG,),
    writes_tags=True,
)
