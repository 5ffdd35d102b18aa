"""A transformer in training."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from tagwright.core.architecture import TRANSFORMER
from tagwright.core.description import Arrays, Backbone
from tagwright.engine.transformer import TOKENIZER, TOKENIZER_JSON
from tagwright.errors import TagwrightError
from tagwright.nn.quantised import QuantisedScorer
from tagwright.nn.transformer import Loss, PieceScorer, TransformerNetwork
from tagwright.text.passages import Passage
from tagwright.training.backbones import load_backbone
from tagwright.training.dataset import Batch, Dataset
from tagwright.training.export import Tracer
from tagwright.training.presets import Preset
from tagwright.training.trainee import Trainee

_NEW_LAYERS_RATE_FACTOR = 20  # They start from nothing, and the backbone must forget nothing.
_RUNS_SORTED_TOGETHER = 128
_USUAL_PIECES = 600  # So many show what each layer's inputs are like.


class TransformerTrainee(Trainee):
    most_checks = 3
    network: TransformerNetwork

    def __init__(self, data: Dataset, preset: Preset, tracer: Tracer, head: Loss, biases: Tensor) -> None:
        """`biases` are those that the outputs start with."""
        backbone = load_backbone(preset.backbone)
        self.data, self._cutter, self._lone_share = data, backbone.cutter, preset.lone_sentences
        self.backbone = Backbone(backbone.name, backbone.cutter.length)
        self.network = TransformerNetwork(PieceScorer.new(backbone.network, biases), head)
        self._usual_passages = self._some_passages()
        pieces = torch.from_numpy(np.resize(self._usual_passages[0].pieces, self._cutter.length // 2))
        example = {"pieces": pieces, "segments": torch.zeros_like(pieces)}
        try:
            self._graph = tracer.exported(self._quantised(), example, preset.backbone)
        except (RuntimeError, AttributeError) as error:
            cause = str(error).strip().splitlines()[0]
            message = f"cannot be saved as ONNX; choose a backbone like BERT or RoBERTa ({cause:.200})"
            raise TagwrightError(message, preset.backbone) from error

    def shuffled(self, batch_size: int, random: np.random.Generator) -> Sequence[Sequence[range]]:
        """Runs of about one length come together, because padding costs as much as text."""
        runs, ordered = self.data.runs(self._lone_share, random), []
        for first in range(0, len(runs), _RUNS_SORTED_TOGETHER):
            is_falling = first // _RUNS_SORTED_TOGETHER % 2 == 1  # So that the longest never meet the shortest.
            ordered += sorted(runs[first : first + _RUNS_SORTED_TOGETHER], key=self.data.length, reverse=is_falling)
        batches = self.data.batched(ordered, batch_size)
        return [batches[index] for index in random.permutation(len(batches))]

    def scores(self, batch: Batch) -> Tensor:
        scores: Tensor = self.network(self.data.passages(self._cutter, batch))
        return scores

    def rate_factor(self, parameter: str) -> float:
        return 1 if parameter.startswith("scorer.backbone.") else _NEW_LAYERS_RATE_FACTOR

    def graphs(self) -> dict[str, bytes]:
        return {TRANSFORMER: self._graph.to_bytes(self._quantised())}

    def arrays(self) -> dict[str, Arrays]:
        return {TOKENIZER: {TOKENIZER_JSON: np.frombuffer(self._cutter.tokenizer, np.uint8)}}

    def _quantised(self) -> QuantisedScorer:
        return QuantisedScorer(self.network.scorer, self._usual_passages)

    def _some_passages(self) -> list[Passage]:
        passages: list[Passage] = []
        for run in self.data.runs(self._lone_share, np.random.default_rng(0)):
            passages.append(self.data.passages(self._cutter, self.data.batch([run]))[0])
            if sum(len(passage.pieces) for passage in passages) >= _USUAL_PIECES:
                break
        return passages
