"""Starting a network from a saved model's weights."""

import numpy as np
import torch

from tagwright.chain.tagset import TagSet
from tagwright.nn.network import Network
from tagwright.runtime.folder import SavedModel
from tagwright.text.keys import MISSING, KeyIndex
from tagwright.training.export import read_weights


def widened(vocabulary: np.ndarray, parent: SavedModel, name: str) -> np.ndarray:
    """The parent's keys first, so that its embedding's rows keep their places, and then the new ones."""
    old = parent.arrays["vocabularies"].get(name, vocabulary[:0])
    return np.concatenate([old, vocabulary[KeyIndex(old).find(vocabulary) == MISSING]])


@torch.no_grad()
def inherit(network: Network, tags: TagSet, parent: SavedModel) -> None:
    """Start every member from the parent's first. Of the output layers, only the tags that both have are copied."""
    old_tags = TagSet(parent.config["labels"], plain=parent.config["plain"])
    shared = [name for name in tags.names if name in old_tags.names]
    new_rows, old_rows = ([side.names.index(name) for name in shared] for side in (tags, old_tags))
    for graph, members in [("word", network.word.members), ("context", network.context.members)]:
        weights = read_weights(parent.graphs[graph])
        for member in members:
            for name, parameter in member.named_parameters():
                old = weights.get(f"members.0.{name}")
                if old is None or old.shape[1:] != parameter.shape[1:]:
                    break  # Later layers read something that this member does not have.
                if name.endswith("embedding.weight"):
                    parameter[: len(old)] = old
                elif name.startswith("output."):
                    parameter[new_rows] = old[old_rows]
                elif old.shape == parameter.shape:
                    parameter.copy_(old)
