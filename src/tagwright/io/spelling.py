"""One spelling for each label."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from tagwright.core.corpus import Corpus
from tagwright.core.examples import Example
from tagwright.core.notes import Notes
from tagwright.io.tags import folded

AnyExample = TypeVar("AnyExample", bound=Example)


def one_spelling(examples: Sequence[AnyExample], notes: Notes, known: Iterable[str] = ()) -> list[AnyExample]:
    """Labels of raw text that differ only in case or Unicode form become the `known` one, or else the commonest."""
    counts = Counter(label for example in examples for label in example.text_labels)
    usual = {folded(label): label for label, _ in reversed(counts.most_common())}
    usual |= {folded(label): label for label in known}
    changes = {label: usual[folded(label)] for label in counts if usual[folded(label)] != label}
    if not changes:
        return list(examples)

    def respelled(example: AnyExample) -> AnyExample:
        odd = [label for label in example.text_labels if label in changes]
        for label in odd:
            notes.add(f"labels {label!r}, read as {changes[label]!r}", example.place)
        return example.relabelled(lambda label: changes.get(label, label)) if odd else example

    return list(map(respelled, examples))


def spelled_like(corpus: Corpus, known: Iterable[str]) -> Corpus:
    return replace(corpus, examples=one_spelling(corpus.examples, corpus.notes, known))
