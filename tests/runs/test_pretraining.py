import os
import random

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import tagwright
from tagwright.io.vectors import read_vectors

from tests.support import run

pytestmark = pytest.mark.slow

TOWNS, THINGS = ([f"{kind}{number}" for number in range(60)] for kind in ("Town", "thing"))


@pytest.fixture
def text(write):
    choose = random.Random(0)
    return write(
        "".join(f"We sent {choose.choice(THINGS)} to {choose.choice(TOWNS)} today. Rare{n}\n" for n in range(1500))
    )


def test_words_in_like_places_get_like_vectors(text, tmp_path):
    assert run("pretrain", text, "-o", tmp_path / "v.txt", "--width", 16).returncode == 0
    assert (tmp_path / "v.txt").read_text().startswith("125 16\n")
    vectors = read_vectors(tmp_path / "v.txt", most=1000)
    rows = vectors.values[[vectors.words.index(word.lower()) for word in TOWNS + THINGS]]
    # Half of each kind is enough to tell what the other half are.
    kinds = np.repeat([0, 1], len(TOWNS))
    assert LogisticRegression(C=100).fit(rows[::2], kinds[::2]).score(rows[1::2], kinds[1::2]) > 0.9


def test_the_binary_form_holds_the_same_vectors(text, tmp_path):
    vectors = tagwright.pretrain([text], tmp_path / "v.bin", epochs=1)
    np.testing.assert_array_equal(read_vectors(tmp_path / "v.bin", most=1000).values, vectors.values)


def test_too_little_text_leaves_no_file(write, tmp_path):
    with pytest.raises(tagwright.TagwrightError, match="give more text"):
        tagwright.pretrain([write("a b c")], tmp_path / "v.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["data.txt"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_vectors_are_as_private_as_their_text(text, tmp_path):
    text.chmod(0o600)
    tagwright.pretrain([text], tmp_path / "v.txt", epochs=1)
    assert (tmp_path / "v.txt").stat().st_mode & 0o777 == 0o600


def test_the_text_is_not_overwritten(text):
    content = text.read_bytes()
    with pytest.raises(tagwright.TagwrightError, match="both input and output"):
        tagwright.pretrain([text], text)
    assert text.read_bytes() == content
