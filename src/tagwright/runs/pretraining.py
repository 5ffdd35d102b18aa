"""Word vectors from raw text, by the ranking loss of Collobert et al. (2011).

A small network learns to score each window of words at least 1 higher than the same window with another word at its
centre. The text is read anew in each epoch, so memory does not depend on its length.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tagwright.engine.batching import batched
from tagwright.errors import TagwrightError
from tagwright.io.files import Source, check_exists, read_lines
from tagwright.io.guards import check_distinct
from tagwright.io.outputs import writing
from tagwright.io.vectors import Vectors, write_vectors
from tagwright.runs.options import Options
from tagwright.text.keys import KeyIndex
from tagwright.text.tokeniser import Tokeniser
from tagwright.text.tokens import Tokens
from tagwright.text.words import Words
from tagwright.training.cached_trainee import windows_of
from tagwright.training.loop import torch_settings
from tagwright.training.optimiser import Optimiser
from tagwright.training.presets import Preset

log = logging.getLogger(__name__)

_WINDOW, _HIDDEN = 11, 100
_RIVALS = 8  # Windows come in groups, and the others' centres are the wrong words for each.
_EPOCHS = 3
_BATCH = 2048
_BLOCK_CHARACTERS = 4_000_000  # Windows are shuffled within so much text.
_COMMON_SHARE = 1e-4  # Words that are commoner than this are at the centre less often than they occur.
_SETTINGS = Preset("pretrain", learning_rate=0.01, weight_decay=0.05, warm_up=0.02)
_FIRST_WORD = 2  # After the padding, and the row of all words that are too rare.


class Ranker(nn.Module):
    def __init__(self, words: int, width: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(_FIRST_WORD + words, width, sparse=True)
        self.embedding.weight.data *= 0.02
        self.around, self.centre = nn.Linear((_WINDOW - 1) * width, _HIDDEN), nn.Linear(width, _HIDDEN, bias=False)
        # Units start at a bend. A linear network could not tell whether a centre suits the words around it.
        self.around.bias.data = self.around.bias.data.sign()
        self.score = nn.Linear(_HIDDEN, 1, bias=False)

    def forward(self, windows: Tensor) -> Tensor:
        """The mean loss over [groups, rivals, window] words, whose centres come first.

        Within a group, each window is scored with each window's centre. Its own should win by 1:

                              centres
                            sat   red   of
            the cat _ on    own   -     -
            a big _ door    -     own   -
            one _ the       -     -     own
        """
        rows = self.embedding(windows)  # [groups, rivals, window, width]
        around = self.around(rows[:, :, 1:].flatten(2))  # [groups, rivals, hidden]
        centres = self.centre(rows[:, :, 0])  # [groups, rivals, hidden]
        hidden = functional.hardtanh(around.unsqueeze(2) + centres.unsqueeze(1))
        scores = self.score(hidden).squeeze(3)  # [groups, rivals, rivals]: by window, and then by centre
        own_scores = scores.diagonal(dim1=1, dim2=2).unsqueeze(2)
        is_wrong = windows[:, :, None, 0] != windows[:, None, :, 0]
        losses: Tensor = (1 - own_scores + scores).relu() * is_wrong
        return losses.sum() / is_wrong.sum().clamp(min=1)


def pretrain(
    texts: Sequence[Source],
    output: Source,
    *,
    width: int = 50,
    words: int = 100_000,
    least_count: int = 5,
    epochs: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    device: str = "cpu",
    encoding: str | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Vectors:
    """Learn vectors for the commonest words of these files, in lower case, and write them in word2vec's form."""
    if isinstance(texts, str):
        raise TypeError("pretrain takes a list of files, not a string")
    Options(epochs=epochs, seed=seed, threads=threads, device=device)  # It refuses bad values.
    epochs = epochs or _EPOCHS
    if not (1 <= width <= 1024 and 2 <= words <= 2_000_000):
        raise TagwrightError("the width must be from 1 to 1024, and the number of words from 2 to 2,000,000")
    for path in texts:
        check_exists(path)
        if not Path(path).is_file():
            raise TagwrightError("must be a file, because it is read several times", path)
    check_distinct(output, texts)
    # Opened first, so that a bad name fails at once.
    with writing(output, texts) as file, torch_settings(seed, threads):
        counts, total = _commonest(_blocks(texts, encoding), words, least_count)
        if len(counts) < 2:
            raise TagwrightError(f"fewer than two words occur {least_count} times; give more text")
        log.info("Learning %s vectors from %s words of text", f"{len(counts):,}", f"{total:,}")
        ranker, random = Ranker(len(counts), width).to(device), np.random.default_rng(seed)
        optimiser = Optimiser(ranker, _SETTINGS)
        for epoch in range(epochs):
            losses = []
            for windows, words_read in _batches(_blocks(texts, encoding), counts, total, random):
                loss = ranker(torch.from_numpy(windows).to(device))
                progress = (epoch + words_read / total) / epochs
                optimiser.step(loss, progress)
                losses.append(loss.item())
                if on_progress:
                    on_progress(progress)
            log.info("Epoch %d/%d: loss %.4f", epoch + 1, epochs, fmean(losses or [1]))
        vectors = Vectors(list(counts), ranker.embedding.weight[_FIRST_WORD:].detach().cpu().numpy())
        write_vectors(vectors, file, is_binary=".bin" in Path(output).suffixes)
    return vectors


