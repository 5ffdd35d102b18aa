"""The CRF against enumeration, and batches against sentences alone."""

from itertools import pairwise, product

import numpy as np
import pytest
import torch

from tagwright.chain.decode import Decoder
from tagwright.chain.forward_backward import expectations
from tagwright.chain.lattice import Lattice
from tagwright.chain.tagset import TagSet
from tagwright.chain.viterbi import best_paths
from tagwright.core.schemes import Scheme, spans_of, tags_of
from tagwright.core.spans import Span
from tagwright.nn.losses import CrfHead

TAG_SETS = [TagSet(["X"]), TagSet(["X", "Y"]), TagSet(["a", "b", "c"], plain=True)]
# Small scores take the fast arithmetic and large ones the logarithms; 40 mixes the two.
SCALES = [1, 10, 40, 1e4]


def names(tags, path):
    roles = {(True, True): "S", (True, False): "B", (False, False): "I", (False, True): "E"}
    labels = [tags.labels[tags.label_of[tag]] for tag in path]
    if tags.plain:
        return labels
    return [
        f"{roles[tags.opens[t], tags.closes[t]]}-{x}" if t != tags.outside else "O"
        for t, x in zip(path, labels, strict=True)
    ]


def enumerate_paths(tags, scores, transitions):
    """Each path that spells its own chunks, which is what legal means; its chunks; its probability; and log Z."""
    scheme = Scheme.PLAIN if tags.plain else Scheme.BIOES
    paths, chunks, totals = [], [], []
    for path in product(range(len(tags)), repeat=len(scores)):
        spelled = names(tags, path)
        if tags_of(spans_of(spelled, scheme), len(path), scheme) == spelled:
            paths.append(path)
            chunks.append(spans_of(spelled, scheme))
            steps = sum(transitions[step] for step in pairwise([-1, *path, -1]))
            totals.append(steps + scores[range(len(path)), path].astype(float).sum())
    log_z = np.logaddexp.reduce(totals)
    return paths, chunks, np.exp(np.array(totals) - log_z), log_z


@pytest.mark.parametrize("tags", TAG_SETS)
@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("length", [1, 2, 4])
def test_kernels_agree_with_enumeration(tags, scale, length):
    random = np.random.default_rng(length)
    for transition_scale in (0.1, scale):
        scores = (scale * random.normal(size=(length, len(tags)))).astype(np.float32)
        transitions = transition_scale * random.normal(size=(len(tags) + 1,) * 2)
        paths, chunks, chances, log_z = enumerate_paths(tags, scores, transitions)
        bounds, lattice = np.array([0, length]), Lattice.of(transitions, tags)

        total, marginals, counts = expectations(scores, bounds, lattice)
        expected_marginals, expected_counts = np.zeros(scores.shape), np.zeros(transitions.shape)
        for path, chance in zip(paths, chances, strict=True):
            expected_marginals[range(length), path] += chance
            for step in pairwise([-1, *path, -1]):
                expected_counts[step] += chance
        assert total == pytest.approx(log_z, abs=1e-6)
        np.testing.assert_allclose(marginals, expected_marginals, atol=1e-6)
        np.testing.assert_allclose(counts, expected_counts, atol=1e-6)

        assert tuple(best_paths(scores, bounds, lattice)) == paths[chances.argmax()]
        found = Decoder(tags, transitions)(scores, bounds)
        spans = [Span(start, end, tags.labels[label]) for start, end, label in zip(*found[:3], strict=True)]
        assert spans == chunks[chances.argmax()]
        expected = [sum(p for p, has in zip(chances, chunks, strict=True) if span in has) for span in spans]
        np.testing.assert_allclose(found.scores, expected, atol=1e-6)


@pytest.fixture(params=[*TAG_SETS, TagSet(list("abcdefg"))])
def batch(request):
    """More sentences than there are lanes, of unlike lengths. Some need logarithms, and some have no span."""
    tags, random = request.param, np.random.default_rng(0)
    bounds = np.append(0, random.integers(1, 12, 40).cumsum())
    scores = (3 * random.normal(size=(bounds[-1], len(tags)))).astype(np.float32)
    for sentence, (start, end) in enumerate(pairwise(bounds)):
        if sentence % 4 == 1:
            scores[start:end] *= 1000
        if sentence % 5 == 2:
            scores[start:end, tags.outside] += 30
        if sentence % 7 == 3:
            scores[start, -1] = -np.inf
    return tags, scores, bounds, random.normal(size=(len(tags) + 1,) * 2)


def test_sentences_in_a_batch_decode_as_they_do_alone(batch):
    tags, scores, bounds, transitions = batch
    decode = Decoder(tags, transitions)
    alone = [decode(scores[start:end], np.array([0, end - start]), start) for start, end in pairwise(bounds)]
    for together, parts in zip(decode(scores, bounds), zip(*alone, strict=True), strict=True):
        np.testing.assert_array_equal(together, np.concatenate(parts))


def test_a_batch_expects_the_sum_of_what_its_sentences_do(batch):
    tags, scores, bounds, transitions = batch
    lattice = Lattice.of(transitions, tags)
    alone = [expectations(scores[start:end], np.array([0, end - start]), lattice) for start, end in pairwise(bounds)]
    totals, parts, its_counts = zip(*alone, strict=True)
    total, marginals, counts = expectations(scores, bounds, lattice)
    assert total == pytest.approx(sum(totals))
    np.testing.assert_array_equal(marginals, np.concatenate(parts))
    np.testing.assert_allclose(counts, sum(its_counts), atol=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1, 20, 1e6])
def test_a_very_long_sentence_stays_finite(scale):
    tags, random = TAG_SETS[1], np.random.default_rng(0)
    scores = (scale * random.normal(size=(100_000, len(tags)))).astype(np.float32)
    transitions, bounds = random.normal(size=(len(tags) + 1,) * 2), np.array([0, len(scores)])
    total, marginals, _ = expectations(scores, bounds, Lattice.of(transitions, tags))
    assert np.isfinite(total)
    np.testing.assert_allclose(marginals.sum(axis=1), 1, atol=1e-4)
    probabilities = Decoder(tags, transitions)(scores, bounds).scores
    assert ((probabilities > 0) & (probabilities <= 1)).all()


def test_loss_is_the_negative_log_probability_of_the_allowed_paths():
    torch.manual_seed(0)
    tags = TAG_SETS[1]
    head, scores = CrfHead(tags), torch.randn(4, len(tags))
    head.transitions.data.normal_()
    allowed = np.eye(len(tags), dtype=bool)[tags.encode([Span(1, 3, "Y")], 4)]
    allowed[2:] = True
    paths, _, chances, _ = enumerate_paths(tags, scores.numpy(), head.transitions.detach().numpy())
    expected = -np.log(sum(p for p, path in zip(chances, paths, strict=True) if allowed[range(4), path].all()))
    assert head(scores, allowed, np.array([0, 4])).item() == pytest.approx(expected, abs=1e-5)
