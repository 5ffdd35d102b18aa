"""Telling networks apart by their weights."""

import hashlib

from torch import nn


def weights_digest(network: nn.Module) -> str:
    digest = hashlib.sha256()
    for weights in network.state_dict().values():
        digest.update(weights.cpu().contiguous().numpy().data)
    return digest.hexdigest()
