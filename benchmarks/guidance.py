"""Calibration, partial labels, a new type for the built-in model, and training at scale. Resumable."""

import random
import resource
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from common import MODELS, all_remembered, run_options, timed_training, write_table

import tagwright
from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence
from tagwright.io.data import as_corpus

OLD_TYPES = ["PER", "ORG", "LOC", "MISC"]


def conll(data: Path, part: str) -> Corpus:
    return as_corpus(data / f"tagging/conll2003/{part}.txt")


def rewritten(corpus: Corpus, change: Any) -> Corpus:
    return replace(corpus, examples=[replace(d, sentences=list(map(change, d.sentences))) for d in corpus.examples])


def half_unknown(sentence: Sentence, choose: random.Random) -> Sentence:
    """Each entity, and each word outside one, is unknown with probability a half."""
    kept = [span for span in sentence.spans if choose.random() < 0.5]
    known, inside = ({word for c in spans for word in range(c.start, c.end)} for spans in (kept, sentence.spans))
    unknown = [w for w in range(len(sentence.words)) if w not in known and (w in inside or choose.random() < 0.5)]
    return replace(sentence, spans=kept, unknown=unknown)


def labels_known(data: Path, is_partial: bool) -> dict[str, Any]:
    """From random weights and the built-in vectors: the built-in weights owe something to all of CoNLL's labels."""
    train = conll(data, "train")
    train = rewritten(train, partial(half_unknown, choose=random.Random(0))) if is_partial else train
    model, facts = timed_training(train, conll(data, "dev"), settings={"inherits": False})
    scores = model.evaluate(conll(data, "test"))
    return facts | {"score": scores.f1, "calibration_error": scores.calibration_error}


def new_type(data: Path) -> dict[str, Any]:
    train, dev, test = (data / f"tagging/ncbi-disease/{part}.tsv" for part in ("train", "dev", "test"))
    model, facts = timed_training(train, dev, start_from="built-in")
    model.save(MODELS / "built-in-with-diseases")
    for name, corpus in [
        ("CoNLL-2003 test", conll(data, "test")),
        ("WikiGold", as_corpus(data / "open-ner/wikigold/all.txt")),
    ]:
        facts[name] = [each.evaluate(corpus).counts(*OLD_TYPES).f1 for each in (tagwright.load(), model)]
    return facts | {"score": model.evaluate(test).counts("Disease").f1}


def at_scale(data: Path, copies: int) -> dict[str, Any]:
    """Each copy spells its names differently, so that the vocabulary grows too."""
    train = conll(data, "train")

    def respelled(copy: int, sentence: Sentence) -> Sentence:
        return replace(sentence, words=[word + "x" * copy if word.istitle() else word for word in sentence.words])

    documents = [document for copy in range(copies) for document in rewritten(train, partial(respelled, copy)).examples]
    _, facts = timed_training(replace(train, examples=documents), conll(data, "dev"), epochs=2)
    return facts | {"megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000}


def many_types(data: Path) -> dict[str, Any]:
    """Each of CoNLL's four types is split into fifty, by a hash of the name's last word."""

    def split(sentence: Sentence) -> Sentence:
        numbers = (zlib.crc32(sentence.words[span.end - 1].encode()) % 50 for span in sentence.spans)
        return replace(
            sentence, spans=[c._replace(label=f"{c.label}{n}") for c, n in zip(sentence.spans, numbers, strict=True)]
        )

    model, facts = timed_training(*(rewritten(conll(data, part), split) for part in ("train", "dev")), epochs=2)
    model.save(MODELS / "200-types")
    return facts


def main() -> None:
    options = run_options(__doc__).parse_args()
    options.alone = True
    runs = {
        "labels-whole": partial(labels_known, options.data, False),
        "labels-half": partial(labels_known, options.data, True),
        "new-type": partial(new_type, options.data),
        "scale-1": partial(at_scale, options.data, 1),
        "scale-10": partial(at_scale, options.data, 10),
        "many-types": partial(many_types, options.data),
    }
    whole, half, new, small, large, many = all_remembered(runs, options).values()
    rows = [
        ["Expected calibration error of span scores, CoNLL-2003 test", f"{whole['calibration_error']:.3f}"],
        [
            "Test F1 with all labels, and with half of the entities and O tags unknown",
            f"{100 * whole['score']:.2f}, {100 * half['score']:.2f}",
        ],
        *(
            [
                f"The built-in types' F1 on {name}, before and after adding Disease",
                ", ".join(f"{100 * f1:.2f}" for f1 in new[name]),
            ]
            for name in ("CoNLL-2003 test", "WikiGold")
        ),
        ["F1 of Disease, added from NCBI disease", f"{100 * new['score']:.2f}"],
        ["Two epochs on CoNLL-2003", f"{small['seconds']:.0f} s, {small['megabytes']:,.0f} MB"],
        ["Two epochs on ten times as much", f"{large['seconds']:.0f} s, {large['megabytes']:,.0f} MB"],
        ["Two epochs on CoNLL-2003 with 200 types", f"{many['seconds']:.0f} s"],
    ]
    write_table("guidance", ["Measure", "Result"], rows)


if __name__ == "__main__":
    main()
