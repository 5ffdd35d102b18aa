"""`train` with no options beside CRFsuite, on whole corpora and on samples of them. Resumable."""

import argparse
import random
from functools import partial
from pathlib import Path
from statistics import fmean

from common import WORK, print_table, remembered
from peers import crfsuite_f1

import tagwright
from tagwright.core.corpus import Corpus
from tagwright.io.formats import read_corpus

MULTILINGUAL = "hf://google-bert/bert-base-multilingual-cased"
ENGLISH, OTHERS = ["conll2003", "ncbi-disease", "wnut17"], ["conll2002-es", "resume-zh"]
CURVES, SIZES = ["ncbi-disease", "wnut17"], [50, 200, 1000]


def split(folder: Path, name: str) -> Corpus:
    return read_corpus(next(folder.glob(f"{name}.*")))


def f1(system: str, folder: Path, size: int | None = None, seed: int = 0) -> float:
    """On the test split. A sample comes with no dev data, as it would for a user who has labelled no more."""
    train, dev, test = (split(folder, name) for name in ("train", "dev", "test"))
    if size:
        train = Corpus.of([[sentence] for sentence in random.Random(seed).sample(train.sentences(), size)])
    if system == "crfsuite":
        return crfsuite_f1(train, test, WORK / f"{folder.name}.crfsuite")
    vectors = MULTILINGUAL if system == "multilingual" else None
    return tagwright.train(train, None if size else dev, vectors=vectors, seed=seed, threads=1).evaluate(test).f1


def cell(system: str, folder: Path, size: int | None = None) -> str:
    jobs = {f"{folder.name}-{system}-{size}-{seed}": seed for seed in range(3 if size else 1)}
    return (
        f"{100 * fmean(remembered(name, partial(f1, system, folder, size, seed)) for name, seed in jobs.items()):.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder with a folder for each corpus")
    parser.add_argument("--only", choices=["whole", "samples"])
    options = parser.parse_args()

    if options.only != "samples":
        rows = []
        for name in ENGLISH + OTHERS:
            cells = partial(cell, folder=options.corpora / name)
            rows.append([name, cells("default"), cells("multilingual") if name in OTHERS else "", cells("crfsuite")])
        print_table(["Corpus", "No options", "Multilingual vectors", "CRFsuite"], rows)
    if options.only != "whole":
        columns = [(name, system) for name in CURVES for system in ("default", "crfsuite")]
        rows = [[size, *(cell(system, options.corpora / name, size) for name, system in columns)] for size in SIZES]
        print_table(["Sentences", *map(", ".join, columns)], rows)


if __name__ == "__main__":
    main()
