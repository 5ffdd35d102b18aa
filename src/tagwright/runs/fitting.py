"""Training one network: its steps, its checks on dev, and what is kept of it in case of a mishap."""

import logging
import warnings
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import torch

from tagwright import __version__
from tagwright.core.corpus import Corpus
from tagwright.core.description import Training
from tagwright.core.saved_model import SavedModel
from tagwright.errors import TagwrightError
from tagwright.runs.history import History
from tagwright.runs.judging import chance_lead, check_dev_labels, is_held_out
from tagwright.runs.progress import Advance, Progress
from tagwright.runs.recipe import Recipe
from tagwright.runs.resuming import Bookmark
from tagwright.runs.run_folders import Destination
from tagwright.tasks.loading import open_model
from tagwright.tasks.scores import Scores
from tagwright.training.learner import Learner, Trial
from tagwright.training.loop import Loop, Schedule, Step, torch_settings
from tagwright.training.optimiser import DivergedError
from tagwright.training.trainee import Trainee

log = logging.getLogger(__name__)


class Fitted(NamedTuple):
    """Not calibrated yet."""

    model: SavedModel
    learner: Learner
    history: History

    def trial_on(self, data: Corpus) -> Trial:
        return Trial(self.model, self.learner.dev_data(data))


@dataclass(frozen=True)
class Fitter:
    """Fits each of one run's networks."""

    destination: Destination | None
    progress: Progress
    threads: int  # They train, and they predict.

    def fit(
        self,
        title: str,
        recipe: Recipe,
        corpus: Corpus,
        dev: Corpus | None,
        *,
        is_main: bool = False,
        has_scant_dev: bool = False,
        gold: Corpus | None = None,
    ) -> Fitted:
        """With `dev` the best epoch is kept, and otherwise the last. `gold` is what no teacher labelled.

        Only the main model of a run shows its epochs, and is written to the destination each time that it improves.
        """
        advance = self.progress.stage(title)
        with torch_settings(recipe.seed, self.threads), warnings.catch_warnings():
            # cuDNN wants all weights in one block. Ours are put together at each step, from learned and fixed parts.
            warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous")
            history = History(is_held_out=dev is not None and is_held_out(dev, gold or corpus, warns=is_main))
            return _Fitting(recipe, corpus, dev, history, self.destination, is_main, has_scant_dev).run(advance)


class _Fitting:
    def __init__(
        self,
        recipe: Recipe,
        corpus: Corpus,
        dev: Corpus | None,
        history: History,
        destination: Destination | None,
        is_main: bool,
        has_scant_dev: bool,
    ) -> None:
        self._recipe, self._corpus, self._destination = recipe, corpus, destination
        self._checkpoints = destination if is_main else None
        self._is_main, self._has_scant_dev = is_main, has_scant_dev
        self._history = history
        self._learner = recipe.learner_for(corpus)
        self._dev = self._learner.dev_data(dev) if dev else None
        if self._dev:
            check_dev_labels(self._dev, self._learner.labels)
        dev_data = "the training data" if dev and not self._history.is_held_out else None
        self._training = Training(self._learner.preset.name, int(recipe.seed), dev_data)
        self._best: SavedModel | None = None

    def run(self, advance: Advance) -> Fitted:
        learner, checkpoints = self._learner, self._checkpoints
        try:
            if learner.trainee:
                self._take_steps(learner.trainee, advance)
            else:
                self._keep(learner.snapshot(self._training))
                advance(1.0)
        except DivergedError:
            if checkpoints and checkpoints.has_checkpoint and checkpoints.has_earlier_model:
                kept = f"the best model so far is in {checkpoints.checkpoint}, and {checkpoints.model} is as it was"
                raise TagwrightError(f"the loss is no longer finite; {kept}") from None
            log.warning("The loss is no longer finite, so training stops here.")
        except KeyboardInterrupt:
            if checkpoints and checkpoints.has_checkpoint:
                log.warning("Stopped. The best model so far is in %s", checkpoints.checkpoint)
            raise
        if self._best is None:
            raise TagwrightError("training diverged at once; try another --seed, or other vectors")
        learner.trainee = None  # A transformer's takes gigabytes.
        return Fitted(self._best, learner, self._history)

    def _take_steps(self, trainee: Trainee, advance: Advance) -> None:
        recipe, preset = self._recipe, self._learner.preset
        schedule = Schedule.fitting(trainee.data.targets, preset, recipe.epochs)
        self._training = msgspec.structs.replace(self._training, words=len(trainee.data), epochs=int(schedule.epochs))
        trainee.network.to(recipe.device)
        loop, bookmark = Loop(trainee, preset, schedule, recipe.seed), self._bookmark()
        if bookmark and (earlier := bookmark.restore(loop)):
            self._history, self._best = earlier
        for step in loop.steps():
            self._history.add(step, schedule.epochs)
            advance(step.progress)
            # Of a lesser network without dev, only the last model is of any use.
            if step.wants_check and (self._dev or self._is_main or step.progress == 1):
                self._check(step)
            if bookmark:
                bookmark.save_if_due(loop, self._history, self._best)
        if bookmark and self._best:
            bookmark.save_end(self._history, self._best)

    def _bookmark(self) -> Bookmark | None:
        """Its name stands for the untrained model, the settings and the data."""
        if not self._destination:
            return None
        data = [repr(corpus.examples) for corpus in (self._corpus, self._dev) if corpus]
        name = self._learner.fingerprint(self._training, [__version__, repr(self._learner.preset), *data])
        return Bookmark(self._destination.unfinished / name, self._destination.sources)

    def _check(self, step: Step) -> None:
        """Keep the model if it is no worse on dev than those before it. It is scored as users will run it."""
        history, training = self._history, msgspec.structs.replace(self._training, epoch=step.epoch)
        model = self._learner.snapshot(training)
        if not model.is_finite():  # The loss would show it only at the next step, if there is one.
            raise DivergedError
        line = f"Epoch {step.epoch}/{training.epochs}: loss {history.loss_since_check():.4f}"
        is_best = True
        if self._dev:
            scores = open_model(model, torch.get_num_threads()).evaluate(self._dev)
            measure, score = scores.headline
            model = model.described(training=msgspec.structs.replace(training, dev_score=score))
            is_best = score >= self._score_to_reach(scores)
            history.dev_scores[step.epoch] = score
            line += f", {history.scored_on} {measure} {100 * score:.2f}"
        log.log(logging.INFO if self._is_main else logging.DEBUG, line)
        if is_best:
            self._keep(model)

    def _score_to_reach(self, scores: Scores) -> float:
        best = max(self._history.dev_scores.values(), default=0)
        if self._has_scant_dev:
            # On a few examples, an early epoch is often ahead by luck. No luck doubles a score, however.
            return max(best - chance_lead(scores), best / 2)
        return best - self._learner.tolerance

    def _keep(self, model: SavedModel) -> None:
        self._best = model
        if self._checkpoints and model.description.training.dev_score != 0:
            self._checkpoints.write_checkpoint(model)
