"""Small random draws from five corpora, with the rest of each training split left over."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from common import corpus_file

from tagwright import Reading
from tagwright.core.corpus import Corpus
from tagwright.core.examples import TaggedDocument
from tagwright.io.data import as_corpus

CORPORA = {
    "NCBI": "tagging/ncbi-disease/{}.tsv",
    "WNUT-17": "tagging/wnut17/{}.conll",
    "MultiCoNER-2": "tagging/multiconer2-en/{}.conll",
    "SST-2": "classification/sst2/{}.txt",
    "TREC": "classification/trec/{}.txt",
}
# TREC has no dev set, and MultiCoNER's has other labels' shares than the rest. Some of the training split stands in.
WITHOUT_DEV = ("TREC", "MultiCoNER-2")


class Draw(NamedTuple):
    labelled: Corpus
    rest: Corpus
    dev: Corpus
    test: Corpus

    def scores(self, model: Any) -> dict[str, float]:
        """F1 or accuracy."""
        return {"dev": model.evaluate(self.dev).headline[1], "test": model.evaluate(self.test).headline[1]}


def draw(data: Path, name: str, size: int, seed: int) -> Draw:
    def read(part: str) -> Corpus:
        reading = Reading(encoding="latin-1") if name == "TREC" else None
        return as_corpus(corpus_file(data / CORPORA[name].format(part)), reading)

    train = read("train")
    examples = [TaggedDocument([sentence]) for sentence in train.sentences()] or train.examples
    examples = [examples[index] for index in np.random.default_rng(seed).permutation(len(examples))]
    dev = replace(train, examples=examples[-1500:]) if name in WITHOUT_DEV else read("dev")
    return Draw(replace(train, examples=examples[:size]), replace(train, examples=examples[size:]), dev, read("test"))


def text_of(example: Any) -> str:
    return " ".join(example.sentences[0].words) if example.sentences else example.text


def write_raw(examples: Sequence[Any], path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(text_of(example) + "\n" for example in examples), encoding="utf-8")
    return path


def up_to(texts: Sequence[str], words: int) -> list[str]:
    """The first of them, with at most so many words."""
    totals = np.cumsum([len(text.split()) for text in texts])
    return list(texts[: totals.searchsorted(words, side="right")])