def _blocks(paths: Sequence[Source], encoding: str | None) -> Iterator[Tokens]:
    tokeniser = Tokeniser()
    # Lines become long texts, which are quicker to cut. A blank line still ends each one's last sentence.
    runs_of_lines = (lines for path in paths for lines in batched(read_lines(path, encoding), len, _BLOCK_CHARACTERS))
    for block in batched(map("\n\n".join, runs_of_lines), len, _BLOCK_CHARACTERS):
        yield tokeniser(block)[0]


def _commonest(blocks: Iterator[Tokens], most: int, least_count: int) -> tuple[dict[str, int], int]:
    counts, total = Counter[str](), 0
    for tokens in blocks:
        _, firsts, its_counts = np.unique(tokens.words.normalised_folded_keys(), return_index=True, return_counts=True)
        for word, count in zip(tokens.words.take(firsts).normalised().strings(), its_counts.tolist(), strict=True):
            folded = "".join(letter.lower()[0] for letter in word)  # Letter by letter, as keys are folded.
            counts[folded] += count
        total += len(tokens.words.starts)
        if len(counts) > 20 * most + 1_000_000:  # Rare words would fill any memory in the end.
            counts = Counter(dict(counts.most_common(10 * most)))
    commonest = counts.most_common(most)
    # A file of vectors cannot hold a word with a space in it.
    return {word: count for word, count in commonest if count >= least_count and word.split() == [word]}, total


def _batches(
    blocks: Iterator[Tokens], counts: dict[str, int], total: int, random: np.random.Generator
) -> Iterator[tuple[np.ndarray, float]]:
    """Windows, and how many words of the text they have brought the epoch to."""
    index, read = KeyIndex(Words.of(list(counts)).keys()), 0
    common = max(_COMMON_SHARE * total, 100)
    chances = np.append(np.zeros(_FIRST_WORD), np.sqrt(common / np.array(list(counts.values()))))
    centre_first = np.roll(np.arange(_WINDOW), -(_WINDOW // 2))
    for tokens in blocks:
        # A missing word gets the rare words' row.
        ids = index.find(tokens.words.normalised_folded_keys()) + _FIRST_WORD
        centres = random.permutation(np.flatnonzero(random.random(len(ids)) < chances[ids]))
        centres = centres[: len(centres) - len(centres) % _RIVALS]
        windows = windows_of(ids, tokens.sentences, _WINDOW)[centres]
        groups = windows[:, centre_first].reshape(-1, _RIVALS, _WINDOW)
        step = min(_BATCH, max(64, total // 200)) // _RIVALS  # A short text still takes many steps.
        for first in range(0, len(groups), step):
            yield groups[first : first + step], read + len(ids) * (first + 1) / (len(groups) + 1)
        read += len(ids)
