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
# A word's look is its casing and shape. Those two features would be drowned by the nine of its letters.
_LOOK_WEIGHT = 3


def _embedding(rows: int, width: int, scale: float, *, is_large: bool = False) -> nn.Embedding:
    """Row 0 stands for what is absent or was never seen, and stays zero."""
    embedding = nn.Embedding(rows + 1, width, padding_idx=0, sparse=is_large)
    embedding.weight.data *= scale
    return embedding


def _withheld(values: Tensor, rate: float | Tensor, shape: tuple[int, ...]) -> Tensor:
    """Zeros in place of some rows or ids, so that what is unknown comes as no surprise."""
    is_kept = torch.rand(shape) >= rate
    return values * is_kept.to(values.device)


def _feature_rates(dropout: Dropout) -> Tensor:
    rates = torch.full((FEATURE_COUNT,), dropout.affixes)
    rates[CASING] = 0
    rates[SHAPE] = dropout.shape
    rates[WORD] = dropout.word_identity
    return rates


class Part(nn.Module):
    """One kind of feature to [words, width]."""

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
        if self.training:
            return _withheld(vectors, self._rate, (len(vectors), 1))
        return vectors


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
        """`word` [words, 1] and `vectors` [words, width] to [words, width]"""
        if self.training:
            word = _withheld(word, self._rate, word.shape)
        rows: Tensor = self.embedding(word[:, 0])
        if vectors is None:
            return rows
        return rows + self._channels * vectors


class Casing(Part):
    inputs = ("casing",)

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.embedding = _embedding(rows, width, scale=max(1, 6 / width**0.5))  # A few numbers beside hundreds.

    def forward(self, casing: Tensor) -> Tensor:
        rows: Tensor = self.embedding(casing[:, 0])  # [words, 1] to [words, width]
        return rows


class Spelling(Part):
    """Two sums of embeddings: one for the word's casing and shape, one for the word itself and its affixes."""

    inputs = ("spelling",)

    def __init__(self, rows: int, width: int, dropout: Dropout) -> None:
        super().__init__()
        self.width = 2 * width
        self.embedding = _embedding(rows, width, scale=0.1)
        self._affix_rate = dropout.affixes
        self._rates = _feature_rates(dropout)

    def forward(self, features: Tensor) -> Tensor:
        """[words, FEATURE_COUNT] to [words, self.width]"""
        if not self.training:  # Summing over the first axis, with no weights, is what ONNX Runtime does fastest.
            look_features, letter_features = features.T[:WORD], features.T[WORD:]
            look = self.embedding(look_features).sum(0)
            letters = self.embedding(letter_features).sum(0)
            return torch.cat([_LOOK_WEIGHT * look, letters], 1)
        rows = self.embedding(_withheld(features, self._rates, features.shape).T)  # [features, words, width]
        # A dropped shape or word stands for an unknown one. Affixes go missing only here, so the rest make up for them.
        letters = rows[WORD] + rows[PREFIXES:].sum(0) / (1 - self._affix_rate)
        look = rows[:WORD].sum(0)
        return torch.cat([_LOOK_WEIGHT * look, letters], 1)


