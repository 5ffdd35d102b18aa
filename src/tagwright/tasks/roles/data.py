"""Semantic roles as data."""

from collections.abc import Sequence

from tagwright.core.examples import RoleSentence, Sentence
from tagwright.tasks.spans.sentence_data import SentenceData


class RoleData(SentenceData[RoleSentence]):
    def distinct_sentences(self, example: RoleSentence) -> Sequence[Sentence]:
        return [Sentence(example.words, [], lines=example.lines)]  # A network reads it again for each frame.
