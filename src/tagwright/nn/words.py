"""All that depends on a word alone."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.nn.architecture import Architecture, Dropout
from tagwright.nn.noise import PooledDropout
from tagwright.text.features import CASING, FEATURE_COUNT, PREFIXES, SHAPE, WORD

_CHARACTER_WIDTH = 24
# Two features would be drowned by nine.
_LOOK_WEIGHT = 3


def _embedding(rows: int, width: int, scale: float) -> nn.Embedding:
    """Row 0 stands for what is absent or was never seen, and stays zero."""
    embedding = nn.Embedding(rows + 1, width, padding_idx=0)
    embedding.weight.data *= scale
    return embedding


class Vectors(nn.Module):
    """Pretrained vectors, which stay frozen. Some are withheld, so that words without one are no surprise."""

    def __init__(self, width: int, dropout: Dropout) -> None:
        super().__init__()
        self.width = width
        self._rate = dropout.whole_vector

    def forward(self, vectors: Tensor) -> Tensor:
        return vectors * (torch.rand_like(vectors[:, :1]) >= self._rate) if self.training else vectors


class Spelling(nn.Module):
    """Two sums of embeddings: one for the word's casing and shape, one for the word itself and its affixes."""

    def __init__(self, rows: int, width: int, dropout: Dropout) -> None:
        super().__init__()
        self.width = 2 * width
        self.embedding = _embedding(rows, width, scale=0.1)
        self._affix_rate = dropout.affixes
        self._rates = torch.full((FEATURE_COUNT,), dropout.affixes)
        self._rates[CASING], self._rates[SHAPE], self._rates[WORD] = 0, dropout.shape, dropout.word_identity

    def forward(self, features: Tensor) -> Tensor:
        if not self.training:  # Summing over the first axis, with no weights, is what ONNX Runtime does fastest.
            look, letters = (self.embedding(part).sum(0) for part in (features.T[:WORD], features.T[WORD:]))
            return torch.cat([_LOOK_WEIGHT * look, letters], 1)
        rows = self.embedding((features * (torch.rand(features.shape) >= self._rates).to(features.device)).T)
        # A dropped shape or word stands for an unknown one. Affixes go missing only here, so the rest make up for them.
        letters = rows[WORD] + rows[PREFIXES:].sum(0) / (1 - self._affix_rate)
        return torch.cat([_LOOK_WEIGHT * rows[:WORD].sum(0), letters], 1)


class CharacterCnn(nn.Module):
    """Filters over three characters at a time, and the maximum of each."""

    def __init__(self, rows: int, filters: int) -> None:
        super().__init__()
        self.width = filters
        self.embedding = _embedding(rows, _CHARACTER_WIDTH, scale=1)
        self.filters = nn.Linear(3 * _CHARACTER_WIDTH, filters, bias=False)  # Padding scores 0, whatever its length.

    def forward(self, characters: Tensor) -> Tensor:
        rows = self.embedding(characters)  # [words, characters, width]
        peaks: Tensor = self.filters(torch.cat([rows[:, :-2], rows[:, 1:-1], rows[:, 2:]], 2)).amax(1)
        return peaks.relu()


class WordEncoder(nn.Module):
    """One member's share of the word part."""

    def __init__(self, architecture: Architecture, sizes: Mapping[str, int], dropout: Dropout) -> None:
        """`sizes` has the width of the vectors and the size of each vocabulary."""
        super().__init__()
        parts: dict[str, Spelling | Vectors | CharacterCnn] = {}
        if sizes["vectors"]:
            parts["vectors"] = Vectors(sizes["vectors"], dropout)
        parts["spelling"] = Spelling(sizes["spelling"], architecture.feature_width, dropout)
        if architecture.character_filters:
            parts["characters"] = CharacterCnn(sizes["characters"], architecture.character_filters)
        self.inputs = list(parts)
        self.parts = nn.ModuleDict(parts)
        self.input_dropout, self.word_dropout = PooledDropout(dropout.inputs), PooledDropout(dropout.word)
        # Gated, so that casing can change what a vector means: most vectors are the same for "bush" and "Bush".
        self.gated = nn.Linear(sum(part.width for part in parts.values()), 2 * architecture.word_width)
        self.places = nn.Linear(architecture.word_width, architecture.window * architecture.window_width)

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        features = torch.cat([part(inputs[name]) for name, part in self.parts.items()], 1)
        rows: Tensor = self.places(self.word_dropout(functional.glu(self.gated(self.input_dropout(features)))))
        return rows
