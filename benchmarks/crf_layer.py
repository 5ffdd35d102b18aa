"""The CRF layer beside pytorch-crf: a batch of 32 random sentences, on one thread."""

import subprocess
import sys
import warnings
from collections.abc import Callable
from statistics import median
from timeit import repeat

import numpy as np
import torch
from common import WORK, write_table

from tagwright.chain.lattice import Lattice
from tagwright.chain.tagset import TagSet
from tagwright.chain.viterbi import best_paths
from tagwright.core.spans import Span
from tagwright.nn.losses import CrfHead

BATCH = 32


def milliseconds(job: Callable[[], object]) -> float:
    job()
    return 1000 * median(repeat(job, number=1, repeat=15))


def compare(peer: torch.nn.Module, tags: TagSet, length: int) -> list[str]:
    path = tags.encode([Span(start, start + 2, tags.labels[0]) for start in range(0, length - 2, 7)], length)
    gold, sentences = np.tile(path, BATCH), np.arange(BATCH + 1) * length
    scores, allowed = torch.randn(BATCH * length, len(tags), requires_grad=True), np.eye(len(tags), dtype=bool)[gold]
    padded = scores.detach().view(BATCH, length, -1).transpose(0, 1).contiguous().requires_grad_()
    padded_gold = torch.from_numpy(gold).view(BATCH, length).T.contiguous()
    head = CrfHead(tags)
    head.transitions.data.normal_()
    values, transitions = scores.detach().numpy(), head.transitions.detach().numpy()
    jobs = [
        (lambda: head(scores, allowed, sentences).backward(), lambda: peer(padded, padded_gold).backward()),
        (
            lambda: best_paths(values, sentences, Lattice.of(transitions, tags)),
            torch.no_grad()(lambda: peer.decode(padded)),
        ),
    ]
    times = [(milliseconds(ours), milliseconds(theirs)) for ours, theirs in jobs]
    return [f"{ours:.2f} ms against {theirs:.1f} ({theirs / ours:.0f}x)" for ours, theirs in times]


def main() -> None:
    folder = WORK / "pytorch-crf"  # It shares our PyTorch, but is not installed beside it.
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", "-t", folder, "pytorch-crf==0.7.2"], check=True)
    sys.path.append(str(folder))
    from torchcrf import CRF

    warnings.filterwarnings("ignore", module="torchcrf")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rows = []
    for length, labels in [(30, 4), (200, 18)]:
        tags = TagSet([f"L{label}" for label in range(labels)])
        rows.append([f"{length} words, {len(tags)} tags", *compare(CRF(len(tags)), tags, length)])
    write_table("crf", ["Against pytorch-crf", "Loss and gradient", "Decoding"], rows)


if __name__ == "__main__":
    main()
