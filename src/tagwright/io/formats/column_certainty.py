"""Telling a file with a word a line from text, and from a table of texts."""

import re
from collections import Counter
from statistics import fmean

from tagwright.core.schemes import OUTSIDE
from tagwright.io.containers.cells import word_estimate
from tagwright.io.containers.columns import CONLLU_WIDTH, is_marker
from tagwright.io.containers.delimited import has_own_header, header_delimiter
from tagwright.io.containers.names import WORD_NAMES, first_named, is_known_name
from tagwright.io.inputs import Certainty, Input
from tagwright.io.shapes.word_columns import PLAIN_TAG, WORD_NUMBER
from tagwright.io.shares import commonest, share, share_true
from tagwright.io.tags import are_span_tags, is_prefixed, usual_counts

_SUFFIXES = frozenset([".conll", ".conllu", ".conllup", ".bio", ".iob", ".iob2", ".bioes", ".bmes"])
_PROSE = 3  # The mean number of words in a field from which rows hold texts.
_LONG_SENTENCE = 50
_LEAST_ROWS = 10  # With no tab and no blank line, fewer rows that all end in O may be text.
_MOST_COLUMNS = CONLLU_WIDTH + 5
_OTHER_DELIMITER = re.compile("[,;|]")


class _Head:
    """A file's first lines, as they would be cut if it had a word a line."""

    def __init__(self, source: Input) -> None:
        self.lines = [line for line in source.filled_head if not line.startswith("# ")]
        self.has_tabs = share_true("\t" in line.strip() for line in self.lines) > 0.5
        self.rows = list(map(self._fields, self.lines))
        widths = Counter(map(len, self.rows))
        self.width = commonest(widths, default=0)
        self.regular_count = widths[self.width]  # The rows of that width.
        text = "\n".join(map(str.strip, source.head)).strip()
        self.sentence_count = len(re.split(r"\n\n+", text))

    def _fields(self, line: str) -> list[str]:
        return line.rstrip().split("\t") if self.has_tabs and "\t" in line.strip() else line.split()

    @property
    def regular_share(self) -> float:
        return share(self.regular_count, len(self.rows))

    @property
    def has_sentences(self) -> bool:
        """Whether blank lines come about as often as sentences end."""
        fewest, most = max(1, len(self.rows) / _LONG_SENTENCE), len(self.rows) / 2 + 1
        return fewest < self.sentence_count <= most

    def words_in_longest_field(self) -> float:
        return fmean(max(map(word_estimate, row)) for row in self.rows)


def word_certainty(source: Input) -> Certainty:
    """How surely its lines are words rather than texts, if perhaps with faults that deserve their own message."""
    reading = source.reading
    if reading.text_columns and not source.is_labelled:
        return Certainty.NONE
    head = _Head(source)
    if has_own_header(source) or _has_other_delimiter(source, head):
        return Certainty.NONE
    if source.suffix in _SUFFIXES or any(is_marker(line) or " -X- _ " in line for line in source.head[:5]):
        return Certainty.TELLING
    if head.has_tabs and head.words_in_longest_field() >= _PROSE:
        return Certainty.NONE
    if reading.token_column or reading.tag_column or reading.scheme or _has_tags(head):
        return Certainty.TELLING
    if reading.text_columns or reading.label_columns or reading.asks_for_classes:
        return Certainty.NONE
    # With no tags to go by, the layout decides.
    if not source.is_labelled:
        return Certainty.TELLING if source.suffix == ".tsv" and _is_laid_out_in_sentences(head) else Certainty.NONE
    if head.has_tabs:
        are_words = head.has_sentences or reading.asks_for_tags or _are_tabbed_words(head)
    else:
        are_words = _are_spaced_words(head)
    return Certainty.REGULAR if are_words else Certainty.NONE


def _has_other_delimiter(source: Input, head: _Head) -> bool:
    """Whether commas, semicolons or bars are what separates the columns."""
    if header_delimiter(source) not in (None, "\t"):
        return True
    if head.has_tabs:
        return False
    delimited = share_true(map(_OTHER_DELIMITER.search, head.lines))
    if source.suffix == ".csv":
        return delimited > 0.4
    is_spaced = share_true(" " in line.strip() for line in head.lines) > 0.5
    has_spaced_sentences = is_spaced and head.sentence_count > 1
    return delimited > 0.9 and not has_spaced_sentences


def _has_tags(head: _Head) -> bool:
    """Taking text for columns would drop most of it, so it takes more than lines that end like a tag."""
    if head.width < 2 or head.regular_share < 0.75:
        return False
    regular = [row for row in head.rows if len(row) == head.width]
    columns = [Counter(map(str.strip, column)) for column in zip(*regular, strict=True)]
    is_conllu = head.has_tabs and head.width == CONLLU_WIDTH and all(map(WORD_NUMBER.fullmatch, columns[0]))
    if is_conllu or any(_are_telling_tags(values, head, is_last=values is columns[-1]) for values in columns):
        return True
    has_sentences = 1 < head.sentence_count < head.regular_count / 2
    return head.width <= 3 and has_sentences and all(map(PLAIN_TAG.fullmatch, columns[-1]))


def _are_telling_tags(values: Counter[str], head: _Head, *, is_last: bool) -> bool:
    """Whether a column has span tags that text would not have by chance."""
    if not are_span_tags(values):
        return False
    tags = usual_counts(values)
    labels = [tag[2:] for tag in tags if is_prefixed(tag) and not tag[2:].isdigit()]  # Empty for a bare B or I.
    has_two_prefixes = len(set(labels)) < len(labels)  # As in B-PER and I-PER.
    if labels and (OUTSIDE in tags or has_two_prefixes) and (is_last or all(labels)):
        return True
    is_laid_out = head.sentence_count > 1 or len(head.rows) >= _LEAST_ROWS
    return is_last and (head.has_tabs or (OUTSIDE in tags and is_laid_out))


def _is_laid_out_in_sentences(head: _Head) -> bool:
    """Whether it has tabs and several sentences, and no header as a table would."""
    has_several = head.has_sentences and head.sentence_count >= 3
    return head.has_tabs and has_several and not any(map(is_known_name, head.rows[0]))


def _are_tabbed_words(head: _Head) -> bool:
    """Whether short rows with tabs are words with plain tags, rather than texts with labels."""
    header = [name.strip(' "') for name in head.rows[0]]
    if first_named(header, WORD_NAMES):
        return True
    known = list(filter(is_known_name, header))
    has_table_header = len(known) > 1 or (known and len(header) > 2)
    if has_table_header or head.words_in_longest_field() > 2:
        return False
    # Running text repeats its words, and a list of short texts does not.
    distinct = {tuple(row[-2:]) for row in head.rows}
    return len(head.rows) < _LONG_SENTENCE or len(distinct) < 0.9 * len(head.rows)


def _are_spaced_words(head: _Head) -> bool:
    """Whether regular rows make sentences, or else end in a few values that repeat, or are too few to tell."""
    if head.regular_share < 2 / 3 or not 1 < head.width <= _MOST_COLUMNS:
        return False
    if head.has_sentences:
        return True
    last_fields = {row[-1] for row in head.rows}
    has_type_numbers = any(re.fullmatch(r"[BI]-\d+", field) for field in last_fields)  # A Boeing B-52.
    if head.width > 3 or has_type_numbers:
        return False
    return len(head.rows) < _LEAST_ROWS or len(last_fields) < len(head.rows) / 2
