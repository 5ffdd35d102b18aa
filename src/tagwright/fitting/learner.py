"""A model in training, with all that it takes to turn it into a saved one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import torch
from torch import nn

from tagwright.chain.tagset import TagSet
from tagwright.core.corpus import Corpus
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.fitting.dataset import Dataset, TagDataset, TextDataset, as_tensors
from tagwright.fitting.export import ExportedPart
from tagwright.fitting.presets import Preset
from tagwright.fitting.warm_start import Parent, widened
from tagwright.io.model_folder import SavedModel
from tagwright.nn.network import Network, TagNetwork, TextNetwork
from tagwright.nn.words import keyed_inputs
from tagwright.tasks.labels.nbsvm import fit_nbsvm
from tagwright.tasks.spans.segmenting import segmented
from tagwright.text.conventions import Conventions
from tagwright.text.featuriser import Featuriser
from tagwright.text.layout import layout
from tagwright.text.lexicon import Lexicon
from tagwright.text.phrases import Gazetteer
from tagwright.text.tokeniser import Tokeniser
from tagwright.text.words import Words
from tagwright.training.calibration import calibrated_classifier, calibrated_tagger

# Rarer features are left out. Training then sees what an unknown feature looks like, and the model stays small.
_LEAST_COUNT = 2
_MOST_FEATURES = 40_000
_MOST_INDICATOR_WEIGHTS = 20_000_000


@dataclass(frozen=True)
class Resources:
    """What a model knows before it has seen its corpus."""

    lexicon: Lexicon = field(default_factory=lambda: Lexicon([]))
    name_lists: Mapping[str, Sequence[str]] = field(default_factory=dict)
    parent: Parent | None = None

    @property
    def continued(self) -> SavedModel | None:
        return self.parent.saved if self.parent and self.parent.is_continued else None

    @property
    def conventions(self) -> Conventions | None:
        return Conventions.of_model(self.continued.config, self.continued.arrays) if self.continued else None


class Learner:
    data: Dataset
    network: Network | None = None  # NBSVM has none.
    tolerance = 0.0  # By how much an earlier epoch's dev score must be better, for it to be kept.

    def __init__(self, corpus: Corpus, preset: Preset, resources: Resources, conventions: Conventions) -> None:
        self.task, self.preset, self.architecture = corpus.task, preset, preset.architecture
        self._resources, self._graphs = resources, dict[str, ExportedPart]()
        continued = resources.continued
        self.labels = sorted({*corpus.labels, *(continued.config["labels"] if continued else [])})
        self.conventions = conventions
        self._name_lists = {name: len(names) for name, names in resources.name_lists.items()}
        self.gazetteer = Gazetteer.of(resources.name_lists, Tokeniser(self.conventions)) if self._name_lists else None
        if continued and "gazetteer" in continued.arrays:
            self.gazetteer, self._name_lists = (
                Gazetteer(**continued.arrays["gazetteer"]),
                continued.config["gazetteers"],
            )

    def snapshot(self, training: dict[str, Any]) -> SavedModel:
        """The model as it stands. `training` says how it got there."""
        config, arrays = self._own_parts()
        counts = config.pop("parameter_counts", {}) | (_parameter_counts(self.network) if self.network else {})
        config = {
            "task": self.task.value,
            "labels": self.labels,
            **config,
            "architecture": asdict(self.architecture),
            "parameters": sum(counts.values()),
            "parameter_counts": counts,
            "gazetteers": self._name_lists,
            "conventions": self.conventions.to_config(),
            "training": training,
        }
        arrays |= self.conventions.to_arrays()
        if self.network:
            arrays |= {"lexicon": self.featuriser.lexicon.to_arrays(), "vocabularies": self.featuriser.vocabularies}
            arrays |= {"gazetteer": self.gazetteer.to_arrays()} if self.gazetteer else {}
        return SavedModel(config, {name: graph.to_bytes() for name, graph in self._graphs.items()}, arrays)

    def calibrated(self, model: SavedModel, dev: Corpus) -> SavedModel:
        raise NotImplementedError

    def completed(self, model: SavedModel, everything: Corpus | None) -> SavedModel:
        """Once dev has done its work. `everything` is the data that it was held out of, if it was."""
        return model

    def _own_parts(self) -> tuple[dict[str, Any], dict[str, dict[str, np.ndarray]]]:
        raise NotImplementedError

    def _sizes(self) -> dict[str, int]:
        """Choose the vocabularies, and say how large the network's inputs are."""
        lexicon, parent, parts = self._resources.lexicon, self._resources.parent, self.architecture
        vocabularies = {}
        for name in keyed_inputs(parts):
            limits = _MOST_FEATURES, _LEAST_COUNT
            if name == "indicators":  # They are all that such a model has.
                limits = _MOST_INDICATOR_WEIGHTS // (parts.window * parts.window_width), 1
            keys = self.data.vocabulary(name, lexicon, *limits)
            vocabularies[name] = widened(keys, parent.saved, name) if parent else keys
        if not vocabularies and not lexicon.width:
            raise TagwrightError("with these settings the model sees nothing of a word; give it vectors or features")
        self.featuriser = Featuriser(lexicon, vocabularies)
        marks = (self.gazetteer.width if self.gazetteer else 0) + 2 * parts.marks_shared_words
        return {"vectors": lexicon.width, "marks": marks} | {name: len(keys) for name, keys in vocabularies.items()}

    def _export(self, network: Network, sizes: Mapping[str, int]) -> None:
        sentences = np.array([0, 90, 170])
        words, predicates = sentences[-1], np.array([3, 5]) if self.task is TaskName.SRL else None
        positions = layout(network.context.inputs, np.zeros(words, np.uint64), sentences, sentences, predicates)
        positions |= {"marks": np.zeros((words, sizes["marks"]), np.float32)} if sizes["marks"] else {}
        examples = {
            "word": as_tensors(self.featuriser(Words.of(["an", "example", "."]), network.word.inputs)),
            "context": {"sums": torch.zeros(words, network.word.width), **as_tensors(positions)},
        }
        if isinstance(network, TextNetwork):
            examples["verdict"] = {"pooled": torch.zeros(3, network.verdict.width)}
        self._graphs = {name: ExportedPart(getattr(network, name), example) for name, example in examples.items()}


