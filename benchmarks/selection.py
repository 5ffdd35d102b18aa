"""What `select` is worth against a random choice of as many words, after 200 labels.

python benchmarks/selection.py DATA
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from common import all_remembered, run_options, write_table
from draws import CORPORA, draw, text_of, up_to

FIRST_LABELS = 200
SEEDS = (0, 1)


def measure(data: Path, name: str, seed: int) -> dict[str, Any]:
    import tagwright

    drawn = draw(data, name, FIRST_LABELS, seed)
    first = drawn.labelled.examples
    words = sum(len(text_of(example).split()) for example in first)
    pool = {text_of(example): example for example in drawn.rest.examples}
    model = tagwright.train(drawn.labelled, threads=1)
    selected = tagwright.select(model, pool, 3 * FIRST_LABELS, exclude=map(text_of, first))
    results = {}
    for way, texts in [("random", list(pool)), ("selected", selected)]:
        corpus = replace(drawn.labelled, examples=[*first, *map(pool.get, up_to(texts, words))])
        results[way] = drawn.scores(tagwright.train(corpus, threads=1))
    return results


def main() -> None:
    options = run_options(__doc__).parse_args()
    runs = {f"select-{name}-{seed}": partial(measure, options.data, name, seed) for seed in SEEDS for name in CORPORA}
    results, rows = all_remembered(runs, options), []
    for way, title in [("random", "At random"), ("selected", "By `select`")]:
        scores = [100 * fmean(results[f"select-{name}-{seed}"][way]["test"] for seed in SEEDS) for name in CORPORA]
        rows.append([title, *(f"{score:.1f}" for score in [*scores, fmean(scores)])])
    write_table("selection", ["200 labels, and as many words again", *CORPORA, "Mean"], rows)


if __name__ == "__main__":
    main()
