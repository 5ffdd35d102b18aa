"""Train the classifiers of texts and pairs, and write the manual's tables. Resumable."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

from common import MODELS, all_remembered, corpus_file, run_options, timed_training, write_table

from tagwright.core.corpus import Corpus
from tagwright.io.data import as_corpus
from tagwright.io.files import read_lines
from tagwright.io.reading import Reading
from tagwright.runs.split import folds_of

SEVEN = ["mr", "sst1", "sst2", "subj", "trec", "cr", "mpqa"]
OTHERS = ["imdb", "cooking", "sst2-sentences"]
TITLES = ["MR", "SST-1", "SST-2", "Subj", "TREC", "CR", "MPQA", "Mean of seven", "IMDB", "cooking", "SST-2, sentences"]
PUBLISHED = {
    "CNN-multichannel, published": dict(zip(SEVEN, [81.1, 47.4, 88.1, 93.2, 92.2, 85.0, 89.4], strict=True)),
    "NBSVM, published": {"mr": 79.4, "subj": 93.2, "cr": 81.8, "mpqa": 86.3, "imdb": 91.2},
}
CROSS_VALIDATED, FOLDS = ["mr", "subj", "cr", "mpqa"], 10
SETS = {"fast": SEVEN + OTHERS, "kim": SEVEN, "nbsvm": [*CROSS_VALIDATED, "trec", *OTHERS]}
PAIR_PRESETS = ["fast", "kim", "lstm", "lstm-300", "bilstm", "bag"]


def read(path: Path, encoding: str | None = None) -> Corpus:
    return as_corpus(corpus_file(path), Reading(encoding))


def phrases(tree: str) -> Iterator[tuple[str, int]]:
    """Every node of a sentiment tree: its words, in lower case like the sentence files', and its label."""
    open_nodes: list[tuple[int, int]] = []
    words: list[str] = []
    for label, word, _ in re.findall(r"\((\d)|([^ ()]+)|(\))", tree.lower()):
        if label:
            open_nodes.append((len(words), int(label)))
        elif word:
            words.append(word)
        else:
            start, its_label = open_nodes.pop()
            yield " ".join(words[start:]), its_label


def splits(name: str, fold: int, data: Path) -> tuple[Corpus, Corpus | None, Corpus]:
    """Training, dev and test data."""
    folder = data / ("pairs" if name in ("sick", "snli") else "classification") / name.removesuffix("-sentences")
    if name in CROSS_VALIDATED:
        train, test = next(islice(folds_of(read(folder / "all.txt", "latin-1"), FOLDS, seed=0), fold, None))
        return train, None, test
    if name in ("sst1", "sst2"):
        trees = read_lines(corpus_file(data / "classification/sst-trees/train.txt"))
        labelled = dict(phrase for tree in trees for phrase in phrases(tree)).items()
        examples = labelled if name == "sst1" else [(text, int(label > 2)) for text, label in labelled if label != 2]
        return as_corpus(examples), read(folder / "dev.txt"), read(folder / "test.txt")
    if name == "snli":
        parts = [read(folder / file) for file in ("dev.tsv", "train_sample_1000.jsonl", "train_sample_cad.tsv")]
        return (
            replace(parts[0], examples=[d for part in parts for d in part.examples]),
            None,
            read(folder / "test.tsv"),
        )
    files = {"imdb": ["train.tsv", "test.tsv"], "cooking": ["cooking.train", "cooking.valid"]}.get(
        name, ["train.txt", "test.txt"]
    )
    train, test = (read(folder / file, "latin-1" if name == "trec" else None) for file in files)
    return train, read(folder / "dev.txt") if corpus_file(folder / "dev.txt").exists() else None, test


def train_and_score(preset: str, name: str, fold: int, data: Path, device: str) -> dict[str, Any]:
    train, dev, test = splits(name, fold, data)
    model, facts = timed_training(train, dev, preset=preset, device=device)
    if not fold:
        model.save(MODELS / f"{name}-{preset}")
    scores = model.evaluate(test)
    return facts | {"score": 100 * scores.accuracy, "calibration_error": scores.calibration_error}


def main() -> None:
    options = run_options(__doc__).parse_args()
    wanted = [(preset, name) for preset, names in SETS.items() for name in names]
    wanted += [(preset, name) for preset in PAIR_PRESETS for name in ("sick", "snli")]
    runs = {
        f"{name}-{preset}-{fold}": partial(train_and_score, preset, name, fold, options.data, options.device)
        for preset, name in wanted
        for fold in range(FOLDS if name in CROSS_VALIDATED else 1)
    }
    results = all_remembered(runs, options)

    def score(preset: str, name: str) -> float:
        return fmean(result["score"] for run, result in results.items() if run[:-2] == f"{name}-{preset}")

    figures = {
        f"`{preset}`": {name: score(preset, name) for name in names} for preset, names in SETS.items()
    } | PUBLISHED
    rows = []
    for title, its in figures.items():
        its = its | ({"mean": fmean(its[name] for name in SEVEN)} if its.keys() >= set(SEVEN) else {})
        rows.append([title, *(f"{its[name]:.1f}" if name in its else "" for name in [*SEVEN, "mean", *OTHERS])])
    write_table("classifiers", ["Model", *TITLES], rows)
    rows = [[f"`{preset}`", *(f"{score(preset, name):.1f}" for name in ("sick", "snli"))] for preset in PAIR_PRESETS]
    write_table("pairs", ["Preset", "SICK", "SNLI, from 12,500 pairs"], rows)


if __name__ == "__main__":
    main()
