"""All that depends on a word alone."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.core.architecture import Architecture, Dropout
from tagwright.nn.cells import Lstm
from tagwright.nn.noise import PooledDropout
from tagwright.text.features import CASING, CHARACTER_COUNT, FEATURE_COUNT, PREFIXES, SHAPE, WORD
from tagwright.text.layout import places_read

_CHARACTER_WIDTH = 25
# Two features would be drowned by nine.
_LOOK_WEIGHT = 3


def _embedding(rows: int, width: int, scale: float, *, is_large: bool = False) -> nn.Embedding:
    """Row 0 stands for what is absent or was never seen, and stays zero."""
    embedding = nn.Embedding(rows + 1, width, padding_idx=0, sparse=is_large)
    embedding.weight.data *= scale
    return embedding


def _withheld(values: Tensor, rate: float | Tensor, shape: tuple[int, ...]) -> Tensor:
    """Zeros in place of some rows or ids, so that what is unknown comes as no surprise."""
    return values * (torch.rand(shape) >= rate).to(values.device)


def _feature_rates(dropout: Dropout) -> Tensor:
    rates = torch.full((FEATURE_COUNT,), dropout.affixes)
    rates[CASING], rates[SHAPE], rates[WORD] = 0, dropout.shape, dropout.word_identity
    return rates


class Part(nn.Module):
    width: int
    inputs: tuple[str, ...]  # What it needs of `tagwright.text.featuriser`.


class Vectors(Part):
    """Pretrained vectors, frozen."""

    inputs = ("vectors",)

    def __init__(self, width: int, dropout: Dropout) -> None:
        super().__init__()
        self.width = width
        self._rate = dropout.whole_vector

    def forward(self, vectors: Tensor) -> Tensor:
        return _withheld(vectors, self._rate, (len(vectors), 1)) if self.training else vectors


class Tuned(Part):
    """A word's pretrained vector plus a learned change or, if there are none, an embedding that starts at random."""

    def __init__(self, rows: int, pretrained_width: int, architecture: Architecture, dropout: Dropout) -> None:
        super().__init__()
        # Each filter reads both channels and adds the results, so it may as well read their sum.
        self._channels = 2 if architecture.vectors == "multichannel" else 1
        self.inputs = ("word", "vectors") if pretrained_width else ("word",)
        self.width = pretrained_width or architecture.embedding_width
        self.embedding = _embedding(rows, self.width, scale=0 if pretrained_width else 0.1, is_large=True)
        # Without its change a word still has its vector. Without an embedding from random, it has nothing.
        self._rate = dropout.word_identity if pretrained_width else dropout.word_identity / 8

    def forward(self, word: Tensor, vectors: Tensor | None = None) -> Tensor:
        rows: Tensor = self.embedding((_withheld(word, self._rate, word.shape) if self.training else word)[:, 0])
        return rows if vectors is None else rows + self._channels * vectors


class Casing(Part):
    inputs = ("casing",)

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.embedding = _embedding(rows, width, scale=max(1, 6 / width**0.5))  # A few numbers beside hundreds.

    def forward(self, casing: Tensor) -> Tensor:
        rows: Tensor = self.embedding(casing[:, 0])
        return rows


class Spelling(Part):
    """Two sums of embeddings: one for the word's casing and shape, one for the word itself and its affixes."""

    inputs = ("spelling",)

    def __init__(self, rows: int, width: int, dropout: Dropout) -> None:
        super().__init__()
        self.width = 2 * width
        self.embedding = _embedding(rows, width, scale=0.1)
        self._affix_rate, self._rates = dropout.affixes, _feature_rates(dropout)

    def forward(self, features: Tensor) -> Tensor:
        if not self.training:  # Summing over the first axis, with no weights, is what ONNX Runtime does fastest.
            look, letters = (self.embedding(part).sum(0) for part in (features.T[:WORD], features.T[WORD:]))
            return torch.cat([_LOOK_WEIGHT * look, letters], 1)
        rows = self.embedding(_withheld(features, self._rates, features.shape).T)
        # A dropped shape or word stands for an unknown one. Affixes go missing only here, so the rest make up for them.
        letters = rows[WORD] + rows[PREFIXES:].sum(0) / (1 - self._affix_rate)
        return torch.cat([_LOOK_WEIGHT * rows[:WORD].sum(0), letters], 1)


class Indicators(Part):
    """A weight for each spelling feature, place in the window and unit, as a conventional CRF has."""

    inputs = ("indicators",)

    def __init__(self, rows: int, width: int, dropout: Dropout) -> None:
        super().__init__()
        self.embedding = _embedding(rows, width, scale=0, is_large=True)
        like = torch.tensor([*range(FEATURE_COUNT), WORD])  # The last is the word as it is spelled.
        self._rates = _feature_rates(dropout)[like]
        self._rescaled = torch.where(like < PREFIXES, 1, 1 / (1 - dropout.affixes))

    def forward(self, features: Tensor) -> Tensor:
        if not self.training:
            sums: Tensor = self.embedding(features.T).sum(0)
            return sums
        kept, weights = _withheld(features, self._rates, features.shape), self._rescaled.to(features.device)
        return (self.embedding(kept) * weights.unsqueeze(1)).sum(1)  # type: ignore[no-any-return]