class Indicators(Part):
    """A weight for each spelling feature, place in the window and unit, as a conventional CRF has."""

    inputs = ("indicators",)

    def __init__(self, rows: int, width: int, dropout: Dropout) -> None:
        super().__init__()
        self.embedding = _embedding(rows, width, scale=0, is_large=True)
        # Which spelling feature each column is treated as. The last is the word as it is spelled.
        columns = torch.tensor([*range(FEATURE_COUNT), WORD])
        self._rates = _feature_rates(dropout)[columns]
        self._rescaled = torch.where(columns < PREFIXES, 1, 1 / (1 - dropout.affixes))  # As in `Spelling`.

    def forward(self, features: Tensor) -> Tensor:
        """[words, FEATURE_COUNT + 1] to [words, window * window_width]"""
        if not self.training:
            sums: Tensor = self.embedding(features.T).sum(0)
            return sums
        kept = _withheld(features, self._rates, features.shape)
        weights = self._rescaled.to(features.device)
        rows: Tensor = self.embedding(kept)  # [words, features, window * window_width]
        return (rows * weights.unsqueeze(1)).sum(1)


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
        triples = torch.cat([rows[:, :-2], rows[:, 1:-1], rows[:, 2:]], 2)  # [words, characters - 2, 3 * width]
        peaks: Tensor = self.filters(triples).amax(1)  # [words, filters]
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
        """[words, characters] to [words, 2 * size]. Each word is a track, and its padding is gaps."""
        places = torch.arange(CHARACTER_COUNT, device=characters.device).view(-1, 1, 1)
        is_known = characters.T.unsqueeze(2) > 0  # [characters, words, 1]
        last_place = (places * is_known).amax(0)  # [words, 1]. The closing boundary symbol is never unknown.
        rows = self.embedding(characters.T)  # [characters, words, width]
        is_gap = (places > last_place).float()
        states = self.lstm(torch.cat([rows, is_gap], 2))
        forward, backward = states.split(self.lstm.size, 2)  # Each [characters, words, size]
        last_forward = (forward * (places == last_place)).sum(0)  # A mask picks each word's own last place.
        return 2 * torch.cat([last_forward, backward[0]], 1)


def keyed_inputs(architecture: Architecture) -> list[str]:
    """The vocabularies that the word part needs."""
    names: list[str] = []
    if architecture.features != "none":
        names.append(architecture.features)
    if architecture.vectors in ("tuned", "multichannel"):
        names.append("word")
    if architecture.characters != "none":
        names.append("characters")
    return names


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


def _read_mask(architecture: Architecture) -> Tensor | None:
    """[window * window_width, 1]: 1 where a unit reads a place and 0 elsewhere, or None if all read every place."""
    ranges = places_read(architecture.window, architecture.filter_widths, architecture.window_width).tolist()
    is_read = torch.tensor([[first <= place < stop] for place in range(architecture.window) for first, stop in ranges])
    return None if is_read.all() else is_read.float()


class WordEncoder(nn.Module):
    """One member's share of the word part."""

    def __init__(self, architecture: Architecture, sizes: Mapping[str, int], dropout: Dropout) -> None:
        """`sizes` has the width of the vectors and the size of each vocabulary."""
        super().__init__()
        self._parts = _parts(architecture, sizes, dropout)
        self.parts = nn.ModuleDict(self._parts)  # Registers them, but forgets their type.
        self.input_dropout = PooledDropout(dropout.inputs)
        self.word_dropout = PooledDropout(dropout.word)
        width = sum(part.width for part in self._parts.values())
        row_width = architecture.window * architecture.window_width
        # Gated, so that casing can change what a vector means: most vectors are the same for "bush" and "Bush".
        self.gated = nn.Linear(width, 2 * architecture.word_width) if width and architecture.word_width else None
        self.places = nn.Linear(architecture.word_width or width, row_width) if width else None
        self.indicators = Indicators(sizes["indicators"], row_width, dropout) if "indicators" in sizes else None
        names = [name for part in self._parts.values() for name in part.inputs]
        if self.indicators:
            names.extend(self.indicators.inputs)
        self.inputs = list(dict.fromkeys(names))  # Each once, in order.
        self.is_read: Tensor | None
        self.register_buffer("is_read", _read_mask(architecture) if width else None)

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        """[words, window * window_width], from the indicators, the other parts, or the sum of both."""
        rows: Tensor | None = self.indicators(inputs["indicators"]) if self.indicators else None
        if self.places:
            features = []
            for part in self._parts.values():
                its_inputs = [inputs[name] for name in part.inputs]
                features.append(part(*its_inputs))
            words = self.input_dropout(torch.cat(features, 1))  # [words, the parts' widths]
            if self.gated:
                words = self.word_dropout(functional.glu(self.gated(words)))  # [words, word_width]
            weights = self.places.weight if self.is_read is None else self.places.weight * self.is_read
            dense = functional.linear(words, weights, self.places.bias)
            rows = dense if rows is None else rows + dense
        assert rows is not None
        return rows
