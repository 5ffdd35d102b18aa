"""What people call their columns, in order of preference, as `folded_name` spells it."""

import re
from collections.abc import Container, Iterable
from itertools import chain

TEXT_NAMES = [
    *("text", "sentence", "review", "content", "document", "tweet"),
    *("comment", "commenttext", "message", "utterance", "body", "question", "fulltext", "sourcetext", "input"),
]
PAIR_NAMES = [
    *[("text", "textpair"), ("premise", "hypothesis"), ("question", "sentence"), ("first", "second")],
    *[(noun + one, noun + two) for noun in ["sentence", "text", "question"] for one, two in [("1", "2"), ("a", "b")]],
]
LABEL_NAMES = [
    *("label", "labels", "goldlabel", "class", "category", "categories"),
    *("sentiment", "intent", "target", "topic", "tags", "tag", "cats"),
]
WORD_NAMES = ["tokens", "words", "token", "word", "form", "tokenizedtext", "sentences", "sents"]
TAG_NAMES = ["nertags", "tags", "labels", "ner", "label", "tag", "nertag", "ne", "entity", "gold"]
GUESS_NAMES = ["pred", "predicted", "prediction"]
OTHER_TAG_NAMES = ["pos", "upos", "chunk", "bio", "iob"]
SPAN_NAMES = ["spans", "entities", "ents", "mentions", "ner", "annotations", "labels", "label", "output"]
TEXT_HEADERS = ("text", "text_pair")  # What `convert` calls an example's texts.
_KNOWN = frozenset([*TEXT_NAMES, *LABEL_NAMES, *chain(*PAIR_NAMES), "tokens", "words", "nertags", "spans", "entities"])


def folded_name(name: object) -> str:
    """The same for `NER tags` and `ner_tags`."""
    return re.sub(r"[\s_-]", "", str(name)).lower().replace("#", "id")


def first_named(columns: Iterable[str], names: Iterable[str]) -> str | None:
    """The column with the earliest of these folded names."""
    by_name = {folded_name(column): column for column in reversed(list(columns))}
    return next((by_name[name] for name in names if name in by_name), None)


def is_named(column: str, names: Container[str]) -> bool:
    return folded_name(column) in names


def is_known_name(name: str) -> bool:
    return is_named(name, _KNOWN)


def names_words_and_tags(header: list[str]) -> bool:
    names = set(map(folded_name, header))
    names_words = not names.isdisjoint([*WORD_NAMES, "text"])
    return names_words and not names.isdisjoint([*TAG_NAMES, *GUESS_NAMES, *OTHER_TAG_NAMES])


def names_columns(cells: list[str]) -> bool:
    """Whether a row has two known names, which no row of data would."""
    is_short = all(len(cell.split()) <= 4 for cell in cells)
    return is_short and (len(set(filter(is_known_name, cells))) > 1 or names_words_and_tags(cells))
