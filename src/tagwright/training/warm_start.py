"""Starting from a saved model: the built-in one by default, or any other with `--from`.

Weights are found by their names, so nothing here depends on what a graph does with them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple, cast

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from tagwright.core.description import Description
from tagwright.core.saved_model import SavedModel
from tagwright.core.schemes import OUTSIDE
from tagwright.errors import TagwrightError
from tagwright.nn.context import Scorer
from tagwright.nn.network import TagNetwork
from tagwright.text.keys import MISSING, KeyIndex
from tagwright.training.presets import DEFAULT_PRESET, Preset
from tagwright.training.settings import configured


@dataclass(frozen=True)
class WarmStart:
    saved: SavedModel
    is_continued: bool = False  # Whether the new model keeps its labels and architecture, or only starts from it.
    is_frozen: bool = False  # Whether its members stay as they are, beside a new one that learns the new labels.

    @classmethod
    def continuing(cls, saved: SavedModel[Description], labels: Iterable[str]) -> "WarmStart":
        """To go on from this model, on data with these labels."""
        if saved.description.backbone:
            raise TagwrightError(
                "a saved transformer's weights are rounded; train it anew, on the old and the new data"
            )
        has_new_labels = not set(labels) <= set(saved.description.labels)
        is_linear = "linear" in saved.description.architecture.encoders
        if not saved.graphs or (is_linear and has_new_labels):
            raise TagwrightError("a linear model cannot go on this way; train it anew, on the old and the new data")
        return cls(saved, is_continued=True)

    def continued_preset(self, presets: Mapping[str, Preset]) -> Preset:
        """The preset that the model was trained with, and its own architecture."""
        description = self.saved.description
        preset = presets.get(description.training.preset, presets[DEFAULT_PRESET])
        preset = configured(preset, asdict(description.architecture))
        if self.is_frozen:
            encoders = preset.architecture.encoders
            preset = configured(preset, {"encoders": (*encoders, encoders[0]), "combination": "sum"})
        return with_inherited_rate(preset)

    def widened(self, name: str, vocabulary: np.ndarray) -> np.ndarray:
        """The saved keys first, so that the named embedding's rows keep their places, and then the new ones."""
        if name not in self.saved.arrays["vocabularies"]:
            return vocabulary
        old = self.saved.arrays["vocabularies"][name]
        is_new = KeyIndex(old).find(vocabulary) == MISSING
        return np.concatenate([old, vocabulary[is_new]])

    @torch.no_grad()
    def copy_weights(self, parts: Mapping[str, nn.Module], outputs: Sequence[str]) -> None:
        """Into a new network's parts, by the names of their graphs. `outputs` names its tags or labels."""
        rows = self._rows(outputs)
        for name, graph in self.saved.graphs.items():
            weights = _weights_in(graph)
            members = getattr(parts[name], "members", [parts[name]])
            for number, member in enumerate(members):
                self._copy(_member_weights(weights, number), member, rows)

    @torch.no_grad()
    def continue_chain(self, network: TagNetwork, tags: Sequence[str]) -> None:
        """Copy the transitions too, and freeze what is to stay."""
        rows = self._rows(tags)
        old, new = [*rows.old, -1], [*rows.new, -1]  # The last row and column are the sentence's start and end.
        transitions = self.saved.arrays["chain"]["transitions"][np.ix_(old, old)]
        network.head.transitions[np.ix_(new, new)] = torch.from_numpy(transitions)
        if self.is_frozen:
            old_tags = set(self.saved.description.output_names)
            self._freeze(network, is_new=torch.tensor([tag not in old_tags for tag in tags]))

    def _rows(self, outputs: Sequence[str]) -> "_Rows":
        old_rows = {name: row for row, name in enumerate(self.saved.description.output_names)}
        rows = _Rows([], [])
        for row, name in enumerate(outputs):
            # Beside frozen members a new tag starts out like O, so the new member learns only how it differs from O.
            source = OUTSIDE if self.is_frozen and name not in old_rows else name
            if source in old_rows:
                rows.new.append(row)
                rows.old.append(old_rows[source])
        return rows

    def _copy(self, weights: Mapping[str, Tensor], member: nn.Module, rows: "_Rows") -> None:
        for name, parameter in member.named_parameters():
            if name not in weights:
                continue
            old = weights[name]
            if name == "gated.weight" and len(old) == len(parameter) and old.shape[1] < parameter.shape[1]:
                parameter[:, : old.shape[1]] = old  # What this member sees of characters comes last, and is new.
            elif old.shape[1:] != parameter.shape[1:]:
                break  # Later layers read something that this member does not have.
            elif name.endswith("embedding.weight"):
                parameter[: len(old)] = old
                if self.is_frozen:  # New features must add nothing, as they did while they were unknown.
                    parameter[len(old) :] *= 0
            elif name.startswith("output."):
                parameter[rows.new] = old[rows.old]
            elif old.shape == parameter.shape:
                parameter.copy_(old)

    def _freeze(self, network: TagNetwork, is_new: Tensor) -> None:
        """The old tags keep their scores, and so the old labels change only where a new one wins."""
        *old_scorers, new_scorer = cast(list[Scorer], list(network.context.members))
        for member in [*network.word.members[:-1], *old_scorers]:
            member.requires_grad_(False)
        if self.saved.description.architecture.combination == "mean":  # From now on the members are summed.
            for scorer in old_scorers:
                for parameter in scorer.output.parameters():
                    parameter.div_(len(old_scorers))
        for parameter in new_scorer.output.parameters():  # The weights [tags, states], and the biases [tags].
            parameter.zero_()
            _learn_only(parameter, is_new.unsqueeze(1) if parameter.dim() == 2 else is_new)
        if isinstance(network.head.transitions, nn.Parameter):
            with_edge = torch.cat([is_new, torch.tensor([False])])
            _learn_only(network.head.transitions, with_edge | with_edge.unsqueeze(1))


class _Rows(NamedTuple):
    """Row `new[i]` of the new network's outputs starts as row `old[i]` of the saved one's."""

    new: list[int]
    old: list[int]


def with_inherited_rate(preset: Preset) -> Preset:
    return replace(preset, learning_rate=preset.inherited_learning_rate)


def _weights_in(graph: bytes) -> dict[str, Tensor]:
    """An exported part's weights, by their names in PyTorch."""
    initializers = onnx.load_from_string(graph).graph.initializer
    return {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in initializers}


def _member_weights(weights: Mapping[str, Tensor], number: int) -> dict[str, Tensor]:
    """By their names within the saved member of this number or, if there is none, within the first."""
    prefix = f"members.{number}."
    if not any(name.startswith(prefix) for name in weights):
        prefix = "members.0."
    return {name.removeprefix(prefix): value for name, value in weights.items()}


def _learn_only(parameter: Tensor, where: Tensor) -> None:
    parameter.register_hook(lambda gradient: gradient * where.to(gradient.device))
