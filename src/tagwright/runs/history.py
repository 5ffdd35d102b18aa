"""How a run went, step by step, and the plot of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

import numpy as np

from tagwright.io.files import Source
from tagwright.io.outputs import writing
from tagwright.training.loop import Step

_MOST_POINTS = 400


@dataclass
class History:
    is_held_out: bool  # Whether the scores are on data that training did not see.
    steps: list[tuple[float, float, float]] = field(default_factory=list)  # Epochs done, loss and gradient norm.
    dev_scores: dict[int, float] = field(default_factory=dict)
    _checked: int = 0

    @property
    def scored_on(self) -> str:
        return "dev" if self.is_held_out else "training"

    def add(self, step: Step, epochs: int) -> None:
        self.steps.append((step.progress * epochs, step.loss, step.gradient_norm))

    def loss_since_check(self) -> float:
        recent = self.steps[self._checked :]
        self._checked = len(self.steps)
        return fmean(loss for _, loss, _ in recent)

    def plot(self, path: Path, final: tuple[str, float], scored_on: str, sources: Sequence[Source]) -> None:
        """`final` is the finished model's score, which is all that there is to show if it took no steps."""
        from matplotlib.figure import Figure

        measure, score = final
        figure = Figure(figsize=(11, 3.2), layout="constrained")
        loss_axes, norm_axes, dev_axes = figure.subplots(1, 3)
        if self.steps:
            points = min(_MOST_POINTS, 1 + len(self.steps) // 4)  # Each is the mean of some steps.
            stretches = np.array_split(np.array(self.steps), points)
            epochs, losses, norms = np.array([stretch.mean(0) for stretch in stretches]).T
            loss_axes.semilogy(epochs, losses.clip(1e-8))
            norm_axes.semilogy(epochs, norms.clip(1e-8))
        dev_axes.plot(list(self.dev_scores), [100 * each for each in self.dev_scores.values()], marker=".")
        dev_axes.axhline(100 * score, color="grey", linestyle=":", label=f"saved model: {100 * score:.2f}")
        dev_axes.legend(loc="lower right")
        titles = ["Loss", "Gradient norm, before clipping", f"{measure} {scored_on}"]
        for axes, title in zip(figure.axes, titles, strict=True):
            axes.set(title=title, xlabel="epoch")
            axes.grid(alpha=0.3)
        with writing(path, sources) as file:
            figure.savefig(file, format="png", dpi=100)
