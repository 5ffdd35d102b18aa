"""A network in training, with all that it takes to turn it into a saved model."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import torch

from tagwright.chain.tagset import TagSet
from tagwright.corpus.examples import Corpus
from tagwright.nn.network import Network
from tagwright.runtime.folder import SavedModel
from tagwright.text.conventions import Conventions
from tagwright.text.featuriser import Featuriser
from tagwright.text.layout import layout
from tagwright.text.lexicon import Lexicon
from tagwright.text.words import Words
from tagwright.training.dataset import Dataset, as_tensors
from tagwright.training.export import ExportedPart
from tagwright.training.inheritance import inherit, widened
from tagwright.training.presets import Preset


class Learner:
    def __init__(self, corpus: Corpus, lexicon: Lexicon, preset: Preset, parent: SavedModel | None = None) -> None:
        self.preset = preset
        self.tags = TagSet(sorted(corpus.label_counts()), plain=corpus.plain)
        self.architecture = replace(
            preset.architecture, reads_documents=any(len(document) > 1 for document in corpus.documents)
        )
        self.data = Dataset(corpus, self.tags)
        self.conventions = Conventions.learn(sentence.words for sentence in corpus.sentences())
        names = ["spelling", "characters"] if self.architecture.character_filters else ["spelling"]
        vocabularies = {name: self.data.vocabulary(name, lexicon) for name in names}
        if parent:
            vocabularies = {name: widened(keys, parent, name) for name, keys in vocabularies.items()}
        self.featuriser = Featuriser(lexicon, vocabularies)
        sizes = {"vectors": lexicon.width} | {name: len(keys) for name, keys in vocabularies.items()}
        self.network = Network(self.architecture, sizes, self.tags, preset.dropout)
        if parent:
            inherit(self.network, self.tags, parent)
        self._graphs = self._export()

    def snapshot(self, training: dict[str, Any]) -> SavedModel:
        """The model as it stands. `training` says how it got there."""
        config = {
            "task": "tag",
            "labels": self.tags.labels,
            "plain": self.tags.plain,
            "temperature": 1.0,
            "architecture": asdict(self.architecture),
            "parameters": sum(parameter.numel() for parameter in self.network.parameters()),
            "conventions": asdict(self.conventions),
            "training": training,
        }
        arrays = {
            "lexicon": self.featuriser.lexicon.to_arrays(),
            "vocabularies": self.featuriser.vocabularies,
            "chain": {"transitions": self.network.head.transitions.detach().cpu().numpy().copy()},
        }
        return SavedModel(config, {name: graph.to_bytes() for name, graph in self._graphs.items()}, arrays)

    def _export(self) -> dict[str, ExportedPart]:
        word, context = self.network.word, self.network.context
        sentences = np.array([0, 90, 170])
        positions = layout(context.inputs, np.zeros(sentences[-1], np.uint64), sentences, sentences)
        return {
            "word": ExportedPart(word, as_tensors(self.featuriser(Words.of(["an", "example", "."]), word.inputs))),
            "context": ExportedPart(context, {"sums": torch.zeros(sentences[-1], word.width), **as_tensors(positions)}),
        }
