"""One network, cut into the word part, which is cached, the context part and, for whole texts, the classifier head.

    features -> [word part] -> window sums -> [context part] -> emissions -> the head's loss
                                                             -> states -> pooling -> [classifier head] -> label scores

A tagging network has one member for each of its encoders. Members share nothing but the head. Each learns to tag by
itself, and in use their emissions are averaged.
"""

from collections.abc import Mapping
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.chain.tagset import TagSet
from tagwright.core.architecture import Architecture, Dropout
from tagwright.nn.classifier_head import ClassifierHead, pooled
from tagwright.nn.context import ContextPart, Reader, Scorer
from tagwright.nn.losses import HEADS, label_loss
from tagwright.nn.words import WordEncoder
from tagwright.text.words import bounds_of


class WordPart(nn.Module):
    """Features to [words, window * width]: what each word adds to the first layer from each place in the window."""

    def __init__(self, architecture: Architecture, sizes: Mapping[str, int], dropout: Dropout) -> None:
        super().__init__()
        members = [WordEncoder(architecture, sizes, dropout) for _ in architecture.encoders]
        self.members = nn.ModuleList(members)
        self.inputs = members[0].inputs
        self.window = architecture.window
        self.width = len(members) * architecture.window_width

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        rows: list[Tensor] = [member(inputs) for member in self.members]  # Each [words, window * window_width]
        if len(rows) == 1:  # Even a change of shape is a copy in ONNX.
            return rows[0]
        by_place = [part.unflatten(1, (self.window, -1)) for part in rows]  # Each [words, window, window_width]
        return torch.cat(by_place, 2).flatten(1)


class Network(nn.Module):
    word: WordPart
    context: ContextPart

    def forward(self, words: dict[str, Tensor], windows: Tensor, positions: dict[str, Tensor]) -> Tensor:
        """`words` describes a batch's distinct words, and `windows` [words, window] says which stand around each.

        An index past the last distinct word is a dropped token, which adds nothing.
        """
        window, width = windows.shape[1], self.word.width
        rows = functional.pad(self.word(words), (0, 0, 0, 1))  # [distinct + 1, window * width]
        slices = rows.view(-1, width)  # [(distinct + 1) * window, width]
        chosen = windows * window + torch.arange(window, device=windows.device)  # [words, window]
        sums = slices.index_select(0, chosen.flatten()).view(*windows.shape, width).sum(1)  # [words, width]
        outputs: Tensor = self.context({"sums": sums, **positions})
        return outputs

    def train(self, mode: bool = True) -> Self:
        """Frozen members stay free of noise, so that the others learn beside them as they will run."""
        super().train(mode)
        for member in [*self.word.members, *self.context.members]:
            is_learning = all(parameter.requires_grad for parameter in member.parameters())
            member.train(mode and is_learning)
        return self

    def loss(self, scores: Tensor, allowed: np.ndarray, sentences: np.ndarray) -> Tensor:
        """The summed loss. `allowed` is true for each row's right answer, or for all that may be right."""
        raise NotImplementedError


class TagNetwork(Network):
    def __init__(self, architecture: Architecture, sizes: Mapping[str, int], tags: TagSet, dropout: Dropout) -> None:
        super().__init__()
        self.word = WordPart(architecture, sizes, dropout)
        sizes = {**sizes, "tags": len(tags)}
        members: list[Reader] = [Scorer(name, architecture, sizes, dropout) for name in architecture.encoders]
        self.context = ContextPart(members, is_sum=architecture.combination == "sum")
        self.head = HEADS[architecture.head](tags)

    def loss(self, scores: Tensor, allowed: np.ndarray, sentences: np.ndarray) -> Tensor:
        """`scores` [members * words, tags] are the emissions of each member that learns apart."""
        members = len(scores) // len(allowed)
        repeated_sentences = bounds_of(np.tile(np.diff(sentences), members))
        loss: Tensor = self.head(scores, np.tile(allowed, (members, 1)), repeated_sentences)
        return loss


class TextNetwork(Network):
    def __init__(
        self, architecture: Architecture, sizes: Mapping[str, int], dropout: Dropout, *, pairs: bool, multiple: bool
    ) -> None:
        """With `multiple`, a text may have any number of labels."""
        super().__init__()
        self.word = WordPart(architecture, sizes, dropout)
        reader = Reader(architecture.encoders[0], architecture, sizes, dropout)
        self.context = ContextPart([reader])
        self._pooling = architecture.pooling
        self._multiple = multiple
        width = reader.encoder.width * len(self._pooling)
        # The attribute's name is that of the classifier head's saved graph.
        self.verdict = ClassifierHead(architecture, width, sizes["labels"], pairs, dropout)

    def forward(self, words: dict[str, Tensor], windows: Tensor, positions: dict[str, Tensor]) -> Tensor:
        states = super().forward(words, windows, positions)  # [words, state width]
        by_text = pooled(states, positions["texts"], self._pooling)  # [texts, kinds * state width]
        by_example = by_text.view(-1, self.verdict.width)  # The two texts of a pair come side by side.
        scores: Tensor = self.verdict({"pooled": by_example})  # [examples, labels]
        return scores

    def loss(self, scores: Tensor, allowed: np.ndarray, sentences: np.ndarray) -> Tensor:
        return label_loss(scores, allowed, self._multiple)
