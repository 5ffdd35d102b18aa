"""`tagwright check` and `convert`"""

import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tagwright.cli.options import Json, ReadingOptions
from tagwright.cli.terminal import bracketed, show_notes
from tagwright.core.schemes import Scheme
from tagwright.core.task_name import TaskName
from tagwright.errors import TagwrightError
from tagwright.io.reading import Reading
from tagwright.text.escaping import printable

if TYPE_CHECKING:
    from tagwright.core.examples import Corpus
    from tagwright.io.formats.format import Format

Data = Annotated[list[str], Argument(metavar="DATA...", help="Labelled data, in any known format.")]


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
    from tagwright.io.data import as_corpus
    from tagwright.io.files import source_named
    from tagwright.io.formats import FORMATS, format_named
    from tagwright.io.outputs import check_distinct, target_named

    target, paths = format_named(to), list(map(source_named, data))
    check_distinct(target_named(output), [*paths, model])
    if to_scheme and not target.writes_tags:
        raise TagwrightError(f"--to-scheme has no effect on {to}, which has no tags; leave it out")
    corpus = _pre_annotated(model, paths, reading) if model else as_corpus(paths, reading)
    check_distinct(target_named(output), corpus.paths)
    if not target.write or corpus.task not in target.holds:
        able = [format.name for format in FORMATS.values() if format.write and corpus.task in format.holds]
        raise TagwrightError(f"{corpus.task.data} cannot be written as {to}; choose from {', '.join(sorted(able))}")
    if to_scheme and corpus.task is not TaskName.TAG:
        raise TagwrightError(f"--to-scheme has no effect on {corpus.task.data}; leave it out")
    if to_scheme and corpus.plain != (to_scheme is Scheme.PLAIN):
        raise TagwrightError(
            "spans and plain tags cannot be turned into each other; to read tags otherwise, use --scheme"
        )
    corpus = replace(corpus, scheme=to_scheme or (Scheme.PLAIN if corpus.plain else Scheme.IOB2))
    try:
        if output == "-" and sys.stdout.isatty():
            _show(target, corpus)
        else:
            target.write(corpus, target_named(output))
    except UnicodeEncodeError as error:
        around = error.object[max(0, error.start - 20) : error.end]
        message = f"{around!a} ends in half an emoji, which {to} cannot hold; remove it, or use --to jsonl"
        raise TagwrightError(message, data[0]) from None
    show_notes(corpus.notes)


def _pre_annotated(model: str, paths: list[str], reading: Reading) -> "Corpus":
    from tagwright.io.inputs import Input
    from tagwright.io.unlabelled import texts_in
    from tagwright.review.suggestions import pre_annotated
    from tagwright.tasks.loading import load

    opened = load(model)
    if reading.task not in (None, opened.task):
        raise TagwrightError(f"--task has no effect beside a model of {opened.task.data}; leave it out")
    reading = replace(reading, task=opened.task if opened.task.labels_texts else None)
    source = Input(paths[0], reading, is_labelled=False)
    texts = [text for path in paths for text in texts_in(source.within(path))]
    if option := reading.unused(source.used):
        raise TagwrightError(f"{option} has no effect on text that a model is to label; leave it out", paths[0])
    return replace(pre_annotated(opened, texts), paths=paths, notes=source.notes)


def _show(target: "Format", corpus: "Corpus") -> None:
    """On a terminal, with control characters spelled out."""
    from tagwright.io.files import read_lines

    if target.suffixes or not target.write:
        raise TagwrightError(f"{target.name} cannot be shown on a terminal; pass --output")
    with TemporaryDirectory() as folder:
        target.write(corpus, path := Path(folder) / "converted")
        for line in read_lines(path):
            print(printable(line))
