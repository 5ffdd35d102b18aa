"""The classifiers beside fastText, on one core. Run classifiers.py first: it trains them. Linux only."""

import argparse
import os
import random
import re
from collections import deque
from functools import partial
from pathlib import Path
from statistics import fmean

from classifiers import splits
from common import HERE, MODELS, best_rate, peer_python, run_json, write_table

import tagwright

BIGRAMS = {"wordNgrams": 2, "epoch": 25, "lr": 0.5, "dim": 10}
# For `cooking`, the best settings of fastText's own tutorial on that corpus, with its punctuation split off.
SETTINGS = {"sst2-sentences": BIGRAMS, "trec": BIGRAMS, "cooking": BIGRAMS | {"lr": 1.0, "dim": 100}}
TIMED_TEXTS = {"sst2-sentences": 100_000, "trec": 100_000, "cooking": 10_000}


def prepared(text: str) -> str:
    return re.sub(r"([.!?,'/()])", r" \1 ", text.lower())


def drain(model: tagwright.Classifier, texts: list[str]) -> None:
    deque(model.predict_many(texts), maxlen=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    data = parser.parse_args().data
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    rows = []
    for name, settings in SETTINGS.items():
        train, _, test = splits(name, 0, data)
        texts = train.texts() + test.texts()
        timed = random.Random(0).choices(texts, k=TIMED_TEXTS[name])
        spell = prepared if name == "cooking" else str
        examples = [(spell(document.text), document.labels) for document in train.examples]
        job = {"train": examples, "test": list(map(spell, test.texts())), "timed": list(map(spell, timed))}
        peer = run_json(peer_python(), HERE / "fasttext_peer.py", stdin=job | {"settings": settings})
        accuracy = fmean(label in d.labels for label, d in zip(peer["labels"], test.examples, strict=True))
        rows.append([name, "fastText", f"{100 * accuracy:.1f}", f"{peer['speed']:,.0f}", "", ""])
        for preset in ("nbsvm", "fast"):
            tagwright.load(MODELS / f"{name}-{preset}").predict("Kernels are loaded first, \u00e0 la carte.")
            model = tagwright.load(MODELS / f"{name}-{preset}")
            cold, warm = (best_rate(partial(drain, model, its), len(its), n) for its, n in [(texts, 1), (timed, 3)])
            figures = [f"{100 * model.evaluate(test).accuracy:.1f}", f"{warm:,.0f}", f"{warm / peer['speed']:.2f}x"]
            rows.append([name, f"`{preset}`", *figures, f"{cold:,.0f}"])
    write_table("classifier-speed", ["Corpus", "Model", "Accuracy", "Texts/s", "Against fastText", "First pass"], rows)


if __name__ == "__main__":
    main()