class CharacterCnn(Part):
    """Filters over three characters at a time, and the maximum of each."""

    inputs = ("characters",)

    def __init__(self, rows: int, filters: int) -> None:
        super().__init__()
        self.width = filters
        self.embedding = _embedding(rows, _CHARACTER_WIDTH, scale=1)
        self.filters = nn.Linear(3 * _CHARACTER_WIDTH, filters, bias=False)  # Padding scores 0, whatever its length.

    def forward(self, characters: Tensor) -> Tensor:
        rows = self.embedding(characters)  # [words, characters, width]
        peaks: Tensor = self.filters(torch.cat([rows[:, :-2], rows[:, 1:-1], rows[:, 2:]], 2)).amax(1)
        return peaks.relu()


class CharacterLstm(Part):
    """The last state of each direction of a BiLSTM."""

    inputs = ("characters",)

    def __init__(self, rows: int, size: int) -> None:
        super().__init__()
        self.width = 2 * size
        self.embedding = _embedding(rows, _CHARACTER_WIDTH, scale=2)
        self.lstm = Lstm(_CHARACTER_WIDTH, size, directions=2)

    def forward(self, characters: Tensor) -> Tensor:
        places = torch.arange(CHARACTER_COUNT, device=characters.device).view(-1, 1, 1)
        last = (places * (characters.T.unsqueeze(2) > 0)).amax(0)  # The closing mark is never unknown.
        states = self.lstm(torch.cat([self.embedding(characters.T), (places > last).float()], 2))
        forward, backward = states.split(self.lstm.size, 2)  # [characters, words, size]
        return 2 * torch.cat([(forward * (places == last)).sum(0), backward[0]], 1)


def keyed_inputs(architecture: Architecture) -> list[str]:
    """The vocabularies that the word part needs."""
    names = [] if architecture.features == "none" else [str(architecture.features)]
    names += ["word"] * (architecture.vectors in ("tuned", "multichannel"))
    return names + ["characters"] * (architecture.characters != "none")


def _parts(architecture: Architecture, sizes: Mapping[str, int], dropout: Dropout) -> dict[str, Part]:
    parts: dict[str, Part] = {}
    if sizes["vectors"] and architecture.vectors == "static":
        parts["vectors"] = Vectors(sizes["vectors"], dropout)
    if "word" in sizes:
        parts["tuned"] = Tuned(sizes["word"], sizes["vectors"], architecture, dropout)
    if "spelling" in sizes:
        parts["spelling"] = Spelling(sizes["spelling"], architecture.feature_width, dropout)
    if "casing" in sizes:
        parts["casing"] = Casing(sizes["casing"], architecture.feature_width)
    if "characters" in sizes:
        reader = CharacterCnn if architecture.characters == "cnn" else CharacterLstm
        parts["characters"] = reader(sizes["characters"], architecture.character_width)
    return parts


class WordEncoder(nn.Module):
    """One member's share of the word part."""

    def __init__(self, architecture: Architecture, sizes: Mapping[str, int], dropout: Dropout) -> None:
        """`sizes` has the width of the vectors and the size of each vocabulary."""
        super().__init__()
        self._parts = _parts(architecture, sizes, dropout)
        self.parts = nn.ModuleDict(self._parts)
        self.input_dropout, self.word_dropout = PooledDropout(dropout.inputs), PooledDropout(dropout.word)
        width, row = sum(part.width for part in self._parts.values()), architecture.window * architecture.window_width
        # Gated, so that casing can change what a vector means: most vectors are the same for "bush" and "Bush".
        self.gated = nn.Linear(width, 2 * architecture.word_width) if width and architecture.word_width else None
        self.places = nn.Linear(architecture.word_width or width, row) if width else None
        self.indicators = Indicators(sizes["indicators"], row, dropout) if "indicators" in sizes else None
        used = [*self._parts.values(), *filter(None, [self.indicators])]
        self.inputs = list(dict.fromkeys(name for part in used for name in part.inputs))
        self.is_read: Tensor | None
        spans = places_read(architecture.window, architecture.filter_widths, architecture.window_width).tolist()
        is_read = torch.tensor([[first <= at < last] for at in range(architecture.window) for first, last in spans])
        self.register_buffer("is_read", None if is_read.all() or not width else is_read.float())

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        rows: Tensor | None = self.indicators(inputs["indicators"]) if self.indicators else None
        if self.places:
            features = [part(*(inputs[name] for name in part.inputs)) for part in self.parts.values()]  # type: ignore[union-attr]
            words = self.input_dropout(torch.cat(features, 1))
            if self.gated:
                words = self.word_dropout(functional.glu(self.gated(words)))
            weights = self.places.weight if self.is_read is None else self.places.weight * self.is_read
            dense = functional.linear(words, weights, self.places.bias)
            rows = dense if rows is None else rows + dense
        assert rows is not None
        return rows
