"""Words a second through each interface and on unlike inputs, on one core. Linux only."""

import argparse
import gzip
import json
import os
import random
import subprocess
import sys
import time
import uuid
from collections import deque
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet
from common import MODELS, ONE_THREAD, write_table
from timed import paragraphs

import tagwright
from tagwright.io.data import as_corpus
from tagwright.io.name_lists import read_gazetteers

WARM_UP = "Kernels are loaded first, \u00e0 la carte."


def rate(words: int, work: Callable[[tagwright.Tagger], object], model: Path | None = None, **options: object) -> float:
    """The best of three rounds, each with an empty cache."""
    seconds = []
    for _ in range(3):
        tagger = tagwright.load(model, **options)
        tagger.predict_arrow([WARM_UP])
        start = time.perf_counter()
        work(tagger)
        seconds.append(time.perf_counter() - start)
    return words / min(seconds)


def many(texts: list[str]) -> Callable[[tagwright.Tagger], object]:
    return lambda tagger: deque(tagger.predict_many(texts), maxlen=0)


def seconds_of(*arguments: object) -> float:
    """From the start of the command's process to its end."""
    start, command = time.perf_counter(), [sys.executable, "-m", "tagwright", *arguments]
    subprocess.run(command, check=True, env=ONE_THREAD, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def interfaces(data: Path) -> dict[str, float]:
    texts, words = paragraphs(str(data / "text/enwiki.txt.gz"), 2_000_000)
    column, tokeniser = pa.array(texts), tagwright.load().tokeniser
    sentences = [sentence for text in texts for sentence in tokeniser.sentences(text)]
    towns = read_gazetteers([data / "gazetteers/world-cities.csv"])["world-cities.csv"]
    phrases = dict.fromkeys(town + ending for ending in ("", " City", " River", " County") for town in towns)
    rules = dict.fromkeys(list(phrases)[:100_000], "LOC")
    return {
        "`predict_many`": rate(words, many(texts)),
        "`predict_arrow`": rate(words, lambda tagger: tagger.predict_arrow(column)),
        "`predict`, a paragraph at a time": rate(words, lambda tagger: deque(map(tagger.predict, texts), maxlen=0)),
        "`tag`, on tokenised sentences": rate(words, lambda tagger: tagger.tag(sentences)),
        f"`predict_many` with {len(rules):,} rules": rate(words, many(texts), rules=rules),
    }


def commands(data: Path, folder: Path) -> dict[str, float]:
    texts, words = paragraphs(str(data / "text/enwiki.txt.gz"), 10**9)
    (folder / "in.txt").write_text("\n".join(texts), encoding="utf-8")
    (folder / "in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    pyarrow.parquet.write_table(pa.table({"text": texts}), folder / "in.parquet")
    return {
        "`predict_many`": rate(words, many(texts)),
        "Command line, text to JSON Lines": words
        / seconds_of("predict", folder / "in.txt", "-o", folder / "out.jsonl"),
        "Command line, JSON Lines": words / seconds_of("predict", folder / "in.jsonl", "-o", folder / "out.jsonl"),
        "Command line, Parquet": words / seconds_of("predict", folder / "in.parquet", "-o", folder / "out.parquet"),
    }


def other_commands(data: Path, folder: Path) -> dict[str, float]:
    corpus, exported = data / "tagging/conll2003/train.txt", folder / "spans.jsonl"
    return {
        "`evaluate`": seconds_of("evaluate", "built-in", corpus),
        "`evaluate --html`": seconds_of("evaluate", "built-in", corpus, "--html", folder / "page.html"),
        "`check`": seconds_of("check", corpus),
        "`check -m`": seconds_of("check", corpus, "-m", "built-in"),
        "`convert` to doccano": seconds_of("convert", corpus, "--to", "doccano", "-o", exported),
        "`convert` back to columns": seconds_of("convert", exported, "--to", "conll", "-o", folder / "back.conll"),
    }


def inputs(data: Path) -> dict[str, float]:
    def joined(path: str, between: str) -> list[str]:
        return [between.join(sentence.words) for sentence in as_corpus(data / path).sentences()]

    with gzip.open(data / "text/oanc.txt.gz", "rt", encoding="utf-8") as file:
        document = file.read(10_000_000)
    choose = random.Random(0)
    ids = [" ".join(str(uuid.UUID(int=choose.getrandbits(128))) for _ in range(10)) for _ in range(20_000)]
    kinds = {
        "Tweets (WNUT-17's 63,000 words)": joined("tagging/wnut17/train.conll", " "),
        "One document of 9 MB": [document],
        "Nothing but unique ids": ids,
    }
    rates = {name: rate(sum(len(text.split()) for text in texts), many(texts)) for name, texts in kinds.items()}
    chinese = joined("tagging/resume-zh/train.bmes", "")
    rates["Chinese, in characters"] = rate(sum(map(len, chinese)), many(chinese))
    if (model := MODELS / "200-types").exists():
        texts, words = paragraphs(str(data / "text/enwiki.txt.gz"), 50_000)
        rates["Wikipedia, with 200 types"] = rate(words, many(texts), model)
    return rates


def with_spacy(data: Path) -> dict[str, float]:
    import spacy
    from peers import spacy_pipeline

    texts, words = paragraphs(str(data / "text/enwiki.txt.gz"), 2_000_000)
    few, few_words = paragraphs(str(data / "text/enwiki.txt.gz"), 100_000)
    ours = spacy.blank("en")
    ours.add_pipe("tagwright")

    def piped(nlp: spacy.Language, texts: list[str], words: int) -> float:
        nlp(WARM_UP)
        start = time.perf_counter()
        deque((doc.ents for doc in nlp.pipe(texts, batch_size=32)), maxlen=0)
        return words / (time.perf_counter() - start)

    return {
        "spaCy with our component": piped(ours, texts, words),
        "spaCy with its own NER": piped(spacy.load(spacy_pipeline(data / "tagging/conll2003")[0]), few, few_words),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    data = parser.parse_args().data
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with TemporaryDirectory() as folder:
        from_files = commands(data, Path(folder))
    in_python = interfaces(data) | with_spacy(data)
    for name, title, its, base in [
        ("interfaces", "Interface", in_python, in_python["`predict_many`"]),
        ("commands", "Interface", from_files, from_files["`predict_many`"]),
        ("inputs", "Input", inputs(data), in_python["`predict_many`"]),
    ]:
        rows = [[kind, f"{round(speed, -3):,.0f}", f"{speed / base:.0%}"] for kind, speed in its.items()]
        write_table(name, [title, "Words/s", "Of `predict_many` on Wikipedia"], rows)
    with TemporaryDirectory() as folder:
        rows = [[name, f"{seconds:.1f} s"] for name, seconds in other_commands(data, Path(folder)).items()]
    write_table("other-commands", ["Command", "Time"], rows)


if __name__ == "__main__":
    main()
