"""Where a tagger's time goes on one core, beside the least that its multiply-adds or its memory traffic would take."""

import argparse
import time
from collections import Counter, deque
from collections.abc import Callable
from typing import Any

import numpy as np
from common import best_rate, write_table
from threadpoolctl import threadpool_limits
from timed import SENTENCE, paragraphs

import tagwright
from tagwright.chain import decode
from tagwright.engine import cache, engine, graph
from tagwright.tasks.spans import model
from tagwright.text import featuriser, tokeniser

seconds, sizes = Counter[str](), Counter[str]()


def watch(owner: object, name: str, stage: str | Callable[..., str]) -> None:
    """Add the function's time, and the rows that it returns, to a stage."""
    function = getattr(owner, name)

    def timed(*arguments: Any) -> Any:
        start = time.perf_counter()
        result = function(*arguments)
        its_stage = stage if isinstance(stage, str) else stage(*arguments)
        seconds[its_stage] += time.perf_counter() - start
        sizes[its_stage] += len(result) if isinstance(result, np.ndarray) else 0
        return result

    setattr(owner, name, timed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", help="raw text, one paragraph a line")
    texts, words = paragraphs(parser.parse_args().text, 2_000_000)
    watch(tokeniser.Tokeniser, "__call__", "Tokenising")
    watch(cache, "_reserve", "Finding words in the cache")
    watch(featuriser.Featuriser, "__call__", "New words' features")
    watch(graph.Graph, "__call__", lambda _, inputs: "Context part" if "sums" in inputs else "Word part")
    watch(cache, "_window_sums", "Window sums")
    watch(engine, "layout", "Positions")
    watch(decode, "best_paths", "Viterbi")
    watch(decode, "span_probabilities", "Forward-backward")
    watch(model, "quoted", "Python's spans")
    rounds = []
    for _ in range(5):
        (tagger := tagwright.load()).predict(SENTENCE + " \u00e0")
        seconds.clear()
        sizes.clear()
        start = time.perf_counter()
        deque(tagger.predict_many(texts), maxlen=0)
        whole = time.perf_counter() - start
        rounds.append({**seconds, "The rest": whole - seconds.total(), "All": whole})

    matrix, source = np.ones((1024, 1024), np.float32), np.ones(50_000_000, np.uint8)
    with threadpool_limits(1):
        products = best_rate(lambda: matrix @ matrix, 1024**3, 10)
    copied = best_rate(lambda target=source.copy(): np.copyto(target, source), 2 * len(source), 10)  # noqa: B008
    tokens, weights, parts = sizes["Window sums"], tagger.info["parameter_counts"], tagger.info["architecture"]
    labels, width = len(tagger.labels), parts["window_width"]
    transitions = 2 * ((2 * labels + 1) ** 2 + 4 * labels)  # A float64 counts twice.
    limits = {
        "Word part": (
            "multiply-adds",
            sizes["Word part"] * (weights["word.gated"] + weights["word.places"]) / products,
        ),
        "Window sums": ("memory", tokens * width * (2 * parts["window"] + 4) / copied),
        "Context part": ("multiply-adds", tokens * (width + 2 * len(tagger.tags)) * parts["note_width"] / products),
        "Viterbi": ("adds and comparisons", tokens * 2 * transitions / products),
        "Forward-backward": ("multiply-adds", tokens * 2 * transitions / products),
    }
    limit_of = {stage: f"{1e9 * least / words:.0f} ({kind})" for stage, (kind, least) in limits.items()}
    best = min(rounds, key=lambda taken: taken["All"])
    rows = [[stage, f"{1e9 * taken / words:.0f}", limit_of.get(stage, "")] for stage, taken in best.items()]
    write_table("stages", ["Stage", "Nanoseconds a word", "Limit"], rows)
    print(f"One core does {products / 1e9:.0f} billion multiply-adds a second, and moves {copied / 1e9:.0f} GB.")


if __name__ == "__main__":
    main()
