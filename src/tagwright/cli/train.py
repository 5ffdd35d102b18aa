"""`tagwright train`, `distill` and `pretrain`"""

import json
import sys
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from statistics import fmean, stdev
from typing import Annotated, Any

from typer import Argument, Option

from tagwright.cli.options import DesignOptions, Encoding, ModelDesign, ReadingOptions, RunningOptions
from tagwright.cli.terminal import showing_progress
from tagwright.errors import TagwrightError

Dev = Annotated[
    list[str] | None, Option(metavar="FILE", help="Labelled data that picks the epoch. Repeatable. Default: a tenth.")
]
Output = Annotated[str | None, Option("--output", "-o", metavar="DIR", help="Default: results/<preset>/<timestamp>.")]
Texts = Annotated[list[str], Argument(metavar="TEXT...", help="Raw text, one document a line.")]


def train(
    data: Annotated[
        list[str], Argument(metavar="DATA...", help="Labelled words, spans, texts or pairs, in any known format.")
    ],
    dev: Dev = None,
    output: Output = None,
    start_from: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Go on from this model, or from built-in.")
    ] = None,
    folds: Annotated[int | None, Option(metavar="N", help="Cross-validate. With -o, also train on all data.")] = None,
    unlabelled: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Raw text to learn from too, one document a line. Repeatable.")
    ] = None,
    teacher_preset: Annotated[
        str | None,
        Option(metavar="NAME", help="What labels that text, such as transformer. Default: the model itself."),
    ] = None,
    *,
    design: DesignOptions,
    running: RunningOptions,
    reading: ReadingOptions,
) -> None:
    """Train a model on labelled data."""
    from tagwright.runs.run_folders import RunFolders
    from tagwright.runs.train import cross_validate
    from tagwright.runs.train import train as train_model

    if folds is not None:
        if dev:
            raise TagwrightError("give either --folds or --dev, not both")
        if unlabelled or teacher_preset:
            raise TagwrightError("--folds does not go with --unlabelled, which measures its model by itself")
        if output:
            RunFolders.at(output)  # A bad place is refused before the folds are trained.
        with showing_progress() as progress:
            advance = partial(progress, "Training")
            scores = cross_validate(
                data, folds, reading=reading, start_from=start_from, on_progress=advance, **design, **running
            )
        measure, _ = scores[0].headline
        values = [fold.headline[1] for fold in scores]
        print(json.dumps({measure.lower(): fmean(values), "deviation": stdev(values), "folds": values}))
    if folds is None or output:
        with _output_folder(output, design) as folder, showing_progress() as progress:
            advance = partial(progress, "Training")
            train_model(
                data,
                dev,
                output=folder,
                unlabelled=unlabelled or (),
                teacher_preset=teacher_preset,
                reading=reading,
                start_from=start_from,
                on_progress=advance,
                **design,
                **running,
            )


def distill(
    texts: Texts,
    teacher: Annotated[list[str], Option(metavar="MODEL", help="hf://org/model, or a model's folder. Repeatable.")],
    gold: Annotated[list[str] | None, Option(metavar="FILE", help="Labelled data to train on too. Repeatable.")] = None,
    labels: Annotated[
        str | None, Option(metavar="FILE", help="Keeps the teacher's labels. Default: in the run.")
    ] = None,
    dev: Dev = None,
    output: Output = None,
    *,
    design: DesignOptions,
    running: RunningOptions,
    reading: ReadingOptions,
) -> None:
    """Label raw text with a slow teacher, and train a fast student on it."""
    from tagwright.runs import distilling, run_folders

    # A dated run's folder is new each time, so the labels that a second run goes on from are kept above it.
    labels_file = labels or (None if output else run_folders.RUNS / distilling.LABELS)
    with _output_folder(output, design) as folder, showing_progress() as progress:
        result = distilling.distill(
            texts,
            teacher,
            folder,
            gold=gold,
            dev=dev,
            labels=labels_file,
            reading=reading,
            on_progress=progress,
            **design,
            **running,
        )
    print(json.dumps({"agreement": result.agreement, "speed_up": result.speed_up}))


def pretrain(
    texts: Texts,
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="In word2vec's text form, or its binary one if named .bin.")
    ] = "vectors.txt",
    width: Annotated[int, Option(metavar="N", help="Numbers in a vector.")] = 50,
    words: Annotated[int, Option(metavar="N", help="The most words that get one.")] = 100_000,
    least_count: Annotated[int, Option(metavar="N", help="How often a word must occur.")] = 5,
    encoding: Encoding = None,
    *,
    running: RunningOptions,
) -> None:
    """Learn word vectors from raw text."""
    from tagwright.runs import pretraining

    with showing_progress() as progress:
        pretraining.pretrain(
            texts,
            output,
            width=width,
            words=words,
            least_count=least_count,
            encoding=encoding,
            on_progress=partial(progress, "Training"),
            **running,
        )


def _output_folder(output: str | None, design: ModelDesign) -> AbstractContextManager[Any]:
    from tagwright.runs import options, run_folders

    if output:
        return nullcontext(output)
    preset = options.Options(design["preset"], config=design["config"]).preset_for(None)
    return run_folders.dated_run(preset.name, " ".join(sys.argv[1:]))
