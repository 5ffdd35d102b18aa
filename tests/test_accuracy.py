"""Default training on the first of the bundled examples does well on the rest.

Each floor is a little under the worst of seeds 0, 1 and 2. The examples are easy, so only a small share of them
leaves room to see a loss.
"""

import csv

import pytest

import tagwright

from tests.support import ORDERS, REVIEWS

pytestmark = pytest.mark.slow


def tagged_orders():
    examples = []
    for sentence in ORDERS.read_text(encoding="utf-8").strip().split("\n\n"):
        rows = [line.split("\t") for line in sentence.splitlines()]
        examples.append(([word for word, _ in rows], [tag for _, tag in rows]))
    return examples


def labelled_reviews():
    with REVIEWS.open(encoding="utf-8", newline="") as file:
        return [(row["text"], row["label"]) for row in csv.DictReader(file)]


def scores_after_training_on(count, examples):
    seen = examples[:count]
    held_out = [example for example in examples[count:] if example not in seen]
    return tagwright.train(seen, seed=0, threads=1).evaluate(held_out)


@pytest.mark.parametrize(
    ("sentences", "floor"),
    [
        (25, 0.90),  # Measured: 0.924, 0.956 and 0.962.
        (100, 0.98),  # Measured: 1, 1 and 0.996.
    ],
)
def test_a_tagger_finds_the_spans_of_new_orders(sentences, floor):
    assert scores_after_training_on(sentences, tagged_orders()).f1 >= floor


def test_a_classifier_labels_new_reviews():
    assert scores_after_training_on(75, labelled_reviews()).accuracy >= 0.98  # Measured: 1 with each seed.
