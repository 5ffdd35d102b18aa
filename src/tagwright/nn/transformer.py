"""A pretrained encoder under a layer of our own, and our losses on top.

passages -> [backbone] -> [output layer] -> each piece's scores -> mean over an answer's places -> loss
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.checkpoint import checkpoint

from tagwright.text.passages import Passage

Loss = Callable[[Tensor, np.ndarray, np.ndarray], Tensor]  # Of scores, the allowed answers and the sentences' bounds.

_PIECES_AT_ONCE = 1024  # With their padding.
_MOST_PADDING = 64  # More would cost more time than another call.
_MOST_KEPT_PIECES = 4096  # Learning keeps a megabyte for each. Beyond so many, states are computed twice instead.
_OUTPUT_DROPOUT = 0.1


class PieceScorer(nn.Module):
    """Pieces to their scores. `backbone` is a Hugging Face model."""

    def __init__(self, backbone: Any, output: nn.Module) -> None:
        super().__init__()
        self.backbone, self.output = backbone, output
        takes_segments = "token_type_ids" in inspect.signature(backbone.forward).parameters
        self._reads_segments = takes_segments and getattr(backbone.config, "type_vocab_size", 0) > 1

    @classmethod
    def new(cls, backbone: Any, biases: Tensor) -> "PieceScorer":
        """The embeddings of pieces stay as they are. That saves time, and keeps unseen pieces in step with the rest."""
        backbone.get_input_embeddings().requires_grad_(False)
        output = nn.Linear(backbone.config.hidden_size, len(biases))
        output.bias.data = biases
        return cls(backbone, nn.Sequential(nn.Dropout(_OUTPUT_DROPOUT), output))

    def forward(self, pieces: Tensor, segments: Tensor, is_real: Tensor | None = None) -> Tensor:
        """[passages, pieces] to [passages, pieces, outputs]"""
        of_pairs = {"token_type_ids": segments} if self._reads_segments else {}
        rows = self.backbone(input_ids=pieces, attention_mask=is_real, **of_pairs)[0]
        if rows.dim() == 2:  # A finished classifier has one row for a whole passage.
            rows = rows.unsqueeze(1).expand(-1, pieces.shape[1], -1)
        scores: Tensor = self.output(rows)
        return scores

    def answers(self, passages: Sequence[Passage]) -> Tensor:
        """[answers, outputs]"""
        saves_memory = self.training and sum(len(passage.pieces) for passage in passages) > _MOST_KEPT_PIECES
        scores, owners = [], []
        for group in _groups(passages):
            inputs = self.padded(group)
            rows = checkpoint(self, *inputs, use_reentrant=False) if saves_memory else self(*inputs)
            for its_rows, passage in zip(rows, group, strict=True):
                scores.append(its_rows[torch.from_numpy(passage.places)])
                owners.append(torch.from_numpy(passage.owners))
        placed, owner_of = torch.cat(scores), torch.cat(owners).to(self.backbone.device)
        counts = owner_of.bincount().unsqueeze(1)
        return placed.new_zeros(len(counts), placed.shape[1]).index_add(0, owner_of, placed) / counts

    def padded(self, passages: Sequence[Passage]) -> tuple[Tensor, Tensor, Tensor]:
        """The arguments of `forward`."""

        def rows(arrays: list[np.ndarray], padding: int) -> Tensor:
            tensors = list(map(torch.from_numpy, arrays))
            return pad_sequence(tensors, batch_first=True, padding_value=padding).to(self.backbone.device)

        pieces = rows([passage.pieces for passage in passages], self.backbone.config.pad_token_id or 0)
        segments = rows([passage.segments for passage in passages], 0)
        return pieces, segments, rows([np.ones_like(passage.pieces) for passage in passages], 0)


class TransformerNetwork(nn.Module):
    def __init__(self, scorer: PieceScorer, head: Loss) -> None:
        super().__init__()
        self.scorer, self.head = scorer, head

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        return self.scorer.answers(passages)

    def loss(self, scores: Tensor, allowed: np.ndarray, sentences: np.ndarray) -> Tensor:
        return self.head(scores, allowed, sentences)


def _groups(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    """Of about one length each, the longest first."""
    group: list[Passage] = []
    padding = 0
    for passage in sorted(passages, key=lambda passage: -len(passage.pieces)):
        if group:
            longest = len(group[0].pieces)
            padding += longest - len(passage.pieces)
            if padding > _MOST_PADDING or longest * (len(group) + 1) > _PIECES_AT_ONCE:
                yield group
                group, padding = [], 0
        group.append(passage)
    if group:
        yield group
