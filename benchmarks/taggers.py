"""Train every tagger, task and variant, time them, and write the manual's tables. Resumable."""

import sys
import time
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import safetensors.numpy
from common import (
    HERE,
    MODELS,
    WORK,
    all_remembered,
    corpus_file,
    remembered,
    run_json,
    run_options,
    timed_training,
    write_table,
)

import tagwright
from tagwright.core.corpus import Corpus
from tagwright.io.data import as_corpus
from tagwright.io.lexicons import build_lexicon
from tagwright.io.outputs import writing
from tagwright.io.statistics import word_counts
from tagwright.text.lexicon import Lexicon

CORPORA = {
    "conll2003": "conll2003/{}.txt",
    "bare": "conll2003-bare/{}.conll",
    "chunks": "conll2000/{}.txt",
    "pos": "ud-en-ewt/{}.conllu",
    "roles": "propbank-ewt/{}.conll",
}
TITLES = {
    "conll2003": "CoNLL-2003",
    "bare": "CoNLL-2003 dev, bare labels",
    "chunks": "CoNLL-2000",
    "pos": "UD EWT, UPOS",
    "roles": "PropBank EWT",
}
WIKIPEDIA = "text/enwiki.txt.gz"
GAZETTEERS = ["gazetteers/world-cities.csv", "gazetteers/first-names/female.txt", "gazetteers/first-names/male.txt"]
PRETRAINED, LEXICON = WORK / "pretrained.bin", WORK / "lexicon.safetensors"


class Run(NamedTuple):
    corpus: str
    preset: str
    published: str = ""
    changes: str = ""  # Settings, as --set takes them, a seed, or "gazetteers", "random" or "pretrained".

    @property
    def name(self) -> str:
        return "-".join([self.corpus, self.preset, *self.changes.replace("=", "_").split()])


HEADLINE_RUNS = {
    preset: [Run("conll2003", preset, changes=seed) for seed in ("", "seed=2")] for preset in ("fast", "accurate")
}
RUNS = [
    Run("bare", "window", "81"),
    Run("bare", "rnn", "85"),
    Run("bare", "gru", "85"),
    Run("conll2003", "linear-crf"),
    Run("conll2003", "lstm"),
    Run("conll2003", "lstm", changes="head=crf"),
    Run("conll2003", "bilstm"),
    Run("conll2003", "bilstm", changes="head=crf"),
    Run("conll2003", "collobert-window", "88.67"),
    Run("conll2003", "collobert-sentence", "88.78"),
    Run("conll2003", "lample", "90.94"),
    Run("conll2003", "lample", "90.20", "characters=none"),
    Run("conll2003", "chiu-nichols", "90.69"),
    Run("chunks", "accurate", "94.29"),
    Run("pos", "accurate", "(97.24 on WSJ)"),
    Run("roles", "collobert-window"),
    Run("roles", "collobert-sentence", "(74.15 on CoNLL-2005)"),
    Run("roles", "bilstm"),
    Run("roles", "fast"),
    Run("roles", "accurate"),
]
GAZETTEER_RUNS = [
    Run("conll2003", preset, changes=f"{start} {lists}")
    for preset, start in [("fast", "random"), ("fast", "")]
    for lists in ["", "gazetteers"]
]
# Collobert et al.'s table, for CoNLL-2003 and CoNLL-2000. Theirs had two weeks of pretraining.
LIKELIHOODS = {
    ("softmax", "random"): ("79.53", "89.13"),
    ("crf", "random"): ("81.47", "90.33"),
    ("softmax", "pretrained"): ("86.96", "92.04"),
    ("crf", "pretrained"): ("88.67", "93.63"),
}
# Embeddings from random are withheld at this rate too. The preset's own rate is for vectors from far more text.
STARTS = {"random": "random", "pretrained": "pretrained dropout.word_identity=0.1"}
LIKELIHOOD_RUNS = [
    Run(corpus, "collobert-window", published, f"head={head} {STARTS[vectors]} epochs=10")
    for (head, vectors), figures in LIKELIHOODS.items()
    for corpus, published in zip(["conll2003", "chunks"], figures, strict=True)
]


def pretrain(data: Path, device: str) -> dict[str, float]:
    start = time.process_time()
    tagwright.pretrain([data / WIKIPEDIA], PRETRAINED, seed=1, threads=1, device=device)
    return {"seconds": time.process_time() - start}


def shared_lexicon(sources: list[Path], corpus: Path) -> Lexicon:
    """What `--vectors` makes of these files for CoNLL-2003. It is built once, for all the runs on that corpus."""
    if not LEXICON.exists():
        with writing(LEXICON) as file:
            file.write(safetensors.numpy.save(build_lexicon(sources, word_counts(as_corpus(corpus))).to_arrays()))
    return Lexicon.from_arrays(safetensors.numpy.load_file(LEXICON))


