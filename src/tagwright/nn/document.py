"""The document feature: a word's tag also depends on its sentence, its document and its other mentions there."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.nn.groups import reduce_groups


class DocumentLayer(nn.Module):
    """Each word writes a short note. A second layer reads it with the mean note of each group that the word is in."""

    inputs = ("sentence_of", "sentence_share", "section_of", "section_share", "mention_of", "mention_share")

    def __init__(self, width: int, note_width: int) -> None:
        super().__init__()
        self.note = nn.Linear(width, note_width)
        self.sentence, self.section, self.mentions = (nn.Linear(note_width, note_width, bias=False) for _ in range(3))
        self.zeros: Tensor
        self.register_buffer("zeros", torch.zeros(note_width))

    def forward(self, states: Tensor, inputs: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The notes, and what the second layer makes of them. Groups are few, so reading their means is cheap."""
        sentence_of, sentence_share, section_of, section_share, mention_of, mention_share = (
            inputs[name] for name in self.inputs
        )
        notes = self.note(states)  # [words, note width]
        sentences = self._sums(notes, sentence_of, sentence_share)
        sections = self.section(self._sums(sentences, section_of, section_share) * section_share)
        topics = self.sentence(sentences * sentence_share) + functional.embedding(section_of, sections)
        mentions = self.mentions(self._sums(notes, mention_of, mention_share) * mention_share)
        mixed = notes + functional.embedding(sentence_of, topics) + functional.embedding(mention_of, mentions)
        return notes, mixed.relu()

    def _sums(self, values: Tensor, groups: Tensor, shares: Tensor) -> Tensor:
        return reduce_groups(shares * self.zeros, groups, values, "add")
