"""Making a classifier's scores mean what they say on new text."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tagwright.core.corpus import Corpus
from tagwright.core.examples import LabelledText
from tagwright.core.saved_model import SavedModel
from tagwright.nn.losses import label_loss
from tagwright.tasks.labels.description import NETWORK, ClassifierDescription
from tagwright.tasks.labels.model import Classifier
from tagwright.tasks.labels.probabilities import curve_terms
from tagwright.training.learner import Trial

log = logging.getLogger(__name__)

_MOST_SCORES = 5_000_000  # Dev texts times labels.
# How firmly weights and biases are held to where they start, against a small dev set.
_WEIGHT_PRIOR, _BIAS_PRIOR, _CURVE_PRIOR = 1.0, 2.0, 2.0
_SLOPES = 3  # The first terms of the curve.


def best_blend(trials: Sequence[Trial]) -> dict[str, Any]:
    """The blend of the sources, and the biases, under which the gold labels are likeliest."""
    description: ClassifierDescription = trials[0].model.description
    labels, has_several, sources = description.labels, description.several_labels, list(description.blend)
    outcomes = [_outcomes(*trial) for trial in trials]
    scores = torch.from_numpy(np.concatenate([its_scores for its_scores, _ in outcomes])).double()
    is_gold = np.concatenate([its_gold for _, its_gold in outcomes])
    if not len(scores):
        return {}

    # An SVM's scores have no scale of their own, and no sense of how common a class is. A network's have both.
    scales = torch.tensor(
        [1 if source == NETWORK else 1.5 / (scores[..., at].std() + 1e-6) for at, source in enumerate(sources)]
    )
    bias_prior = 10 * _BIAS_PRIOR if NETWORK in sources else _BIAS_PRIOR
    growth = torch.zeros(len(sources), dtype=torch.float64, requires_grad=True)  # Of each weight, as a logarithm.
    biases = torch.zeros(len(labels) + 1, dtype=torch.float64, requires_grad=True)  # The last is shared.

    def weights() -> Tensor:
        return scales * growth.exp() / len(sources)

    def logits() -> Tensor:
        return scores @ weights() + biases[:-1] + biases[-1]

    def surprise() -> Tensor:
        loss = label_loss(logits(), is_gold, has_several)
        return (loss + _WEIGHT_PRIOR * growth.square().sum() + bias_prior * biases[:-1].square().sum()) / len(scores)

    _minimise(surprise, growth, biases)
    blend = dict(zip(sources, weights().tolist(), strict=True))
    log.debug("Calibrated: %s", ", ".join(f"{source} {weight:.3f}" for source, weight in blend.items()))
    curve = _fitted_curve(logits().detach().numpy(), is_gold) if has_several else None
    return {"blend": blend, "biases": (biases[:-1] + biases[-1]).tolist(), "curve": curve}


def _outcomes(model: SavedModel[ClassifierDescription], dev: Corpus[LabelledText]) -> tuple[np.ndarray, np.ndarray]:
    """The scores [texts, labels, sources], and whether each label is right [texts, labels]."""
    classifier = Classifier(model)
    labels, has_several = classifier.labels, classifier.has_several_labels
    examples = [example for example in dev.examples if has_several or not set(example.labels).isdisjoint(labels)]
    examples = examples[: _MOST_SCORES // len(labels)]
    if not examples:
        return np.empty((0, len(labels), len(model.description.blend))), np.empty((0, len(labels)), bool)
    sources = classifier.source_scores(
        classifier.tokeniser([text for example in examples for text in example.texts])[0]
    )
    is_gold = np.array([[label in example.labels for label in labels] for example in examples])
    return np.stack([sources[source] for source in model.description.blend], 2), is_gold


def _fitted_curve(logits: np.ndarray, is_gold: np.ndarray) -> tuple[float, ...]:
    """The weights of `curve_terms`. The slopes stay positive, so that a text's labels keep their order."""
    terms = torch.from_numpy(np.stack(np.broadcast_arrays(*curve_terms(logits)), 2))  # [texts, labels, terms]
    changes = torch.zeros(terms.shape[2], dtype=torch.float64, requires_grad=True)

    def weights() -> Tensor:
        return torch.cat([changes[:_SLOPES].exp(), changes[_SLOPES:]])

    def surprise() -> Tensor:
        loss = label_loss(terms @ weights(), is_gold, are_independent=True)
        return (loss + _CURVE_PRIOR * changes.square().sum()) / len(terms)

    _minimise(surprise, changes)
    return tuple(weights().tolist())


def _minimise(loss_of: Callable[[], Tensor], *parameters: Tensor) -> None:
    search = torch.optim.LBFGS(parameters, max_iter=40, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        search.zero_grad()
        loss = loss_of()
        loss.backward()
        return loss

    search.step(step)
