"""Starting a network from a saved model's weights."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from tagwright.chain.tagset import TagSet
from tagwright.core.schemes import OUTSIDE
from tagwright.fitting.export import read_weights
from tagwright.io.model_folder import SavedModel
from tagwright.nn.network import Network, TagNetwork
from tagwright.text.keys import MISSING, KeyIndex


@dataclass(frozen=True)
class Parent:
    saved: SavedModel
    is_continued: bool = False  # Whether the new model keeps its labels and architecture, or only starts from it.
    is_frozen: bool = False  # Whether its members stay as they are, beside a new one that learns the new labels.

    @torch.no_grad()
    def pass_on(self, network: Network, outputs: Sequence[str]) -> None:
        """Each member starts from its like, or else from the first. `outputs` names the new tags or labels."""
        config = self.saved.config
        old = TagSet(config["labels"], plain=config["plain"]).names if "plain" in config else config["labels"]
        # Beside frozen members a new tag starts out like O, and so the new member learns only how it differs from O.
        sources = [name if name in old or not self.is_frozen else OUTSIDE for name in outputs]
        new_rows = [row for row, name in enumerate(sources) if name in old]
        old_rows = [old.index(sources[row]) for row in new_rows]
        for graph, content in self.saved.graphs.items():
            weights, part = read_weights(content), getattr(network, graph)
            members = enumerate(part.members) if hasattr(part, "members") else [(None, part)]
            for number, member in members:
                own = f"members.{number}." if any(n.startswith(f"members.{number}.") for n in weights) else "members.0."
                its = {re.sub(f"^{own}", "", name): value for name, value in weights.items()}
                _copy(member, its, new_rows, old_rows, keeps_unknown=self.is_frozen)
        if isinstance(network, TagNetwork) and self.is_continued:
            transitions = self.saved.arrays["chain"]["transitions"][np.ix_([*old_rows, -1], [*old_rows, -1])]
            network.head.transitions[np.ix_([*new_rows, -1], [*new_rows, -1])] = torch.from_numpy(transitions)
            if self.is_frozen:
                self._freeze(network, torch.tensor([name not in old for name in outputs]))

    def _freeze(self, network: TagNetwork, is_new: Tensor) -> None:
        """The old tags keep their scores, and so the old labels change only where a new one wins."""
        *old_scorers, scorer = network.context.members
        is_mean = self.saved.config["architecture"].get("combination") != "sum"
        for member in [*network.word.members[:-1], *old_scorers]:
            member.requires_grad_(False)
        for parameter in (p for old in old_scorers for p in old.output.parameters()):  # type: ignore[union-attr]
            parameter /= len(old_scorers) if is_mean else 1
        for parameter in scorer.output.parameters():  # type: ignore[union-attr]
            _learn_only(parameter.zero_(), is_new.view(-1, *[1] * (parameter.dim() - 1)))
        if isinstance(transitions := network.head.transitions, nn.Parameter):
            is_new = torch.cat([is_new, torch.tensor([False])])
            _learn_only(transitions, is_new | is_new.unsqueeze(1))


def _learn_only(parameter: Tensor, where: Tensor) -> None:
    parameter.register_hook(lambda gradient: gradient * where.to(gradient.device))


def _copy(
    member: nn.Module, weights: dict[str, Tensor], new_rows: list[int], old_rows: list[int], keeps_unknown: bool
) -> None:
    for name, parameter in member.named_parameters():
        if (old := weights.get(name)) is None:
            continue
        if name == "gated.weight" and len(old) == len(parameter) and old.shape[1] < parameter.shape[1]:
            parameter[:, : old.shape[1]] = old  # What this member sees of characters comes last, and is new.
            continue
        if old.shape[1:] != parameter.shape[1:]:
            break  # Later layers read something that this member does not have.
        if name.endswith("embedding.weight"):
            parameter[: len(old)] = old
            parameter[len(old) :] *= not keeps_unknown
        elif name.startswith("output."):
            parameter[new_rows] = old[old_rows]
        elif old.shape == parameter.shape:
            parameter.copy_(old)


def widened(vocabulary: np.ndarray, parent: SavedModel, name: str) -> np.ndarray:
    """The parent's keys first, so that its embedding's rows keep their places, and then the new ones."""
    old = parent.arrays["vocabularies"].get(name, vocabulary[:0])
    return np.concatenate([old, vocabulary[KeyIndex(old).find(vocabulary) == MISSING]])
