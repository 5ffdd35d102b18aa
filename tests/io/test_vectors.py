import gzip
import zipfile

import numpy as np
import pytest

from tagwright import TagwrightError
from tagwright.io.vectors import read_vectors

WORDS = ["the", "café", "1"]
VALUES = np.array([[1, -2.5, 3e-3], [4, 5, 6], [0.1, 0.2, 10]], np.float32)
GLOVE = "the 1 -2.5 3e-3\ncafé 4 5 6\n1 .1 .2 10\n".encode()


def binary(keys, ending=b"\n"):
    rows = (key + b" " + row.tobytes() + ending for key, row in zip(keys, VALUES, strict=True))
    return b"3 3\n" + b"".join(rows)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("windows.txt", b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b"\r\n") + b"\r\n"),
        ("tabs.txt", GLOVE.replace(b" ", b"\t")),
        ("fasttext.vec", b"3 3\n" + GLOVE.replace(b"\n", b" \n")),
        ("gaps.vec", b"\n3 3\n\n" + GLOVE),
        ("repeated.txt", GLOVE + b"the 9 9 9\n"),
        ("glove.txt.gz", gzip.compress(GLOVE, mtime=0)),
        ("word2vec.bin", binary(map(str.encode, WORDS))),
        ("gensim.bin", binary(map(str.encode, WORDS), b"")),
    ],
)
def test_formats(write, name, content):
    vectors = read_vectors(write(content, name), 10)
    assert vectors.words == WORDS
    np.testing.assert_array_equal(vectors.values, VALUES)


def test_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("glove.txt", GLOVE)
    assert read_vectors(tmp_path / "v.zip", 10).words == WORDS


def test_odd_keys(write):
    assert read_vectors(write(GLOVE + b". . . 7 8 9\n"), 10).words[-1] == ". . ."
    assert read_vectors(write(GLOVE + b"web 2.0\t7 8 9\n  1 2 3\n"), 10).words[-2:] == ["web 2.0", " "]
    vectors = read_vectors(write(binary([b"a", b"caf\xc3", b"c"])), 10)
    assert (vectors.words, vectors.skipped, vectors.values.tolist()) == (["a", "c"], 1, VALUES[::2].tolist())


def test_the_limit_spares_the_corpus_words(write):
    assert read_vectors(write(GLOVE), 1, also={"1"}).words == ["the", "1"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GLOVE + b"x 1 2\n", ":4: 2 numbers where the first line has 3"),
        (b"the 0.1 0.2\n" + GLOVE, ":2: 3 numbers where the first line has 2"),
        (b"3 3\n" + GLOVE.replace(b".", b","), ":2: .* no finite number"),
        (GLOVE.replace(b"\n", b"\r"), "holds no word vectors"),
        (GLOVE.replace(b" 5 ", b" nan "), ":2: .* no finite number"),
        (GLOVE.replace(b" 5 ", b" 5,1 "), ":2: .* no finite number"),
        (binary([b"a", b"b", b"c"])[:-5], "ends after 2 of its 3"),
        (b"EU B-ORG\n", "holds no word vectors"),
        (b"", "holds no word vectors"),
    ],
)
def test_faults_are_named(write, content, message):
    with pytest.raises(TagwrightError, match=message):
        read_vectors(write(content), 10)