def train_and_score(run: Run, data: Path, vectors: list[Path], device: str) -> dict[str, Any]:
    train, dev, test = (corpus_file(data / "tagging" / CORPORA[run.corpus].format(p)) for p in ("train", "dev", "test"))
    changes = run.changes.split()
    settings = dict(change.split("=") for change in changes if "=" in change)
    options = {"seed": int(settings.pop("seed", 1)), "settings": settings, "device": device}
    if "pretrained" in changes:
        remembered("pretrain", partial(pretrain, data, device))
    options["vectors"] = "none" if "random" in changes else PRETRAINED if "pretrained" in changes else None
    if not options["vectors"] and run.corpus in ("conll2003", "bare") and run.preset != "linear-crf":
        options["vectors"] = shared_lexicon(vectors, train)
    options["gazetteers"] = [corpus_file(data / path) for path in GAZETTEERS if "gazetteers" in changes]
    model, facts = timed_training(train, dev if dev.exists() else None, preset=run.preset, **options)
    model.save(MODELS / run.name)
    scores = model.evaluate(test if test.exists() else dev)
    return facts | {"score": scores.headline[1], "predicates": scores.to_dict().get("predicates", {}).get("f1")}


def speed(run: Run, data: Path) -> str:
    command = [sys.executable, HERE / "timed.py", "tagwright", MODELS / run.name, 1, data / WIKIPEDIA]
    words = 30_000 if run.corpus == "roles" else 300_000
    return f"{round(remembered(f'{run.name}-speed', lambda: run_json(*command, words)['speed']), -2):,.0f}"


def main() -> None:
    parser = run_options(__doc__)
    parser.add_argument("--vectors", nargs="+", type=Path, required=True, help="for the runs on CoNLL-2003")
    options = parser.parse_args()
    runs = {
        run.name: partial(train_and_score, run, options.data, options.vectors, options.device)
        for run in [*chain(*HEADLINE_RUNS.values()), *RUNS, *GAZETTEER_RUNS, *LIKELIHOOD_RUNS]
    }
    results = all_remembered(runs, options)

    def score(run: Run) -> str:
        return f"{100 * results[run.name]['score']:.2f}"

    def row(run: Run) -> list[object]:
        result = results[run.name]
        found = f" (finds predicates at {100 * result['predicates']:.1f})" if result["predicates"] else ""
        training = f"{result['seconds']:.0f} s{' on a GPU' * (result['device'] != 'cpu')}"
        preset = " ".join([f"`{run.preset}`", run.changes]).strip()
        return [preset, TITLES[run.corpus], run.published, score(run) + found, 1, training, speed(run, options.data)]

    def headline_row(preset: str, its: list[Run]) -> list[str]:
        test = as_corpus(options.data / "tagging" / CORPORA["conll2003"].format("test"))
        alone = Corpus.of([[sentence] for sentence in test.sentences()])
        return [
            f"`{preset}`",
            f"{100 * fmean(results[run.name]['score'] for run in its):.2f} ({', '.join(map(score, its))})",
            f"{100 * fmean(tagwright.load(MODELS / run.name).evaluate(alone).f1 for run in its):.2f}",
            f"{fmean(results[run.name]['seconds'] for run in its):.0f} s",
            f"{sum(path.stat().st_size for path in (MODELS / its[0].name).iterdir()) / 1e6:.1f} MB",
        ]

    rows = [headline_row(preset, its) for preset, its in HEADLINE_RUNS.items()]
    write_table("headline", ["Preset", "Test F1 (each seed)", "Sentences alone", "Training", "Model"], rows)
    write_table(
        "classics", ["Preset", "Corpus", "Published", "Ours", "Seeds", "Training", "Words/s"], list(map(row, RUNS))
    )
    rows = [
        [
            "none" if "random" in plain.changes else "GloVe and spaCy's",
            score(plain),
            score(listed),
            *(speed(run, options.data) for run in (plain, listed)),
        ]
        for plain, listed in zip(GAZETTEER_RUNS[::2], GAZETTEER_RUNS[1::2], strict=True)
    ]
    write_table("gazetteers", ["Vectors", "F1 without", "F1 with", "Words/s without", "Words/s with"], rows)
    rows = [
        [
            "word-level (softmax)" if head == "softmax" else "sentence-level (CRF)",
            vectors,
            *(f"{score(run)} ({run.published})" for run in runs),
        ]
        for (head, vectors), *runs in zip(LIKELIHOODS, LIKELIHOOD_RUNS[::2], LIKELIHOOD_RUNS[1::2], strict=True)
    ]
    write_table("likelihoods", ["Likelihood", "Vectors", "Entities (published)", "Chunks (published)"], rows)


if __name__ == "__main__":
    main()
