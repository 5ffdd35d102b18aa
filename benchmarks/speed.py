"""Tagging speed and F1 beside spaCy, CRFsuite and BERT, and the CRF layer beside pytorch-crf. Linux only."""

import argparse
import os
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import crf_layer
from common import HERE, WORK, peer_python, remembered, run_json, write_table
from matplotlib.figure import Figure
from peers import BERT, bert_f1, crfsuite_f1, spacy_pipeline

import tagwright
from tagwright.io.formats import read_corpus

TIMED = HERE / "timed.py"


class System(NamedTuple):
    command: list[object]
    f1: float
    words: int  # How many it is timed on.
    is_ours: bool = False


def peer_systems(corpus: Path) -> dict[str, System]:
    train, test = (read_corpus(corpus / f"{part}.txt") for part in ("train", "test"))
    (spacy, spacy_f1), crfsuite = spacy_pipeline(corpus), WORK / "speed.crfsuite"
    return {
        "spaCy": System([peer_python(), TIMED, "spacy", spacy], spacy_f1, 100_000),
        "CRFsuite": System(
            [peer_python(), TIMED, "crfsuite", crfsuite],
            remembered("crfsuite-f1", lambda: crfsuite_f1(train, test, crfsuite)),
            100_000,
        ),
        "BERT-base": System([sys.executable, TIMED, "bert", BERT], remembered("bert-f1", lambda: bert_f1(test)), 1500),
    }


def own_system(model: str, corpus: Path) -> System:
    f1 = tagwright.load(model).evaluate(corpus / "test.txt").f1
    return System([sys.executable, TIMED, "tagwright", model], f1, 2_000_000, is_ours=True)


def one_round(system: System, text: Path) -> dict[str, float]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    start = time.perf_counter()
    run_json(*system.command, 1)
    result = {"start": time.perf_counter() - start} | run_json(*system.command, 1, text, system.words)
    os.sched_setaffinity(0, cores)
    return result | {"two": run_json(*system.command, 2, text, system.words)["speed"] if system.is_ours else 0}


def plot(systems: dict[str, System], speeds: dict[str, float]) -> None:
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, system in systems.items():
        point, colour = (speeds[name], 100 * system.f1), "#c2410c" if system.is_ours else "#475569"
        axes.scatter(*point, color=colour, s=45, zorder=2)
        axes.annotate(name, point, (0, 7), textcoords="offset points", ha="center", color=colour)
    axes.set(xscale="log", xlabel="Words a second on one core", ylabel="CoNLL-2003 test F1")
    axes.set_title("Tagwright", color="#c2410c", loc="right")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.margins(0.1, 0.15)
    axes.grid(alpha=0.3)
    figure.savefig(HERE.parent / "docs" / "speed.png", dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", help="model folders, each as NAME=FOLDER, or built-in")
    parser.add_argument("--text", type=Path, required=True, help="raw text, one paragraph a line")
    parser.add_argument("--corpus", type=Path, required=True, help="CoNLL-2003's train.txt, dev.txt and test.txt")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    ours = {model.partition("=")[0]: own_system(model.rpartition("=")[2], options.corpus) for model in options.models}
    systems = peer_systems(options.corpus) | ours
    for system in ours.values():  # Compile, and fill the disk cache.
        run_json(*system.command, 1, options.text, 20_000)
    rounds = [{name: one_round(its, options.text) for name, its in systems.items()} for _ in range(options.rounds)]
    medians = {name: {key: median(r[name][key] for r in rounds) for key in rounds[0][name]} for name in systems}
    spacy = medians["spaCy"]
    rows = [
        [
            name,
            f"{100 * systems[name].f1:.1f}",
            f"{m['speed']:,.0f}",
            f"{m['speed'] / spacy['speed']:.{1 if m['speed'] >= spacy['speed'] else 2}f}x",
            f"{m['two'] / m['speed']:.2f}x" if m["two"] else "",
            f"{1000 * m['latency']:.3f} ms ({spacy['latency'] / m['latency']:.1f}x)",
            f"{m['start']:.2f} s",
            f"{m['memory']:.0f} MB",
        ]
        for name, m in medians.items()
    ]
    header = ["System", "F1", "Words/s", "Against spaCy", "Two threads", "One sentence", "Start", "Peak memory"]
    write_table("speed", header, rows)
    plot(systems, {name: m["speed"] for name, m in medians.items()})
    crf_layer.main()


if __name__ == "__main__":
    main()
