import json

import pytest

from tagwright.io.data import as_corpus
from tagwright.review.checks import check
from tagwright.text.lexicon import Lexicon

from tests.support import run


@pytest.mark.slow
def test_check_locates_what_is_odd(write):
    sentence = "we O\nflew O\nto O\nLima {}\n\n"
    train = write(sentence.format("B-LOC") * 5 + sentence.format("O") + sentence.format("B-PER"), "train.conll")
    dev = write("a B-NEW\n\n" + sentence.format("B-LOC"), "dev.conll")
    report = json.loads(run("check", train, "--dev", dev, "--json").stdout)
    assert "words in column 1, iob2 tags in column 2" in report["read_as"]
    assert (report["labels"], report["coverage"]["words"]) == ({"LOC": 5, "PER": 1}, 1)
    places = {
        kind: [line.split(": ")[0].split("/")[-1] for line in lines] for kind, lines in report["problems"].items()
    }
    assert places == {
        "labels with fewer than 5 examples": ["train.conll:34"],
        "phrases that are labelled in different ways": ["train.conll:29", "train.conll:34"],
        "labels that only the dev data has": ["dev.conll:1"],
        "dev examples that are in the training data too": ["dev.conll:3"],
    }


def test_check_on_spans_and_on_texts():
    problems = check(as_corpus([("ab cd", [(0, 1, "X"), (3, 5, "X"), (3, 4, "Y")])]), None, Lexicon([])).problems
    assert problems["spans that overlap a longer or earlier one, left out"] == ["example 1: 'c (Y)'"]
    assert problems["spans that cut a word or cross sentences, whose words count as unknown"] == ["example 1: 'a'"]
    problems = check(as_corpus([("So good", "a"), ("so  good", "b"), (" ", "a")]), None, Lexicon([])).problems
    assert (problems["empty texts"], len(problems["texts that are labelled in different ways"])) == (["example 3"], 1)
