import random

import numpy as np
import pytest
from conftest import run

import tagwright
from tagwright.corpus.vectors import read_vectors

TOWNS, THINGS = ["Lima", "Oslo", "Rome", "Pune"], ["mugs", "ropes", "lamps", "boxes"]


@pytest.fixture
def text(write):
    choose = random.Random(0)
    return write(
        "".join(f"We sent {choose.choice(THINGS)} to {choose.choice(TOWNS)} today. Rare{n}\n" for n in range(1500))
    )


def test_words_in_like_places_get_like_vectors(text, tmp_path):
    assert run("pretrain", text, "-o", tmp_path / "v.txt", "--width", 16).returncode == 0
    assert (tmp_path / "v.txt").read_text().startswith("13 16\n")
    vectors = read_vectors(tmp_path / "v.txt", most=100)
    units = vectors.values / np.linalg.norm(vectors.values, axis=1, keepdims=True)
    towns, things = (units[[vectors.words.index(word.lower()) for word in kind]] for kind in (TOWNS, THINGS))
    assert min((towns @ towns.T).mean(), (things @ things.T).mean()) > (towns @ things.T).mean() + 0.5


def test_the_binary_form_holds_the_same_vectors(text, tmp_path):
    vectors = tagwright.pretrain([text], tmp_path / "v.bin", epochs=1)
    np.testing.assert_array_equal(read_vectors(tmp_path / "v.bin", most=100).values, vectors.values)


def test_too_little_text_leaves_no_file(write, tmp_path):
    with pytest.raises(tagwright.TagwrightError, match="give more text"):
        tagwright.pretrain([write("a b c")], tmp_path / "v.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["data.txt"]
