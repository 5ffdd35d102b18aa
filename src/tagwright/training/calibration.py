"""Making scores mean what they say on new text."""

import logging
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch

from tagwright.chain.decode import Decoder
from tagwright.core.corpus import Corpus
from tagwright.core.spans import Span, SpanArrays
from tagwright.core.task_name import TaskName
from tagwright.io.model_folder import SavedModel
from tagwright.nn.heads import label_loss
from tagwright.tasks.labels.model import Classifier, curve_terms
from tagwright.tasks.roles.model import RoleLabeller
from tagwright.tasks.spans.model import Tagger
from tagwright.text.tokens import Tokens
from tagwright.text.words import bounds_of

log = logging.getLogger(__name__)

# With fewer mistakes on dev, there is no telling how sure the model should be.
_LEAST_MISTAKES = 10
_MOST_CELLS = 20_000_000
_TEMPERATURES = np.geomspace(0.7, 3, 22)
_CALIBRATING_SENTENCES = 500  # With semantic roles, where each temperature takes a run of the whole model.
# How firmly a classifier's weights and biases are held to where they start, against a small dev set.
_WEIGHT_PRIOR, _BIAS_PRIOR, _CURVE_PRIOR = 1.0, 2.0, 2.0


def calibrated_tagger(model: SavedModel, dev: Corpus) -> SavedModel:
    """With the temperature under which span scores best predict which spans are right. No tag changes."""
    is_right, probabilities = _argument_scores(model, dev) if dev.task is TaskName.SRL else _span_scores(model, dev)
    if (~is_right).sum() < _LEAST_MISTAKES:
        return model
    surprise = -np.log(np.where(is_right, probabilities, 1 - probabilities).clip(1e-4)).sum(1)
    temperature = round(float(_TEMPERATURES[surprise.argmin()]), 3)
    log.debug("Calibrated on dev: temperature %s", temperature)
    return replace(model, config=model.config | {"temperature": temperature})


def _span_scores(model: SavedModel, dev: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Which spans are right, and their scores at each temperature. Those that dev leaves open are left out."""
    tagger, sentences = Tagger(model), dev.sentences()
    blocks = tagger.map_scores(
        dev.tokens(), lambda *block: block if block[2] * len(tagger.tags) < _MOST_CELLS else None
    )
    decoders = (Decoder(tagger.tags, model.arrays["chain"]["transitions"], t) for t in _TEMPERATURES)
    found = [SpanArrays.joined([decode(*block) for block in blocks if block]) for decode in decoders]
    offsets = bounds_of([len(sentence.words) for sentence in sentences])
    gold = [set(sentence.spans) for sentence in sentences]
    verdicts: list[bool | None] = []
    for start, end, label in zip(*(column.tolist() for column in found[0][:3]), strict=True):
        sentence = sentences[owner := int(offsets.searchsorted(start, side="right")) - 1]
        chunk = Span(start - offsets[owner], end - offsets[owner], tagger.labels[label])
        verdicts.append(None if sentence.is_open(chunk) else chunk in gold[owner])
    is_decided = np.array([verdict is not None for verdict in verdicts], bool)
    return np.array(verdicts, bool)[is_decided], np.array([spans.scores[is_decided] for spans in found])


def _argument_scores(model: SavedModel, dev: Corpus) -> tuple[np.ndarray, np.ndarray]:
    labeller, documents = RoleLabeller(model), dev.examples[:_CALIBRATING_SENTENCES]
    sentences = [document.sentences[0].words for document in documents]
    offsets = bounds_of(list(map(len, sentences))).tolist()
    gold = {
        at + frame.predicate: {(at + start, at + end, label) for start, end, label, *_ in frame.spans}
        for at, document in zip(offsets, documents, strict=False)
        for frame in document.frames
    }
    tokens, given, probabilities = Tokens.of([sentences]), np.array(sorted(gold), int), []
    for temperature in _TEMPERATURES:
        labeller.decoder = Decoder(labeller.tags, model.arrays["chain"]["transitions"], temperature)
        _, (starts, ends, labels, scores), bounds = labeller.find(tokens, given)
        probabilities.append(scores)
    spans = zip(given.repeat(np.diff(bounds)).tolist(), starts.tolist(), ends.tolist(), labels.tolist(), strict=True)
    is_right = [(start, end, labeller.labels[label]) in gold[predicate] for predicate, start, end, label in spans]
    return np.array(is_right, bool), np.array(probabilities)


def calibrated_classifier(model: SavedModel, dev: Corpus) -> SavedModel:
    """With the blend of its sources, and the biases, under which dev's labels are likeliest."""
    classifier = Classifier(model)
    documents = [d for d in dev.examples if classifier.has_several_labels or set(d.labels) & set(classifier.labels)]
    documents = documents[: _MOST_CELLS // (4 * len(classifier.labels))]
    if not documents:
        return model
    sources = classifier.source_scores(classifier.tokeniser([text for d in documents for text in d.texts])[0])
    scores = torch.from_numpy(np.stack(list(sources.values()), 2)).double()
    allowed = np.array([[label in document.labels for label in classifier.labels] for document in documents])
    # An SVM's scores have no scale of their own, and no sense of how common a class is.
    scales = torch.tensor(
        [1 if name == "network" else 1.5 / (scores[..., at].std() + 1e-6) for at, name in enumerate(sources)]
    )
    growth = torch.zeros(len(sources), dtype=torch.float64, requires_grad=True)
    biases = torch.zeros(len(classifier.labels) + 1, dtype=torch.float64, requires_grad=True)  # The last is shared.
    firmness = _BIAS_PRIOR * (10 if "network" in sources else 1)

    def weights() -> torch.Tensor:
        return scales * growth.exp() / len(sources)

    def logits() -> torch.Tensor:
        return scores @ weights() + biases[:-1] + biases[-1]

    def surprise() -> torch.Tensor:
        loss = label_loss(logits(), allowed, classifier.has_several_labels)
        return (loss + _WEIGHT_PRIOR * growth.square().sum() + firmness * biases[:-1].square().sum()) / len(scores)

    _minimise(surprise, growth, biases)
    blend = dict(zip(sources, weights().tolist(), strict=True))
    log.debug("Calibrated on dev: %s", ", ".join(f"{name} {weight:.3f}" for name, weight in blend.items()))
    config = model.config | {"blend": blend, "biases": (biases[:-1] + biases[-1]).tolist()}
    if classifier.has_several_labels:
        config["curve"] = _fitted_curve(logits().detach().numpy(), allowed)
    return replace(model, config=config)


def _fitted_curve(logits: np.ndarray, allowed: np.ndarray) -> list[float]:
    """The weights of `curve_terms`. The three slopes stay positive, so that a text's labels keep their order."""
    terms = torch.from_numpy(np.stack(np.broadcast_arrays(*curve_terms(logits)), 2))
    changes = torch.zeros(terms.shape[2], dtype=torch.float64, requires_grad=True)

    def weights() -> torch.Tensor:
        return torch.cat([changes[:3].exp(), changes[3:]])

    def surprise() -> torch.Tensor:
        loss = label_loss(terms @ weights(), allowed, are_independent=True)
        return (loss + _CURVE_PRIOR * changes.square().sum()) / len(terms)

    _minimise(surprise, changes)
    return weights().tolist()


def _minimise(loss_of: Callable[[], torch.Tensor], *parameters: torch.Tensor) -> None:
    search = torch.optim.LBFGS(parameters, max_iter=40, line_search_fn="strong_wolfe")

    def step() -> torch.Tensor:
        search.zero_grad()
        loss = loss_of()
        loss.backward()
        return loss

    search.step(step)
