"""CRFsuite with shapes, affixes of 1 to 4 letters, a window of 5 and word bigrams. Runs in the peers' environment.

As a script it reads {"train": [[words, tags], ...], "test": [words, ...]}, saves the model and prints the test tags.
"""

import json
import re
import sys
from functools import lru_cache

import pycrfsuite


@lru_cache(maxsize=100_000)
def shape(word: str) -> str:
    kinds = "".join("X" if c.isupper() else "x" if c.islower() else "d" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1+", r"\1\1", kinds)


def features(words: list[str]) -> list[list[str]]:
    lower, shapes = (["<", "<", *map(view, words), ">", ">"] for view in (str.lower, shape))
    return [
        [
            "bias",
            f"word={word}",
            *(f"w{offset}={lower[at + offset]}" for offset in range(5)),
            *(f"s{offset}={shapes[at + offset]}" for offset in range(5)),
            *(f"b{offset}={lower[at + offset]}|{lower[at + offset + 1]}" for offset in (1, 2)),
            *(f"p={lower[at + 2][:size]}" for size in range(1, min(4, len(word)) + 1)),
            *(f"e={lower[at + 2][-size:]}" for size in range(1, min(4, len(word)) + 1)),
        ]
        for at, word in enumerate(words)
    ]


def load(path: str) -> pycrfsuite.Tagger:
    tagger = pycrfsuite.Tagger()
    tagger.open(path)
    return tagger


if __name__ == "__main__":
    job, trainer = json.load(sys.stdin), pycrfsuite.Trainer(verbose=False)
    for words, tags in job["train"]:
        trainer.append(features(words), tags)
    trainer.set_params({"c1": 0.05, "c2": 0.05, "max_iterations": 100, "feature.possible_transitions": True})
    trainer.train(sys.argv[1])
    tagger = load(sys.argv[1])
    print(json.dumps([tagger.tag(features(words)) for words in job["test"]]))
