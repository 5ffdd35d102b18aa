"""What every preset of every task must do, here at a small size."""

import copy
import pickle
import random
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
import torch

import tagwright
from tagwright.core.corpus import Corpus
from tagwright.core.description import Training
from tagwright.core.examples import GoldFrame, RoleSentence, Sentence, labelled
from tagwright.core.task_name import TaskName
from tagwright.engine.cached import CachedEngine
from tagwright.io.data import as_corpus
from tagwright.io.lexicons import build_lexicon, word_table
from tagwright.io.statistics import word_counts
from tagwright.io.vectors import Vectors
from tagwright.tasks.arrow import arrow_type
from tagwright.tasks.labels.dataset import TextDataset
from tagwright.tasks.loading import open_model
from tagwright.tasks.registry import task_of
from tagwright.tasks.roles.dataset import RoleDataset
from tagwright.tasks.spans.dataset import TagDataset
from tagwright.text.layout import NO_PREDICATE
from tagwright.text.lexicon import Lexicon
from tagwright.training.loop import Loop, Schedule
from tagwright.training.resources import Resources
from tagwright.training.settings import configured

from tests.support import REVIEWS, inputs_for, presets_of

SMALL = {"window_width": 48, "state_width": 24, "embedding_width": 16, "learning_rate": 0.015}
SMALL["dropout"] = {"word_identity": 0.05, "inputs": 0.05, "tokens": 0.01, "outputs": 0.05}
OTHER_PARTS = [
    (TaskName.TAG, "fast", {"head": "softmax", "note_width": 0, "characters": "cnn", "window": 7}),
    (TaskName.TAG, "accurate", {"encoders": "lstm,window", "recurrent_inputs": 24, "characters": "none"}),
    (TaskName.TAG, "gru", {"direction": "both", "layers": 2}),
    (TaskName.CLASSIFY, "kim", {"vectors": "tuned", "pooling": "sum,last", "hidden_width": 16}),
]
CASES = [(task, name, {}) for task in TaskName for name in presets_of(task) if name != "transformer"] + OTHER_PARTS
TRANSFORMERS = [
    pytest.param((task, presets_of(task)["transformer"]), id=f"{task}-transformer", marks=pytest.mark.slow)
    for task in (TaskName.TAG, TaskName.CLASSIFY, TaskName.PAIR)
]
LABELLING = (TaskName.CLASSIFY, TaskName.PAIR)
QUICK_CASES = {"tag-fast", "classify-nbsvm"}


def distinct(cases):
    """Less those that differ from an earlier one only in their sizes."""
    seen = {}
    for task, name, changes in cases:
        preset = configured(presets_of(task)[name], SMALL | changes)
        parts = preset.architecture
        its_id = f"{task}-{name}-changed" if changes else f"{task}-{name}"
        case = pytest.param((task, preset), id=its_id, marks=[] if its_id in QUICK_CASES else [pytest.mark.slow])
        seen.setdefault((task, replace(parts, word_width=0, layers=min(2, parts.layers))), case)
    return list(seen.values())


@pytest.fixture(scope="module", params=distinct(CASES) + TRANSFORMERS)
def case(request, orders, roles_file, pairs):
    task, preset = request.param
    if preset.architecture.is_transformer:
        preset = replace(preset, backbone=request.getfixturevalue("backbone"), learning_rate=2e-3)
    data = {TaskName.TAG: orders, TaskName.SRL: roles_file, TaskName.CLASSIFY: REVIEWS, TaskName.PAIR: pairs}
    corpus = as_corpus(data[task])
    count = 6 if task is TaskName.TAG else 12
    return replace(corpus, examples=corpus.examples[:count]), preset


@pytest.fixture(scope="module")
def learner(case, vector_file):
    corpus, preset = case
    torch.manual_seed(0)
    lexicon = build_lexicon([] if preset.architecture.vectors == "none" else [vector_file], [])
    if corpus.task in LABELLING and preset.architecture.features == "none":  # Those vectors lack these texts' words.
        lexicon = random_lexicon(corpus)
    lists = {"towns": ["Cape Town", "lima"]} if preset.name == "fast" else {}
    learner = task_of(corpus).learner()(corpus, preset, Resources(lexicon, lists))
    if learner.trainee:
        for _ in Loop(learner.trainee, preset, schedule_for(corpus, preset), 0).steps():
            pass
    return learner


def schedule_for(corpus, preset):
    if corpus.task is TaskName.PAIR and preset.architecture.is_transformer:  # It must first learn to compare.
        return Schedule(500, 12)
    if corpus.task in LABELLING:
        return Schedule(100, 12)
    if preset.architecture.direction == "both":
        return Schedule(80, 100)
    return Schedule(120, 100)


def random_lexicon(corpus):
    words = sorted(word_counts(corpus))
    values = np.random.default_rng(0).normal(size=(len(words), 32)).astype(np.float32)
    return Lexicon([word_table([Vectors(words, values)], [], room=10**6)])


@pytest.fixture(scope="module")
def trained(learner):
    return open_model(learner.snapshot(Training(learner.preset.name, seed=0)))


@pytest.fixture(scope="module")
def texts(case):
    choose, (corpus, _) = random.Random(0), case
    sentences = corpus.texts() or [" ".join(sentence.words) for sentence in corpus.sentences()]
    noisy = [" ".join(choose.choices(sentences, k=choose.randint(1, 9))) + f" Town{index}" for index in range(60)]
    texts = ["Lima", "", *noisy, "cups " * 300]
    # A classifier this small may give all new texts one answer, so its own examples come too.
    if corpus.task is TaskName.PAIR:
        pairs = zip(texts, texts[1:] + texts[:1], strict=True)
        return [*pairs, *(tuple(document.texts) for document in corpus.examples)]
    if corpus.task is TaskName.CLASSIFY:
        return [*texts, *corpus.texts()]
    return texts


