"""The document layer: a word's tag also depends on its sentence, its document and its other mentions there."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.nn.groups import reduce_groups


class DocumentLayer(nn.Module):
    """Makes a short summary of each word's state, and mixes it with the mean summary of each group that it is in.

    The groups are its sentence, its section, and its mentions in that section. For each of these, an input "..._of"
    says which group a row is in, and "..._share" is one over each group's number of words.
    """

    inputs = ("sentence_of", "sentence_share", "section_of", "section_share", "mention_of", "mention_share")

    def __init__(self, width: int, summary_width: int) -> None:
        super().__init__()
        self.note = nn.Linear(width, summary_width)  # Makes the summaries. Saved graphs know it by this name.
        self.sentence = nn.Linear(summary_width, summary_width, bias=False)
        self.section = nn.Linear(summary_width, summary_width, bias=False)
        self.mentions = nn.Linear(summary_width, summary_width, bias=False)
        self.zeros: Tensor
        self.register_buffer("zeros", torch.zeros(summary_width))

    def forward(self, states: Tensor, inputs: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The summaries, alone and mixed. Groups are few, so reading their means is cheap."""
        sentence_of, sentence_share = inputs["sentence_of"], inputs["sentence_share"]  # [words], [sentences, 1]
        section_of, section_share = inputs["section_of"], inputs["section_share"]  # [sentences], [sections, 1]
        mention_of, mention_share = inputs["mention_of"], inputs["mention_share"]  # [words], [mention groups, 1]
        summaries = self.note(states)  # [words, summary_width]

        sentence_sums = self._sums(summaries, sentence_of, sentence_share)  # [sentences, summary_width]
        section_sums = self._sums(sentence_sums, section_of, section_share)  # [sections, summary_width]
        by_section = self.section(section_sums * section_share)
        by_sentence = self.sentence(sentence_sums * sentence_share) + functional.embedding(section_of, by_section)
        mention_sums = self._sums(summaries, mention_of, mention_share)  # [mention groups, summary_width]
        by_mention = self.mentions(mention_sums * mention_share)

        mixed = summaries + functional.embedding(sentence_of, by_sentence)
        mixed = mixed + functional.embedding(mention_of, by_mention)  # [words, summary_width]
        return summaries, mixed.relu()

    def _sums(self, values: Tensor, groups: Tensor, shares: Tensor) -> Tensor:
        start = shares * self.zeros  # Zeros with a row for each group, however many the graph is given.
        return reduce_groups(start, groups, values, "add")
