"""Training and scoring CRFsuite on our corpora."""

from pathlib import Path

from common import HERE, peer_python, run_json

from tagwright import Scores
from tagwright.chain.schemes import Scheme, tags_of
from tagwright.corpus.examples import Corpus


def crfsuite_f1(train: Corpus, test: Corpus, model: Path) -> float:
    scheme = Scheme.PLAIN if train.plain else Scheme.IOB2
    pairs = [[(s.words, tags_of(s.chunks, len(s.words), scheme)) for s in c.sentences()] for c in (train, test)]
    job = {"train": pairs[0], "test": [words for words, _ in pairs[1]]}
    scores = Scores(scheme)
    predictions = run_json(peer_python(), HERE / "crfsuite_peer.py", model, stdin=job)
    for (_, gold), predicted in zip(pairs[1], predictions, strict=True):
        scores.add(gold, predicted)
    return scores.f1
