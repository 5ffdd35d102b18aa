"""`tagwright evaluate`, `score` and `info`"""

import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tagwright.cli.options import Encoding, Json, TagColumn, TagScheme, Threads, TokenColumn
from tagwright.cli.terminal import printable, printable_lines

if TYPE_CHECKING:
    from tagwright.metrics.scores import Scores

Model = Annotated[str, Argument(metavar="MODEL", help="A model's folder.")]


def evaluate(
    model: Model,
    gold: Annotated[str, Argument(metavar="GOLD", help="A labelled column file.")],
    as_json: Json = False,
    documents: Annotated[bool, Option("--documents/--sentences", help="Or give each sentence alone.")] = True,
    threads: Threads = 1,
    encoding: Encoding = None,
    token_column: TokenColumn = None,
    tag_column: TagColumn = None,
    scheme: TagScheme = None,
) -> None:
    """Score a model on labelled data."""
    from tagwright.corpus.columns import Reading, read_corpus
    from tagwright.runtime.loading import load

    tagger = load(model, threads=threads)
    corpus = read_corpus(gold, Reading(encoding, token_column, tag_column, scheme))
    _show(tagger.evaluate(corpus if documents else corpus.without_documents()), as_json)


def score(
    file: Annotated[str, Argument(metavar="FILE", help="Its last two columns are the gold and the predicted tag.")],
    as_json: Json = False,
    strict: Annotated[bool, Option("--strict", help="Count only spans that the scheme spells that way.")] = False,
    encoding: Encoding = None,
    scheme: TagScheme = None,
) -> None:
    """Score a file of predictions, as conlleval does."""
    from tagwright.corpus.columns import Reading
    from tagwright.corpus.files import STANDARD_INPUT
    from tagwright.metrics.files import score_file

    _show(score_file(STANDARD_INPUT if file == "-" else file, Reading(encoding, scheme=scheme), strict=strict), as_json)


def info(model: Model, as_json: Json = False) -> None:
    """Describe a model."""
    from tagwright.runtime.loading import load

    facts = load(model).info
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    facts["conventions"]["abbreviations"] = len(facts["conventions"]["abbreviations"])
    for name, value in facts.items():
        print(printable(f"{name + ':':14}{_in_words(value)}"))


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name}={_in_words(item)}" for name, item in value.items())
    if isinstance(value, list):
        return "; ".join(map(_in_words, value)) if any(isinstance(item, dict) for item in value) else " ".join(value)
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _show(scores: "Scores", as_json: bool) -> None:
    from tagwright.metrics.report import report

    print(json.dumps(scores.to_dict(), indent=2) if as_json else printable_lines(report(scores)))
