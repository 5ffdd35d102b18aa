"""Fitting gold data to a model whose labels are more, fewer or named otherwise."""

from collections.abc import Collection, Mapping

from tagwright.core.corpus import Corpus
from tagwright.errors import TagwrightError

_MOST_LISTED = 20


def listed(labels: Collection[str]) -> str:
    """For a message."""
    shown = ", ".join(sorted(labels)[:_MOST_LISTED])
    if len(labels) > _MOST_LISTED:
        return f"{shown} and {len(labels) - _MOST_LISTED:,} more"
    return shown


def check_chosen(labels: Collection[str], known: Collection[str]) -> None:
    if isinstance(labels, str):
        raise TypeError("labels takes a list, not a string")
    if not labels:
        raise TagwrightError(f"--labels names none; choose from {listed(known)}")
    for label in labels:
        if label not in known:
            raise TagwrightError(f"--labels: there is no label {label!r} to score; choose from {listed(known)}")


def renamed(corpus: Corpus, names: Mapping[str, str], model_labels: Collection[str]) -> Corpus:
    """`names` leads from the gold data's labels to the model's. Several may lead to one."""
    for gold, own in names.items():
        if gold not in corpus.labels:
            message = f"the gold data has no label {gold!r}; write GOLD=MODEL, with GOLD one of {listed(corpus.labels)}"
            raise TagwrightError(f"--rename: {message}")
        if own not in model_labels:
            message = f"the model has no label {own!r}; write GOLD=MODEL, with MODEL one of {listed(model_labels)}"
            raise TagwrightError(f"--rename: {message}")
    if all(gold == own for gold, own in names.items()):
        raise TagwrightError("--rename changes no label; leave it out")

    return corpus.relabelled(lambda label: names.get(label, label))
