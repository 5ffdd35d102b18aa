"""Writes reviews.csv: made-up remarks on a delivery, each positive or negative."""

import csv
import random
from pathlib import Path

THINGS = ["the parcel", "the lamp", "this kettle", "the packaging", "the delivery", "the chair", "the service"]
PRAISE = ["great", "good", "lovely", "excellent", "sturdy", "perfect", "wonderful"]
BLAME = ["awful", "bad", "broken", "terrible", "flimsy", "useless", "disappointing"]
FORMS = ["{thing} was {word}.", "Honestly, {thing} is {word}.", "{thing} came on Monday and is {word}!"]
DENIALS = ["{thing} was not {word}.", "{thing} is not really all that {word}."]


def review(choose: random.Random) -> tuple[str, str]:
    is_praise, is_denied = choose.random() < 0.5, choose.random() < 0.3
    form = choose.choice(DENIALS if is_denied else FORMS)
    text = form.format(thing=choose.choice(THINGS), word=choose.choice(PRAISE if is_praise else BLAME))
    return text[0].upper() + text[1:], "positive" if is_praise != is_denied else "negative"


if __name__ == "__main__":
    choose = random.Random(0)
    with Path(__file__).with_name("reviews.csv").open("w", newline="") as file:
        rows = list(dict.fromkeys(review(choose) for _ in range(1000)))[:300]
        csv.writer(file, lineterminator="\n").writerows([("text", "label"), *rows])
