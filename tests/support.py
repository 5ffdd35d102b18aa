"""Constants and plain functions that several files of tests share. Shared fixtures are in `conftest.py`."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tagwright.io.offsets import as_text, tokenised
from tagwright.tasks.registry import TASKS

ROOT = Path(__file__).parent.parent
ORDERS = ROOT / "examples" / "orders.conll"
REVIEWS = ROOT / "examples" / "reviews.csv"
SAVED = ROOT / "tests" / "saved" / "format-1"
TEXT = "Please send three paper cups to Cape Town by Friday."
COLUMN_OF_TEXTS = [None, "", *(f"😀 Send {n} mugs to Lima, the lamp was great" for n in range(200))]
COMMAND = [sys.executable, "-m", "tagwright"]


def run(*arguments, stdin="", cwd=None):
    """Run a command in a process of its own. The fixture `cli` is quicker, but shows no exit status."""
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=cwd, check=False)


@contextmanager
def serving(*arguments):
    """Start `tagwright serve` on a free port, and give its address and its process."""
    command = [*COMMAND, "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            url = process.stdout.readline().split()[-1]
            yield url, process
        finally:
            process.terminate()


def inputs_for(model):
    texts = [TEXT, "", "cooks sold the mugs and pilots left.", "😀 Zoë\u2019s soup and tea was great. Lima, 東京!", " "]
    if model.task == "pair":
        return list(zip(texts, reversed(texts), strict=True))
    return texts


def labels_found(tagger, text=TEXT):
    return {span.text: span.label for span in tagger.predict(text)}


def expected_cell(model, given):
    """What a table's column of results holds for one input."""
    record = model.record(given, model.predict(given))
    for key in ("spans", "frames"):
        if key in record:
            return record[key]
    return {key: value for key, value in record.items() if key not in ("text", "text_pair")}


def as_entity(span):
    """A span as the server gives it."""
    return {"entity_group": span.label, "score": span.score, "word": span.text, "start": span.start, "end": span.end}


def entities(tagger, text):
    return [as_entity(span) for span in tagger.predict(text)]


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def label_studio_task(text, values, **more):
    return {"data": {"text": text}, "annotations": [{"result": [{"value": value} for value in values], **more}]}


def words_and_spans(corpus):
    return [(list(sentence.words), list(sentence.spans)) for sentence in tokenised(corpus).sentences()]


def quoted_spans(corpus):
    """Each span's text and label."""
    texts = map(as_text, corpus.examples)
    return [(text[mark.start : mark.end], mark.label) for text, marks in texts for mark in marks]


def labelled_texts(corpus):
    """Each document's text, or its pair of texts, followed by its labels."""
    return [(*document.texts, *document.labels) for document in corpus.examples]


def notes_of(corpus):
    return "\n".join(corpus.notes.summary())


def presets_of(task):
    return TASKS[task].learner().presets
