"""Semantic roles as data."""

from collections.abc import Sequence

from tagwright.core.examples import RoleSentence, Sentence
from tagwright.tasks.spans.data import SentenceRules


class RoleData(SentenceRules[RoleSentence]):
    def distinct_sentences(self, example: RoleSentence) -> Sequence[Sentence]:
        return example.sentences[:1]  # The others are the same words, once for each frame.
