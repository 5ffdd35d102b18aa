"""Tagging speed beside spaCy and CRFsuite, and the CRF layer beside pytorch-crf. Linux only."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import crf_layer
from common import HERE, WORK, peer_python, print_table, run_json
from crfsuite import crfsuite_f1

from tagwright.corpus.formats import read_corpus

# An untrained pipeline runs as fast as a trained one.
MAKE_SPACY = """
import sys, spacy
from spacy.cli.init_config import init_config
nlp = spacy.util.load_model_from_config(init_config(lang="en", pipeline=["ner"], optimize="efficiency"), auto_fill=True)
for label in ("PER", "ORG", "LOC", "MISC"):
    nlp.get_pipe("ner").add_label(label)
nlp.initialize()
nlp.to_disk(sys.argv[1])
"""


def spacy_pipeline() -> Path:
    if not (folder := WORK / "spacy").exists():
        subprocess.run([peer_python(), "-c", MAKE_SPACY, folder], check=True)
    return folder


def peer_commands(train: Path) -> dict[str, list[object]]:
    python, spacy, crfsuite = peer_python(), spacy_pipeline(), WORK / "speed.crfsuite"
    if not crfsuite.exists():
        corpus = read_corpus(train)
        crfsuite_f1(corpus, corpus, crfsuite)
    script = [python, HERE / "timed.py"]
    return {"spaCy": [*script, "spacy", spacy], "CRFsuite": [*script, "crfsuite", crfsuite]}


def one_round(command: list[object], text: Path, words: int, has_threads: bool) -> dict[str, float]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    start = time.perf_counter()
    run_json(*command, 1)
    result = {"start": time.perf_counter() - start} | run_json(*command, 1, text, words)
    os.sched_setaffinity(0, cores)
    return result | {"two": run_json(*command, 2, text, words)["speed"] if has_threads else 0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", help="model folders, or built-in")
    parser.add_argument("--text", type=Path, required=True, help="raw text, one paragraph a line")
    parser.add_argument("--train", type=Path, required=True, help="a column file for CRFsuite to learn")
    parser.add_argument("--words", type=int, default=2_000_000)
    parser.add_argument("--peer-words", type=int, default=200_000, help="the peers read only the first so many")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    peers = peer_commands(options.train)
    commands = peers | {Path(m).name: [sys.executable, HERE / "timed.py", "tagwright", m] for m in options.models}
    for command in commands.values():  # Compile, and fill the disk cache.
        run_json(*command, 1, options.text, 20_000)
    rounds = [
        {
            name: one_round(
                command, options.text, options.peer_words if name in peers else options.words, name not in peers
            )
            for name, command in commands.items()
        }
        for _ in range(options.rounds)
    ]
    medians = {name: {key: median(r[name][key] for r in rounds) for key in rounds[0][name]} for name in commands}
    spacy = medians["spaCy"]
    rows = [
        [
            name,
            f"{m['speed']:,.0f}",
            f"{m['speed'] / spacy['speed']:.1f}x",
            f"{m['two'] / m['speed']:.2f}x" if m["two"] else "",
            f"{1000 * m['latency']:.3f} ms ({spacy['latency'] / m['latency']:.1f}x)",
            f"{m['start']:.2f} s",
            f"{m['memory']:.0f} MB",
        ]
        for name, m in medians.items()
    ]
    print_table(["System", "Words/s", "Against spaCy", "Two threads", "One sentence", "Start", "Peak memory"], rows)
    print()
    crf_layer.main()


if __name__ == "__main__":
    main()
