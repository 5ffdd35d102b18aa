"""What every architecture must do."""

import pickle
import random
from dataclasses import replace

import numpy as np
import pytest
import torch

import tagwright
from tagwright.corpus.examples import Corpus, Sentence
from tagwright.runtime.engine import Engine
from tagwright.training.compress import build_lexicon
from tagwright.training.dataset import Dataset
from tagwright.training.learner import Learner
from tagwright.training.loop import Schedule, fit
from tagwright.training.presets import PRESETS

FAST = PRESETS["fast"]
OTHER_PARTS = replace(FAST.architecture, head="softmax", note_width=0, character_filters=16, window=7)
SOFTMAX = replace(FAST, name="softmax", architecture=OTHER_PARTS)


@pytest.fixture(scope="module", params=[*PRESETS.values(), SOFTMAX], ids=lambda preset: preset.name)
def learner(request, orders, vector_file):
    torch.manual_seed(0)
    learner = Learner(Corpus(orders.documents[:8]), build_lexicon([vector_file], []), request.param)
    for _ in fit(learner.network, learner.featuriser, learner.data, request.param, Schedule(40, 100), seed=0):
        pass
    return learner


@pytest.fixture(scope="module")
def trained(learner):
    return tagwright.Tagger(learner.snapshot({}))


@pytest.fixture(scope="module")
def texts(orders):
    choose = random.Random(0)
    sentences = [" ".join(sentence.words) for sentence in orders.sentences()]
    noisy = [" ".join(choose.sample(sentences, choose.randint(1, 9))) + f" Town{index}" for index in range(150)]
    return ["Lima", "", *noisy, "cups " * 300]


def test_memorises_a_tiny_corpus(trained, orders):
    assert trained.evaluate(Corpus(orders.documents[:8])).f1 == 1


def test_reloads(trained, texts, tmp_path):
    trained.save(tmp_path / "model")
    expected = list(trained.predict_many(texts))
    assert list(tagwright.load(tmp_path / "model").predict_many(texts)) == expected
    assert list(pickle.loads(pickle.dumps(trained)).predict_many(texts)) == expected


@pytest.mark.parametrize("lengths", [[1], [2], [300], [1, 1, 1], [5, 70, 1, 33, 64, 63, 8] * 4])
def test_onnx_equals_pytorch(learner, trained, orders, lengths):
    choose, words = random.Random(1), [word for sentence in orders.sentences() for word in sentence.words] + ["Nové"]
    corpus = Corpus([[Sentence(choose.choices(words, k=length), []) for length in lengths]])
    data, network = Dataset(corpus, learner.tags), learner.network.eval()
    (batch,) = data.batches([[range(len(lengths))]], network, learner.featuriser)
    (scores,) = Engine(trained.saved).map_scores(corpus.tokens(), lambda scores, *_: scores)
    np.testing.assert_allclose(scores, network(*batch[:3]).detach().numpy(), atol=2e-3)


def test_alone_equals_batched_in_any_order_on_any_threads(trained, texts):
    alone = [trained.predict(text) for text in texts]
    assert sum(map(len, alone)) > 500
    assert list(trained.predict_many(texts)) == alone
    assert list(tagwright.Tagger(trained.saved, threads=2).predict_many(texts[::-1] * 6)) == alone[::-1] * 6


def test_cold_cache_equals_warm_and_overflowed(trained, texts, monkeypatch):
    monkeypatch.setattr("tagwright.runtime.cache.capacity_for", lambda row_size: 1000)
    cold = [tagwright.Tagger(trained.saved).predict(text) for text in texts[:12]]
    tagger = tagwright.Tagger(trained.saved)
    for round_ in range(8):
        tagger.predict(" ".join(f"New{round_}x{index} Lima ." for index in range(900)))
        assert list(tagger.predict_many(texts[:12])) == cold
