"""`tagwright evaluate`, `score` and `info`"""

import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tagwright.cli.options import (
    Encoding,
    Json,
    LoadingOptions,
    ModelArgument,
    ReadingOptions,
    TagColumn,
    TagScheme,
    Threads,
)
from tagwright.cli.terminal import printable, printable_lines, show_notes
from tagwright.corpus.reading import Reading, Task

if TYPE_CHECKING:
    from tagwright.metrics.scores import Scores


def evaluate(
    model: ModelArgument,
    gold: Annotated[str, Argument(metavar="GOLD", help="Labelled data.")],
    as_json: Json = False,
    html: Annotated[str | None, Option(metavar="FILE", help="Also write a page, with the errors in context.")] = None,
    documents: Annotated[bool, Option("--documents/--sentences", help="Or give each sentence alone.")] = True,
    threads: Threads = 1,
    *,
    loading: LoadingOptions,
    reading: ReadingOptions,
) -> None:
    """Score a model on labelled data."""
    from tagwright.corpus.data import as_corpus
    from tagwright.corpus.offsets import tokenised
    from tagwright.corpus.outputs import check_distinct, target_named, write_text
    from tagwright.review.mistakes import mistakes_of
    from tagwright.review.page import evaluation_page
    from tagwright.runtime.loading import load

    check_distinct(html, [gold])
    opened = load(model, threads=threads, **loading)
    corpus = as_corpus(gold, reading, opened.task)
    show_notes(corpus.notes)
    if not documents and corpus.task is Task.TAG:
        corpus = tokenised(corpus, opened.conventions).without_documents()
    scores = opened.evaluate(corpus)
    if html:
        write_text(evaluation_page(f"{model} on {gold}", scores, mistakes_of(opened, corpus)), target_named(html))
    if html != "-":
        _show(scores, as_json)


def score(
    file: Annotated[str, Argument(metavar="FILE", help="Its last two columns are the gold and the predicted tag.")],
    as_json: Json = False,
    strict: Annotated[bool, Option("--strict", help="Count only spans that the scheme spells that way.")] = False,
    encoding: Encoding = None,
    tag_column: TagColumn = None,
    scheme: TagScheme = None,
) -> None:
    """Score a file of predictions, as conlleval does."""
    from tagwright.corpus.files import source_named
    from tagwright.metrics.files import score_file

    _show(
        score_file(source_named(file), Reading(encoding, tag_column=tag_column, scheme=scheme), strict=strict), as_json
    )


def info(model: ModelArgument, as_json: Json = False) -> None:
    """Describe a model: its labels, its architecture and the parameters of each layer."""
    from tagwright.runtime.loading import load

    facts = load(model).info
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    facts["conventions"]["abbreviations"] = len(facts["conventions"]["abbreviations"])
    facts.pop("biases", None)
    for name, value in facts.items():
        if isinstance(value, dict) and value:
            print(f"{name}:", *(printable(f"  {key:22}{_in_words(item)}") for key, item in value.items()), sep="\n")
        elif value != {}:
            print(printable(f"{name + ':':24}{_in_words(value)}"))


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={_in_words(item)}" for name, item in value.items())
    if isinstance(value, list):
        return ("; " if any(isinstance(item, dict) for item in value) else " ").join(map(_in_words, value))
    return f"{value:.4g}" if isinstance(value, float) else f"{value:,}" if type(value) is int else str(value)


def _show(scores: "Scores", as_json: bool) -> None:
    from tagwright.metrics.report import report

    print(json.dumps(scores.to_dict(), indent=2) if as_json else printable_lines(report(scores)))
