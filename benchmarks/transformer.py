"""The preset `transformer` on all labels: its test score, and what rounding its weights costs. This takes hours.

python benchmarks/transformer.py DATA
"""

import hashlib
import time
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from common import MODELS, all_remembered, corpus_file, run_options, write_table

CORPORA = {
    "CoNLL-2003": "tagging/conll2003/{}.txt",
    "WNUT-17": "tagging/wnut17/{}.conll",
    "SST-2": "classification/sst2/{}.txt",
}


def unrounded_file(folder: Path, graph: bytes) -> Path:
    return folder.with_name(f"{folder.name}-{hashlib.sha256(graph).hexdigest()[:12]}.pt")


def measure(data: Path, name: str, threads: int, device: str) -> dict[str, Any]:
    import torch

    import tagwright
    from tagwright.engine.graph import Graph
    from tagwright.training.transformer_trainee import TransformerTrainee

    train, dev, test = (corpus_file(data / CORPORA[name].format(part)) for part in ("train", "dev", "test"))
    folder, export = MODELS / f"transformer-{name}", TransformerTrainee.graphs
    MODELS.mkdir(exist_ok=True)

    def export_and_keep(trainee: TransformerTrainee) -> dict[str, bytes]:
        graphs = export(trainee)
        torch.save(trainee.network.scorer, unrounded_file(folder, graphs["transformer"]))
        return graphs

    start = time.process_time()
    with patch.object(TransformerTrainee, "graphs", export_and_keep):
        model = tagwright.train(train, dev, preset="transformer", output=folder, threads=threads, device=device)
    result = {"seconds": time.process_time() - start, "dev": model.info["training"]["dev_score"]}
    result["test"] = tagwright.load(folder, threads=threads).evaluate(test).headline[1]

    scorer = torch.load(unrounded_file(folder, model.saved.graphs["transformer"]), "cpu", weights_only=False).eval()

    @torch.no_grad()
    def run_unrounded(_: Graph, inputs: dict[str, Any]) -> Any:
        return scorer(*(torch.from_numpy(inputs[key])[None] for key in ("pieces", "segments")))[0].numpy()

    torch.set_num_threads(threads)
    with patch.object(Graph, "__call__", run_unrounded):
        result["unrounded"] = model.evaluate(test).headline[1]
    return result


def main() -> None:
    parser = run_options(__doc__)
    parser.add_argument("--threads", type=int, default=1, help="for each run")
    options = parser.parse_args()
    runs = {
        f"transformer-{name}": partial(measure, options.data, name, options.threads, options.device) for name in CORPORA
    }
    rows = [
        [name, *(f"{100 * result[key]:.2f}" for key in ("dev", "test", "unrounded")), f"{result['seconds'] / 60:.0f}"]
        for name, result in zip(CORPORA, all_remembered(runs, options).values(), strict=True)
    ]
    write_table("transformer", ["Corpus", "Dev", "Test", "Test, unrounded", "Processor minutes"], rows)


if __name__ == "__main__":
    main()
