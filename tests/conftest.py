import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

import tagwright
from tagwright.corpus.columns import read_corpus
from tagwright.corpus.examples import Corpus

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")

ORDERS = Path(__file__).parent.parent / "examples" / "orders.conll"
TEXT = "Please send three paper cups to Cape Town by Friday."


@pytest.fixture(scope="session")
def orders():
    """The example corpus, in documents of five sentences."""
    sentences = read_corpus(ORDERS).sentences()
    return Corpus([sentences[start : start + 5] for start in range(0, len(sentences), 5)])


@pytest.fixture(scope="session")
def vector_file(orders, tmp_path_factory):
    """Random vectors, except that one number says whether a word is a city. Training never sees zanzibar or zebra."""
    cities = {s.words[c.start].lower() for s in orders.sentences() for c in s.chunks if c.label == "CITY"}
    words = sorted({word.lower() for sentence in orders.sentences() for word in sentence.words} | {"zanzibar", "zebra"})
    values = np.random.default_rng(0).normal(size=(len(words), 9))
    values[:, 0] = [8 * (word in cities or word == "zanzibar") for word in words]
    path = tmp_path_factory.mktemp("vectors") / "glove.txt"
    path.write_text("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, values, strict=True)))
    return path


@pytest.fixture(scope="session")
def model_folder(orders, vector_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "orders"
    tagwright.train(orders, orders, vectors=vector_file, epochs=15, threads=1, output=folder)
    return folder


@pytest.fixture(scope="session")
def tagger(model_folder):
    return tagwright.load(model_folder)


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def run(*arguments, stdin="", cwd=None):
    command = [sys.executable, "-m", "tagwright", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=cwd, check=False)
