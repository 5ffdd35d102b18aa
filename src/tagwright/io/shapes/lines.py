"""One labelled text a line: with fastText's `__label__` markers, after a word that is its label, or as a tree."""

import re
from collections import Counter

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText
from tagwright.io.inputs import Certainty, Input
from tagwright.io.shares import share_true
from tagwright.io.tags import are_span_tags

FASTTEXT_PREFIX = "__label__"
_MARKER = re.compile(rf"(?<!\S){FASTTEXT_PREFIX}(\S+)\s*")
_TREE = re.compile(r"\((\d+) .*\)")
_LEAF = re.compile(r"\(\d+ ([^()]+)\)")
_LABEL = re.compile(r"[-+]?\w[\w.:/&#+|-]*")


def _unquoted(line: str) -> str:
    """Written as one column of a CSV file, a line with a comma or a quote comes in quotes."""
    return line[1:-1].replace('""', '"') if line.startswith(f'"{FASTTEXT_PREFIX}') and line.endswith('"') else line


def fasttext_certainty(source: Input) -> Certainty:
    """A comma straight after the label, and then more, is a CSV file's."""
    markers = filter(None, map(_MARKER.search, map(_unquoted, source.filled_head)))
    labels = [marker[1] for marker in markers if "," not in marker[1].rstrip(",")]
    is_json = source.first_line.lstrip().startswith("{")
    return Certainty.DECLARED if len(labels) > len(source.filled_head) / 2 and not is_json else Certainty.NONE


def read_fasttext(source: Input) -> Corpus[LabelledText]:
    examples = []
    for place, given in source.placed_lines():
        line = _unquoted(given)
        names = (name.rstrip(",") for glued in _MARKER.findall(line) for name in glued.split(FASTTEXT_PREFIX))
        labels = dict.fromkeys(source.label(name, place) for name in names)
        examples.append(LabelledText(text=_MARKER.sub("", line).rstrip(), labels=list(labels), place=place))
    return Corpus(examples)


def label_first_certainty(source: Input) -> Certainty:
    """The first words of a text also repeat, but unlike labels they turn up all through the lines."""
    lines = [line.split() for line in source.filled_head]
    labels = Counter(words[0] for words in lines if words)
    if not labels or len(labels) > max(2, len(lines) / 4) or not all(map(_LABEL.fullmatch, labels)):
        return Certainty.NONE
    rest = Counter(word for words in lines for word in words[1:])
    if not rest or are_span_tags(labels + rest):
        return Certainty.NONE
    if all(label.lstrip("+-").isdigit() for label in labels):
        return Certainty.LOOSE
    folded = set(map(str.lower, labels))
    inside = sum(count for word, count in rest.items() if word.lower() in folded)
    turn_up_inside = inside > rest.total() / 30
    go_on_in_lower_case = share_true(len(words) > 1 and words[1].islower() for words in lines) > 0.5
    open_sentences = all(map(str.istitle, labels)) and go_on_in_lower_case and not "".join(rest).islower()
    never_repeat = len(labels) == len(lines)
    return Certainty.NONE if turn_up_inside or open_sentences or never_repeat else Certainty.LOOSE


def read_label_first(source: Input) -> Corpus[LabelledText]:
    examples = []
    for place, line in source.placed_lines():
        label, *text = line.split(None, 1)
        examples.append(LabelledText(text="".join(text), labels=[source.label(label, place)], place=place))
    return Corpus(examples)


def tree_certainty(source: Input) -> Certainty:
    are_trees = source.filled_head and all(_TREE.fullmatch(line.strip()) for line in source.filled_head[:10])
    return Certainty.DECLARED if are_trees else Certainty.NONE


def read_trees(source: Input) -> Corpus[LabelledText]:
    """Like `(3 (2 Very) (4 good))`, with a number for each phrase. Only the whole sentence's is read."""
    examples = []
    for place, line in source.placed_lines():
        tree = _TREE.fullmatch(line)
        labels = [source.label(tree[1], place)] if tree else []
        examples.append(LabelledText(text=" ".join(_LEAF.findall(line)), labels=labels, place=place))
        if line.count("(") > 1:
            source.notes.add("trees whose phrases have labels of their own, which are left out", place)
    return Corpus(examples)
