"""`tagwright check`"""

import json
from dataclasses import asdict
from typing import Annotated

from typer import Option

from tagwright.cli.options import DataArgument, Json, ReadingOptions
from tagwright.text.escaping import printable


def check(
    data: DataArgument,
    dev: Annotated[str | None, Option(metavar="FILE", help="Look for examples that are in both.")] = None,
    model: Annotated[
        str | None, Option("--model", "-m", metavar="MODEL", help="Rank the labels that it finds least likely.")
    ] = None,
    vectors: Annotated[
        list[str] | None, Option(metavar="SOURCE", help="Whose coverage to report. Default: the model's.")
    ] = None,
    most: Annotated[int, Option(metavar="N", help="How many findings of each kind to show.", min=0)] = 10,
    as_json: Json = False,
    *,
    reading: ReadingOptions,
) -> None:
    """Show how data is read, and what is odd about it."""
    from tagwright.io.data import as_corpora
    from tagwright.io.files import source_named
    from tagwright.io.lexicons import build_lexicon
    from tagwright.io.statistics import word_counts
    from tagwright.review import checks
    from tagwright.tasks.loading import load

    opened = load(model)  # Without one, the built-in model lends only its vectors.
    paths = list(map(source_named, data))
    if model:
        corpus, dev_corpus = as_corpora(paths, dev, reading, opened.task, has_several_labels=opened.has_several_labels)
    else:
        corpus, dev_corpus = as_corpora(paths, dev, reading)
    lexicon = build_lexicon(vectors, word_counts(corpus)) if vectors else opened.saved.lexicon
    findings = checks.check(corpus, dev_corpus, lexicon, opened.conventions if model else None)
    if model:
        findings.problems |= checks.doubted_labels(opened, corpus)
    if as_json:
        print(json.dumps(asdict(findings), indent=2))
    else:
        print("\n".join(map(printable, findings.lines(most))))
