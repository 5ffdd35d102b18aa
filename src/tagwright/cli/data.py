"""`tagwright check` and `convert`"""

import json
from dataclasses import asdict, replace
from typing import Annotated

from typer import Argument, Option

from tagwright.chain.schemes import Scheme
from tagwright.cli.options import Json, ReadingOptions
from tagwright.cli.terminal import bracketed, printable, show_notes
from tagwright.errors import TagwrightError

Data = Annotated[str, Argument(metavar="DATA", help="Labelled data, in any known format.")]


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
    from tagwright.corpus.data import as_corpus
    from tagwright.corpus.files import source_named
    from tagwright.corpus.lexicons import build_lexicon
    from tagwright.corpus.statistics import word_counts
    from tagwright.review import checks, mistakes
    from tagwright.runtime.loading import find_model, open_model
    from tagwright.text.lexicon import Lexicon

    saved = find_model(model)
    opened = open_model(saved) if model else None
    corpus = as_corpus(source_named(data), reading, opened.task if opened else None)
    lexicon = (
        build_lexicon(vectors, word_counts(corpus)) if vectors else Lexicon.from_arrays(saved.arrays.get("lexicon", {}))
    )
    dev_corpus = as_corpus(dev, reading, corpus.task) if dev else None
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
    report = "\n".join(map(printable, lines if findings.problems else [*lines, "", "Nothing odd was found."]))
    print(report.encode(errors="backslashreplace").decode())  # JSON may hold half an emoji.


def convert(
    data: Data,
    to: Annotated[
        str, Option(metavar="FORMAT", help="conll, conllu, doccano, label-studio, prodigy, brat, spacy, jsonl, csv...")
    ],
    output: Annotated[str, Option("--output", "-o", metavar="PATH", help="Default: standard output.")] = "-",
    to_scheme: Annotated[Scheme | None, Option(help="How to write tags. Default: iob2.", case_sensitive=False)] = None,
    model: Annotated[
        str | None,
        Option("--model", "-m", metavar="MODEL", help="Write this model's labels for DATA, which is raw text."),
    ] = None,
    *,
    reading: ReadingOptions,
) -> None:
    """Write labelled data in another format, or pre-annotate text for an annotation tool."""
    from tagwright.corpus.files import read_lines, source_named
    from tagwright.corpus.formats import FORMATS, format_named, read_corpus
    from tagwright.corpus.outputs import check_distinct, target_named
    from tagwright.review.suggestions import pre_annotated
    from tagwright.runtime.loading import load

    target = format_named(to)
    check_distinct(output, [data])
    if model:
        corpus = pre_annotated(load(model), list(filter(str.strip, read_lines(source_named(data), reading.encoding))))
    else:
        corpus = read_corpus(source_named(data), reading)
    if not target.write or corpus.task not in target.holds:
        able = [format.name for format in FORMATS.values() if format.write and corpus.task in format.holds]
        raise TagwrightError(f"{corpus.task.data} cannot be written as {to}; choose from {', '.join(sorted(able))}")
    if to_scheme and corpus.plain != (to_scheme is Scheme.PLAIN):
        raise TagwrightError(
            "spans and plain tags cannot be turned into each other; to read tags otherwise, use --scheme"
        )
    show_notes(corpus.notes)
    scheme = to_scheme or (Scheme.PLAIN if corpus.plain else Scheme.IOB2)
    try:
        target.write(replace(corpus, scheme=scheme), target_named(output))
    except UnicodeEncodeError as error:
        around = error.object[max(0, error.start - 20) : error.end]
        message = f"{around!a} ends in half an emoji, which {to} cannot hold; remove it, or use --to jsonl"
        raise TagwrightError(message, data) from None
