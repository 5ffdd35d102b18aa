"""`tagwright check`"""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tagwright.cli.options import Data, Json, ReadingOptions
from tagwright.cli.terminal import bracketed
from tagwright.text.escaping import printable

if TYPE_CHECKING:
    pass


def check(
    data: Data,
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
    from tagwright.review import checks, mistakes
    from tagwright.tasks.loading import find_model, open_model
    from tagwright.text.lexicon import Lexicon

    saved = find_model(model)
    opened = open_model(saved) if model else None
    task, has_several = (opened.task, opened.has_several_labels) if opened else (None, False)
    corpus, dev_corpus = as_corpora(list(map(source_named, data)), dev, reading, task, has_several_labels=has_several)
    lexicon = (
        build_lexicon(vectors, word_counts(corpus)) if vectors else Lexicon.from_arrays(saved.arrays.get("lexicon", {}))
    )
    findings = checks.check(corpus, dev_corpus, lexicon, opened.conventions if opened else None)
    if opened:
        findings.problems["gold labels that the model doubts, the least likely first"] = [
            f"{m.place}: probability {chance:.2g}\n    gold:  {bracketed(m.gold)}\n    model: {bracketed(m.predicted)}"
            for chance, m in mistakes.suspects(opened, corpus)
        ]
    if as_json:
        print(json.dumps(asdict(findings), indent=2))
        return
    coverage = findings.coverage
    lines = [f"Read {findings.size} as {findings.read_as}", "", f"Labels: {len(findings.labels):,}"]
    lines += [f"  {count:>9,}  {label}" for label, count in findings.labels.items()]
    lines += [
        "",
        f"Vectors cover {coverage['words']:.1%} of the words, and {coverage['distinct_words']:.1%} of distinct ones.",
    ]
    lines += [f"  The commonest without: {' '.join(coverage['commonest_missing']):.300}"] * bool(
        coverage["commonest_missing"]
    )
    for kind, places in findings.problems.items():
        more = [f"and {len(places) - most:,} more; --most shows them"] * (len(places) > most)
        lines += ["", f"{kind[0].upper()}{kind[1:]}: {len(places):,}"]
        lines += [line for place in places[:most] + more for line in f"  {place}".split("\n")]
    print("\n".join(map(printable, lines if findings.problems else [*lines, "", "Nothing odd was found."])))
