"""Training and scoring the peers on our corpora."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path

from common import HERE, ONE_THREAD, WORK, peer_python, run_json, tagwright

from tagwright.core.corpus import Corpus
from tagwright.core.schemes import Scheme, tags_of
from tagwright.tasks.spans.scores import scores_for
from tagwright.text.tokens import Tokens

BERT = "dslim/bert-base-NER"
SPACY_STEPS = 4000


def tagged(corpus: Corpus) -> list[tuple[list[str], list[str]]]:
    scheme = Scheme.PLAIN if corpus.plain else Scheme.IOB2
    return [(s.words, tags_of(s.spans, len(s.words), scheme)) for s in corpus.sentences()]


def f1_of(predictions: Iterable[list[str]], test: Corpus) -> float:
    scores = scores_for(Scheme.PLAIN if test.plain else Scheme.IOB2)
    for (_, gold), predicted in zip(tagged(test), predictions, strict=True):
        scores.add_tags(gold, predicted)
    return scores.f1


def crfsuite_f1(train: Corpus, test: Corpus, model: Path) -> float:
    job = {"train": tagged(train), "test": [words for words, _ in tagged(test)]}
    return f1_of(run_json(peer_python(), HERE / "crfsuite_peer.py", model, stdin=job), test)


def bert_f1(test: Corpus) -> float:
    from tagwright.tasks.spans.hub_teacher import HubTagger

    bert, sentences = HubTagger(BERT), [words for words, _ in tagged(test)]
    best = iter(bert.probabilities(Tokens.of([sentences])).argmax(1))
    return f1_of(([bert.tags[next(best)] for _ in words] for words in sentences), test)


def spacy_pipeline(corpus: Path) -> tuple[Path, float]:
    """spaCy's `efficiency` NER, which is trained on first use, and its test F1."""
    folder = WORK / "spacy"
    if not (scores := folder / "scores.json").exists():
        folder.mkdir(exist_ok=True)
        for part in ("train", "dev", "test"):
            tagwright("convert", corpus / f"{part}.txt", "--to", "docbin", "-o", folder / f"{part}.spacy")
        for command in [
            "init config config.cfg --pipeline ner --optimize efficiency --force",
            f"train config.cfg -o . --paths.train train.spacy --paths.dev dev.spacy --training.max_steps {SPACY_STEPS} "
            "--training.eval_frequency 500",
            "evaluate model-best test.spacy --output scores.json",
        ]:
            subprocess.run([peer_python(), "-m", "spacy", *command.split()], cwd=folder, env=ONE_THREAD, check=True)
    return folder / "model-best", json.loads(scores.read_text())["ents_f"]
