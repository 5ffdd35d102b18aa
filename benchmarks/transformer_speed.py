"""The preset `transformer` beside Hugging Face's pipeline on the same backbone, each on one thread.

python benchmarks/transformer_speed.py DATA
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from common import MODELS, corpus_file, write_table
from draws import text_of, up_to
from timed import paragraphs

import tagwright
from tagwright.core.corpus import Corpus
from tagwright.io.data import as_corpus
from tagwright.training.backbones import ENGLISH_BACKBONE

BACKBONE = ENGLISH_BACKBONE.removeprefix("hf://")
BATCH_SIZES = (4, 32)
WORDS = 2500
ROUNDS = 2


def our_model(name: str, examples: list[Any]) -> Any:
    """Speed does not depend on what was learned, so it has only a glance at the data."""
    folder = MODELS / f"timed-transformer-{name}"
    if not folder.exists():
        tagwright.train(Corpus(examples), preset="transformer", epochs=3).save(folder)
    return tagwright.load(folder)


def pipelines() -> tuple[Any, Any]:
    """Of spans, and of classes. The first finds nothing, which spares it work."""
    tagger = transformers.AutoModelForTokenClassification.from_pretrained(BACKBONE, id2label={0: "O", 1: "B-X"})
    tagger.classifier.bias.data[0] = 100
    of_spans = transformers.pipeline(
        "token-classification", tagger, tokenizer=BACKBONE, aggregation_strategy="simple", stride=64, device="cpu"
    )
    return of_spans, transformers.pipeline("text-classification", BACKBONE, device="cpu")


def words_a_second(systems: list[Callable[[list[str]], Any]], texts: list[str]) -> list[float]:
    """The best of some rounds, in each of which all take their turn."""
    seconds = [float("inf")] * len(systems)
    for _ in range(ROUNDS):
        for number, predict_many in enumerate(systems):
            start = time.perf_counter()
            list(predict_many(texts))
            seconds[number] = min(seconds[number], time.perf_counter() - start)
    return [sum(len(text.split()) for text in texts) / each for each in seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    data = parser.parse_args().data
    news, reviews = (
        as_corpus(corpus_file(data / path)) for path in ("tagging/conll2003/test.txt", "classification/sst2/test.txt")
    )
    shortest = sorted((each for each in news.examples if each.labels), key=lambda each: len(each.sentences))
    tagger, classifier = our_model("spans", shortest[:1]), our_model("texts", reviews.examples[:9])
    torch.set_num_threads(1)
    of_spans, of_classes = pipelines()
    cases = {
        "Spans in news sentences": (tagger, of_spans, [" ".join(each.words) for each in news.sentences()[1000:]]),
        "Spans in Wikipedia paragraphs": (tagger, of_spans, paragraphs(str(data / "text/enwiki.txt.gz"), 9 * WORDS)[0]),
        "Classes of SST-2 sentences": (classifier, of_classes, list(map(text_of, reviews.examples))),
    }
    rows = []
    for name, (model, pipeline, texts) in cases.items():
        systems = [model.predict_many, *(partial(pipeline, batch_size=size) for size in BATCH_SIZES)]
        ours, *theirs = words_a_second(systems, up_to(texts, WORDS))
        rows.append([name, f"{ours:,.0f}", *(f"{each:,.0f}" for each in theirs), f"{ours / max(theirs):.1f}x"])
    batches = [f"Pipeline, batches of {size}" for size in BATCH_SIZES]
    write_table("transformer-speed", ["Words/s", "Ours", *batches, "Against the faster"], rows)


if __name__ == "__main__":
    main()
