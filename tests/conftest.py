import random
import re
import shutil
import sys

import numpy as np
import pytest
from hypothesis import settings

import tagwright
from tagwright.cli.app import app
from tagwright.core.corpus import Corpus
from tagwright.io.formats import read_corpus

from tests.support import ORDERS, REVIEWS, SAVED

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")

# Each of these trains a network and traces it for export, which takes seconds.
SLOW_FIXTURES = {"model_folder", "classifier_folder", "pair_classifier", "labeller", "chinese"}


@pytest.hookimpl(tryfirst=True)  # Before `-m` chooses.
def pytest_collection_modifyitems(items):
    """A test is slow if it needs a slow fixture, even through another fixture, or runs the manual's examples."""
    for item in items:
        runs_the_manual = item.path.name == "test_docs.py" and item.originalname == "test_examples_run"
        if runs_the_manual or SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def orders():
    """The example corpus, in documents of five sentences."""
    sentences = read_corpus(ORDERS).sentences()
    return Corpus.of([sentences[start : start + 5] for start in range(0, len(sentences), 5)])


@pytest.fixture(scope="session")
def vector_file(orders, tmp_path_factory):
    """Random vectors, except that one number says whether a word is a city. Training never sees zanzibar or zebra."""
    cities = {s.words[c.start].lower() for s in orders.sentences() for c in s.spans if c.label == "CITY"}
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


@pytest.fixture(scope="session")
def classifier_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "reviews"
    tagwright.train(REVIEWS, vectors="none", epochs=20, threads=1, output=folder)
    return folder


@pytest.fixture(scope="session")
def classifier(classifier_folder):
    return tagwright.load(classifier_folder)


@pytest.fixture(scope="session")
def pairs():
    """The second text names the same thing as the first, or another."""
    choose, things = random.Random(0), ["mugs", "lamps", "chairs", "boxes", "plates", "ropes"]
    named = [(choose.choice(things), choose.choice(things), choose.random() < 0.5) for _ in range(90)]
    named = [(first, first if is_same else second) for first, second, is_same in named]
    return [(f"We sent the {a} today", f"The {b} came", "same" if a == b else "other") for a, b in named]


@pytest.fixture(scope="session")
def pair_classifier(pairs):
    return tagwright.train(pairs, vectors="none", epochs=20, threads=1)


@pytest.fixture(scope="session")
def topic_classifier():
    """With several labels to a text."""
    choose, topics = random.Random(0), {"soup": "food", "tea": "drink", "rain": "weather"}
    chosen = [choose.sample(sorted(topics), choose.randint(1, 2)) for _ in range(90)]
    examples = [("about " + " and ".join(words), [topics[word] for word in words]) for words in chosen]
    return tagwright.train(examples, preset="nbsvm")


@pytest.fixture(scope="session")
def roles_file(tmp_path_factory):
    choose, lines = random.Random(0), []
    for _ in range(60):
        who, other = choose.sample(["clerks", "pilots", "cooks", "farmers"], 2)
        verb, thing = choose.choice(["sent", "sold", "packed"]), choose.choice(["mugs", "ropes", "lamps"])
        lines += [f"{who} - (ARG0*) *", f"{verb} {verb} (V*) *", "the - (ARG1* *", f"{thing} - *) *", "and - * *"]
        lines += [f"{other} - * (ARG0*)", "left leave * (V*)", ". - * *", ""]
    path = tmp_path_factory.mktemp("roles") / "roles.conll"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="session")
def labeller(roles_file):
    return tagwright.train(roles_file, vectors="none", epochs=15, threads=1, settings={"state_width": 24})


@pytest.fixture(scope="session")
def backbone(pairs, tmp_path_factory):
    """A tiny untrained BERT that knows the words of the example data, and reads 30 pieces at a time."""
    import torch
    import transformers

    texts = [ORDERS.read_text(), REVIEWS.read_text(), *(text for pair in pairs for text in pair)]
    words = sorted(set(re.findall(r"\w+|\S", " ".join(texts))))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *(f"##{digit}" for digit in range(10)), "##s"]
    folder = tmp_path_factory.mktemp("backbone") / "tiny-bert"
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        config = transformers.BertConfig(vocab_size=len(pieces), max_position_embeddings=32, **sizes)
        transformers.BertModel(config).save_pretrained(folder)
    vocabulary = {piece: row for row, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def small_tagger_folder(tmp_path_factory):
    """For tests that do not depend on what was learned. It has the labels of `tagger`, and needs no training."""
    return shutil.copytree(SAVED / "ensemble", tmp_path_factory.mktemp("saved") / "orders")


@pytest.fixture(scope="session")
def small_tagger(small_tagger_folder):
    return tagwright.load(small_tagger_folder)


@pytest.fixture(
    params=[
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("tagger", "labeller", "classifier", "topic_classifier", "pair_classifier")
        ),
        *(f"saved-{name}" for name in ("tagger", "roles", "classifier", "nbsvm", "pairs")),
    ]
)
def any_model(request):
    """A model of each kind, both newly trained and from `tests/saved`."""
    if request.param.startswith("saved-"):
        return tagwright.load(SAVED / request.param.removeprefix("saved-"))
    return request.getfixturevalue(request.param)


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cli(capfd):
    """Runs a command in this process, which is quicker than `run`. A mistake is raised."""

    def call(*arguments):
        capfd.readouterr()
        app(list(map(str, arguments)), standalone_mode=False)
        sys.stdout.flush()
        return capfd.readouterr()

    return call
