import json
import random
import tracemalloc

import pytest

import tagwright
from tagwright import TagwrightError
from tagwright.text.likeness import SketchIndex

from tests.support import ORDERS, REVIEWS, SAVED, TEXT, inputs_for, json_lines

SURE = "Barack Obama will travel to Hangzhou."
UNSURE = "we asked mark about the apple in june"


class Scripted:
    """Is as unsure of a text as its first word is long."""

    takes_words = True

    def uncertainties(self, texts):
        return (len(text.split()[0]) / 1000 for text in texts)


def sentence(seed):
    choose = random.Random(seed)
    return " ".join("".join(choose.choices("abcdefgh", k=5)) for _ in range(15))


def test_a_tagger_may_be_unsure_where_it_finds_nothing():
    tagger = tagwright.load(min_score=0.99)
    assert not tagger.predict(UNSURE)
    assert tagger.uncertainty(UNSURE) > 5 * tagger.uncertainty("it was not very good at all") > 0
    assert tagger.uncertainty("") == 0


def test_a_sentences_uncertainty_follows_from_its_best_path():
    tagger, words = tagwright.load(), UNSURE.split()
    ((_, probability),) = tagger.n_best(words, 1)
    assert tagger.uncertainty(UNSURE) == pytest.approx(1 - probability ** (1 / (len(words) + 5)), rel=1e-3)


def test_any_model_chooses_among_inputs_that_have_words(any_model):
    inputs = inputs_for(any_model)
    with_words = [given for given in inputs if "".join(given).strip()]
    chosen = tagwright.select(any_model, iter(inputs), 9)
    assert len(set(chosen)) == len(chosen) == 3  # A pair is nearly the same as its reverse.
    assert set(chosen) <= set(with_words)


def test_of_equally_uncertain_texts_one_with_new_words_that_recur_comes_first():
    old, rare, recurring = (f"xxxxxxxx {sentence(seed)}" for seed in range(3))
    sure = [f"x {word} {sentence(10 + at)}" for at, word in enumerate(recurring.split()[1:] * 3)]
    labelled = " ".join(reversed(old.split()))
    assert tagwright.select(Scripted(), [old, rare, recurring, *sure], 2, exclude=[labelled]) == [recurring, rare]


def test_a_flood_of_near_duplicates_takes_one_place():
    flood = [f"{'x' * 50} Order {number} {sentence(0)} {sentence(number)[:5]}" for number in range(500)]
    others = [f"{'x' * length} {sentence(length)}" for length in (1, 2, 3, 6, 12, 24)]
    texts = [*flood, *others, flood[0].upper()]
    random.Random(0).shuffle(texts)
    first, *rest = tagwright.select(Scripted(), texts, 4)
    assert sentence(0) in first.lower()
    assert rest == others[:-4:-1]


def test_what_is_like_a_labelled_text_is_left_out():
    texts = [f"xxx {sentence(1)}.", f"xx {sentence(2)}"]
    assert tagwright.select(Scripted(), texts, 5, exclude=[f"XXX  {sentence(1)} ."]) == texts[1:]


def test_memory_does_not_grow_with_the_stream():
    def peak(count):
        tracemalloc.start()
        tagwright.select(Scripted(), (f"{'x' * (1 + number % 50)} {sentence(number)}" for number in range(count)), 5)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(10)
    assert peak(12_000) < 1.2 * peak(3000)


def test_the_tools_get_suggestions_with_scores_and_no_answers(cli, write):
    text = write(f"{SURE}\n\n{SURE}\n")

    def selected(tool):
        return json.loads(cli("select", text, "-n", 5, "--to", tool).out)

    prodigy, (studio,), doccano = map(selected, ["prodigy", "label-studio", "doccano"])
    scores = [span.score for span in tagwright.load().predict(SURE)]
    assert [span["score"] for span in prodigy["spans"]] == doccano["meta"]["scores"] == scores
    assert [result["value"]["score"] for result in studio["predictions"][0]["result"]] == scores
    assert "answer" not in prodigy
    assert "annotations" not in studio


def test_rules_label_the_suggestions(cli, write):
    options = ["-n", 1, "--to", "doccano", "--rules", write("apple\tORG\n", "rules.tsv")]
    assert [24, 29, "ORG"] in json.loads(cli("select", write(UNSURE), *options).out)["label"]


@pytest.mark.parametrize("kind", ["columns", "an export", "raw text"])
def test_labelled_data_is_excluded_in_any_form(cli, orders, write, kind):
    seen = " ".join(orders.sentences()[3].words)
    labelled = {
        "columns": ORDERS,
        "an export": write(json_lines([{"text": seen, "label": [[0, len(seen), "X"]]}]), "done.jsonl"),
        "raw text": write(seen, "done.txt"),
    }[kind]
    out = cli("select", write(f"{seen}\n{SURE}\n"), "-n", 5, "--to", "prodigy", "--exclude", labelled).out
    assert json.loads(out)["text"] == SURE


def test_the_chosen_column_of_labelled_data_is_excluded(cli, write):
    pool = write(f"subject,body\n{SURE},one\n{UNSURE},two\n", "pool.csv")
    done = write(f"subject,text,label\n{UNSURE},one,positive\nMore,two,negative\n", "done.csv")
    options = ["-m", SAVED / "classifier", "-n", 5, "--to", "jsonl", "--column", "subject"]
    excluded = ["--exclude", done, "--exclude", write("Plain text, with no columns")]
    assert json.loads(cli("select", pool, *options, *excluded).out)["text"] == SURE


def test_a_task_that_was_skipped_is_excluded(cli, write):
    tasks = [
        {"text": "Ada left", "spans": [{"start": 0, "end": 3, "label": "PER"}], "answer": "accept"},
        {"text": UNSURE, "spans": [], "answer": "ignore"},
    ]
    options = ["-n", 5, "--to", "prodigy", "--exclude", write(json_lines(tasks), "done.jsonl")]
    assert json.loads(cli("select", write(f"{UNSURE}\n{SURE}\n"), *options).out)["text"] == SURE


def test_many_excluded_texts_of_one_pattern_are_compared_as_a_few(monkeypatch):
    found, like = [], SketchIndex.like
    monkeypatch.setattr(SketchIndex, "like", lambda *given: found.append(like(*given)) or found[-1])
    texts = [f"x {sentence(0)} {sentence(number)[:5]}" for number in range(1, 300)]
    assert tagwright.select(Scripted(), [*texts, SURE], 5, exclude=texts) == [SURE]
    assert max(map(len, found)) < 10


def test_classes_and_pairs_go_to_a_table_with_their_scores(cli, write):
    table = cli("select", REVIEWS, "-m", SAVED / "classifier", "-n", 3, "--to", "csv").out.splitlines()
    assert (table[0], len(table)) == ("text,label,score", 4)
    pair = cli("select", write("a mug\ta lamp\n"), "-m", SAVED / "pairs", "-n", 3, "--to", "jsonl").out
    assert list(json.loads(pair)) == ["text", "text_pair", "label", "score"]


def test_mistakes_are_refused(cli, write):
    text = write(TEXT)
    with pytest.raises(TagwrightError, match="must be from 1 to"):
        cli("select", text, "-n", 0, "--to", "doccano")
    with pytest.raises(TagwrightError, match="pairs of texts cannot be written as doccano"):
        cli("select", text, "-n", 1, "--to", "doccano", "-m", SAVED / "pairs")
    with pytest.raises(TagwrightError, match="input"):
        cli("select", REVIEWS, "-n", 1, "--to", "doccano", "--exclude", text, "-o", text)
