"""The document feature: a word's tag also depends on its sentence, its document and its other mentions there."""

import torch
from torch import Tensor, nn
from torch.nn import functional


def _group_sums(values: Tensor, groups: Tensor, shares: Tensor) -> Tensor:
    """A row for each of `shares`."""
    zeros = shares * values.new_zeros(values.shape[1])  # One operator in ONNX, where asking for a shape takes seven.
    if not torch.onnx.is_in_onnx_export():
        return zeros.index_add(0, groups, values)
    # The exporter's own translation takes twelve operators, and three of them copy everything.
    return torch.onnx.ops.symbolic(
        "ScatterND", (zeros, groups[:, None], values), {"reduction": "add"}, dtype=values.dtype, shape=zeros.shape
    )


class DocumentLayer(nn.Module):
    """Each word writes a short note, and a small second layer reads it with the means of other words' notes."""

    inputs = ("sentence_of", "sentence_share", "section_of", "section_share", "mention_of", "mention_share")

    def __init__(self, width: int, note_width: int) -> None:
        super().__init__()
        self.note = nn.Linear(width, note_width)
        self.own, self.sentence, self.section, self.mentions = (
            nn.Linear(note_width, note_width, bias=False) for _ in range(4)
        )

    def forward(self, states: Tensor, inputs: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The notes, and what the second layer makes of them."""
        sentence_of, sentence_share, section_of, section_share, mention_of, mention_share = (
            inputs[name] for name in self.inputs
        )
        notes = self.note(states)  # [words, note width]
        sentences = _group_sums(notes, sentence_of, sentence_share)
        sections = _group_sums(sentences, section_of, section_share) * section_share
        topics = self.sentence(sentences * sentence_share) + functional.embedding(section_of, self.section(sections))
        mentions = functional.embedding(mention_of, _group_sums(notes, mention_of, mention_share))
        others = self.mentions((mentions - notes) * mention_share)
        return notes, (self.own(notes) + others + functional.embedding(sentence_of, topics)).relu()