def test_memorises_a_tiny_corpus(trained, case):
    # Without seeing what follows a word, it is not always possible.
    least = 0.85 if case[1].architecture.direction == "forward" else 1
    assert trained.evaluate(case[0]).headline[1] >= least


def test_reloads(trained, texts, tmp_path):
    trained.save(tmp_path / "model")
    expected = list(trained.predict_many(texts))
    assert list(tagwright.load(tmp_path / "model").predict_many(texts)) == expected
    assert list(pickle.loads(pickle.dumps(trained)).predict_many(texts)) == expected


def tagging_inputs(sentences, learner, trained):
    """A dataset of these sentences, one batch of it, and what the saved graphs make of that."""
    corpus = Corpus.of([[Sentence(words, []) for words in sentences]])
    emissions = np.concatenate(trained.map_emissions(corpus.tokens(), lambda emissions, *_: emissions))
    return TagDataset(corpus, learner.tags), [range(len(sentences))], emissions


def role_inputs(sentences, learner, trained):
    corpus = Corpus([RoleSentence(words, [GoldFrame(len(words) // 2, [])]) for words in sentences])
    predicates = np.array([at for words in sentences for at in (NO_PREDICATE, len(words) // 2)])
    engine = CachedEngine(trained.saved, len(learner.tags))
    (emissions,) = engine.map_blocks(corpus.tokens(), lambda block: block.outputs(predicates))
    return RoleDataset(corpus, learner.tags), [range(len(predicates))], emissions


def labelling_inputs(sentences, learner, trained):
    texts, size = [" ".join(words) for words in sentences], trained.texts_per_input
    corpus = Corpus([labelled(pair[:size], [], "") for pair in zip(texts, reversed(texts), strict=True)])
    tokens, _ = trained.tokeniser(corpus.texts())
    data = TextDataset(corpus, tokens, learner.labels, learner.architecture.marks_shared_words)
    runs = [range(first, first + size) for first in range(0, size * len(texts), size)]
    return data, runs, trained.source_scores(tokens)["network"]


@pytest.mark.parametrize("lengths", [[1], [2], [300], [1, 1, 1], [5, 70, 1, 33, 64, 63, 8] * 4])
def test_onnx_equals_pytorch(learner, trained, orders, lengths):
    if not learner.trainee:
        assert not trained.saved.graphs
        return
    choose, words = random.Random(1), [word for sentence in orders.sentences() for word in sentence.words] + ["Nové"]
    sentences = [choose.choices(words, k=length) for length in lengths]
    inputs_of = {TaskName.TAG: tagging_inputs, TaskName.SRL: role_inputs}.get(trained.task, labelling_inputs)
    data, runs, scores = inputs_of(sentences, learner, trained)
    trainee = copy.copy(learner.trainee)
    trainee.data = data
    trainee.network.eval()
    expected = trainee.scores(data.batch(runs)).detach().numpy()
    if learner.architecture.is_transformer:  # Its weights and inputs are rounded.
        assert np.linalg.norm(scores - expected) < 0.05 * np.linalg.norm(expected)
    else:
        np.testing.assert_allclose(scores, expected, atol=1e-2, rtol=1e-3)


def test_alone_equals_batched_in_any_order_on_any_threads(trained, texts):
    alone = [trained.predict(text) for text in texts]
    # Results that were all empty, or all the same, would be equal in any order.
    if trained.task in LABELLING:
        assert {prediction.label for prediction in alone} == set(trained.labels)
    else:
        assert sum(map(len, alone)) > 150
    assert list(trained.predict_many(texts)) == alone
    assert list(open_model(trained.saved, threads=2).predict_many(texts[::-1] * 8)) == alone[::-1] * 8


def test_cold_cache_equals_warm_and_overflowed(trained, texts, monkeypatch):
    monkeypatch.setattr("tagwright.engine.cache.capacity_for", lambda row_size: 300)
    cold, model = [open_model(trained.saved).predict(text) for text in texts[:4]], open_model(trained.saved)
    for round_ in range(4):
        flood = " ".join(f"New{round_}x{index} Lima ." for index in range(280))
        model.predict((flood, "") if model.task is TaskName.PAIR else flood)
        assert list(model.predict_many(texts[:4])) == cold


def test_a_result_depends_on_its_own_input_alone_and_survives_pickling(any_model):
    inputs = inputs_for(any_model)
    alone = [any_model.predict(given) for given in inputs]
    assert alone[0] != alone[2]
    assert list(any_model.predict_many(inputs[::-1])) == alone[::-1]
    assert list(pickle.loads(pickle.dumps(any_model)).predict_many(inputs)) == alone


def test_records_and_arrow_columns_have_the_declared_shape(any_model):
    inputs = inputs_for(any_model)
    records = list(map(any_model.record, inputs, any_model.predict_many(inputs)))
    fields = list(any_model.result_schema.__annotations__)
    kind = arrow_type(any_model.result_schema)
    for record in records:
        result = {name: value for name, value in record.items() if name not in ("text", "text_pair")}
        assert list(result) == fields
        assert pa.scalar(result, kind).as_py() == result
    assert any(record[fields[0]] for record in records)


def test_uncertainty_is_a_chance_that_depends_on_its_own_input_alone(any_model):
    inputs = inputs_for(any_model)
    alone = list(map(any_model.uncertainty, inputs))
    assert all(0 <= uncertainty <= 1 for uncertainty in alone)
    assert alone[0] != alone[2]
    assert list(any_model.uncertainties(inputs[::-1])) == alone[::-1]