class TagLearner(Learner):
    network: TagNetwork

    def __init__(self, corpus: Corpus, preset: Preset, resources: Resources) -> None:
        conventions = resources.conventions or corpus.conventions
        conventions = conventions or Conventions.learn(sentence.words for sentence in corpus.sentences())
        conventions, corpus, copies = segmented(corpus, conventions)
        if copies > 1:  # Each epoch reads them all.
            preset = replace(preset, epochs=math.ceil(1.5 * preset.epochs / copies))
        super().__init__(corpus, preset, resources, conventions)
        self.tags, parts, parent = TagSet(self.labels, plain=corpus.plain), preset.architecture, resources.parent
        has_documents = self.task is TaskName.TAG and any(len(document.sentences) > 1 for document in corpus.examples)
        if not (parent and parent.is_continued):
            parts = replace(parts, reads_documents=parts.reads_documents and has_documents)
        self.architecture = replace(parts, window_width=len(self.tags)) if set(parts.encoders) == {"linear"} else parts
        self.data = TagDataset(corpus, self.tags, self.gazetteer)
        sizes = self._sizes() | {"predicates": self.task is TaskName.SRL}
        self.network = TagNetwork(self.architecture, sizes, self.tags, preset.dropout)
        self._export(self.network, sizes)
        if parent:
            parent.pass_on(self.network, self.tags.names)

    def calibrated(self, model: SavedModel, dev: Corpus) -> SavedModel:
        parent = self._resources.parent
        return model if parent and parent.is_frozen else calibrated_tagger(model, dev)

    def _own_parts(self) -> tuple[dict[str, Any], dict[str, dict[str, np.ndarray]]]:
        parent, transitions = self._resources.parent, self.network.head.transitions.detach().cpu().numpy().copy()
        temperature = parent.saved.config["temperature"] if parent and parent.is_continued else 1.0
        return {"plain": self.tags.plain, "temperature": temperature}, {"chain": {"transitions": transitions}}


class TextLearner(Learner):
    tolerance = 0.01  # Accuracy on some hundred texts is noisy, and the last epochs are the steadiest.

    def __init__(self, corpus: Corpus, preset: Preset, resources: Resources) -> None:
        super().__init__(corpus, preset, resources, resources.conventions or Conventions())
        self.architecture = parts = replace(preset.architecture, reads_documents=False)
        self._has_several, self._counts = corpus.has_several_labels, corpus.label_counts()
        tokens, _ = Tokeniser(self.conventions)(corpus.texts())
        if not len(tokens.words.starts):
            raise TagwrightError("every text is empty; check --text-column")
        self._ngrams = {"ngrams": fit_nbsvm(corpus, tokens, self.labels, preset)} if parts.ngrams else {}
        if not parts.encoders:
            return
        self.data = TextDataset(corpus, tokens, self.labels, self.gazetteer, parts.marks_shared_words)
        sizes = self._sizes() | {"labels": len(self.labels)}
        is_pair = self.task is TaskName.PAIR
        self.network = network = TextNetwork(parts, sizes, preset.dropout, pairs=is_pair, multiple=self._has_several)
        shares = torch.tensor([self._counts[label] + 1 for label in self.labels]) / (len(corpus.examples) + 2)
        network.verdict.output.bias.data = shares.logit() if self._has_several else shares.log()
        self._export(network, sizes)
        if resources.parent:
            resources.parent.pass_on(network, self.labels)

    def calibrated(self, model: SavedModel, dev: Corpus) -> SavedModel:
        return calibrated_classifier(model, dev)

    def completed(self, model: SavedModel, everything: Corpus | None) -> SavedModel:
        if everything and self._ngrams:  # They need no dev data, and are quick to fit again.
            tokens, _ = Tokeniser(self.conventions)(everything.texts())
            model = replace(
                model, arrays=model.arrays | {"ngrams": fit_nbsvm(everything, tokens, self.labels, self.preset)}
            )
        counts = np.array([self._counts[label] for label in self.labels])
        biases = model.config["biases"] - self.preset.balance * np.log(counts / counts.mean())
        return replace(model, config=model.config | {"biases": biases.tolist()})

    def _own_parts(self) -> tuple[dict[str, Any], dict[str, dict[str, np.ndarray]]]:
        blend = dict.fromkeys(["network"] * bool(self.network) + list(self._ngrams), 1.0)
        counts = {
            name: table["weights"].size + len(table.get("sparse_weights", ())) for name, table in self._ngrams.items()
        }
        config = {"several_labels": self._has_several, "blend": blend, "biases": [0.0] * len(self.labels)}
        return config | {"parameter_counts": counts}, dict(self._ngrams)


def learner_for(corpus: Corpus, preset: Preset, resources: Resources) -> Learner:
    return (TextLearner if corpus.task.labels_texts else TagLearner)(corpus, preset, resources)


def _parameter_counts(network: nn.Module) -> dict[str, int]:
    """By layer, such as "word.gated", and summed over the members."""
    counts: dict[str, int] = {}
    for name, parameter in network.named_parameters():
        layer = ".".join(
            [part for part in name.split(".") if part not in ("members", "parts") and not part.isdigit()][:2]
        )
        counts[layer] = counts.get(layer, 0) + parameter.numel()
    return counts
