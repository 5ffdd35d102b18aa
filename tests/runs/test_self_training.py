import logging
import random
import re
from types import SimpleNamespace

import pytest

import tagwright
from tagwright import Reading, TagwrightError
from tagwright.core.task_name import TaskName
from tagwright.io.data import as_corpus
from tagwright.runs.raw_text import raw_inputs
from tagwright.tasks.labels.results import prediction_of
from tagwright.tasks.labels.teaching import LabelTeaching
from tagwright.tasks.spans.teaching import SpanTeaching

from tests.support import ORDERS, TEXT, labels_found

# Only the first three words of each topic are ever labelled.
TOPICS = {
    "food": ["soup", "bread", "rice", "beans", "pasta", "cheese"],
    "weather": ["rain", "snow", "wind", "frost", "hail", "fog"],
}
NEW_WORDS = [(word, topic) for topic, words in TOPICS.items() for word in words[3:]]


def labelled(count):
    choose = random.Random(0)
    return [(" ".join(choose.choices(TOPICS[topic][:3], k=3)), topic) for topic in list(TOPICS) * (count // 2)]


def raw(words_of=TOPICS.get):
    choose = random.Random(1)
    return "".join(" ".join(choose.sample(words_of(topic), 4)) + "\n" for topic in list(TOPICS) * 300)


def dev_scores(caplog):
    (scores,) = re.findall(r"Dev \w+: ([\d.]+) without the raw text, ([\d.]+) with it", caplog.text)
    return tuple(map(float, scores))


@pytest.fixture(autouse=True)
def _logging(caplog):
    caplog.set_level(logging.INFO, "tagwright")


@pytest.mark.parametrize(
    ("count", "dev", "dev_data"),
    [(40, NEW_WORDS, None), (40, None, "cross-validation"), (120, None, "a trial run with data held out")],
)
def test_raw_text_teaches_words_that_have_no_label(write, caplog, count, dev, dev_data):
    shares = []
    model = tagwright.train(labelled(count), dev, preset="nbsvm", unlabelled=write(raw()), on_progress=shares.append)
    assert model.evaluate(NEW_WORDS).accuracy == 1
    assert tagwright.train(labelled(count), preset="nbsvm").evaluate(NEW_WORDS).accuracy == 0.5
    assert dev_scores(caplog) == (50 if dev else 100, 100)
    assert model.info["training"].get("dev_data") == dev_data
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_dev_data_is_still_held_out_if_the_raw_text_has_its_words(write):
    text = write(raw() + "".join(f"{word}\n" for word, _ in NEW_WORDS))
    model = tagwright.train(labelled(40), NEW_WORDS, preset="nbsvm", unlabelled=text)
    assert model.evaluate(NEW_WORDS).accuracy == 1
    assert "dev_data" not in model.info["training"]


def test_the_model_without_the_text_is_kept_if_it_is_better(write, caplog):
    gold = [*labelled(40), ("beans", "food"), ("fog", "weather")]
    words = {"food": [*TOPICS["food"][:3], "fog", "hail"], "weather": [*TOPICS["weather"][:3], "beans", "pasta"]}
    misleading, dev = raw(words.get), [("beans pasta", "food"), ("fog hail", "weather")]
    model = tagwright.train(gold, dev, preset="nbsvm", unlabelled=write(misleading))
    assert dev_scores(caplog) == (100, 0)
    assert model.fingerprint == tagwright.train(gold, dev, preset="nbsvm").fingerprint


@pytest.mark.slow
def test_a_transformer_teaches_a_tagger(cli, orders, backbone, write, tmp_path):
    lines = list(dict.fromkeys(" ".join(sentence.words) for sentence in orders.sentences()))
    text = write("\n".join(lines[:40]))
    teacher = ["--teacher-preset", "transformer", "--backbone", backbone]
    log = cli("train", ORDERS, "--unlabelled", text, *teacher, "--epochs", 6, "-o", tmp_path / "m").err
    assert "tiny-bert" in log
    assert "Labelling 40 texts" in log
    assert "without the raw text" in log
    student = tagwright.load(tmp_path / "m")
    assert student.info["training"]["preset"] == "fast"
    assert labels_found(student)["Cape Town"] == "CITY"
    assert not (tmp_path / "m.run" / "unfinished").exists()


@pytest.mark.slow
def test_pairs_learn_from_raw_pairs(pairs, write, caplog):
    text = write("".join(f"{first}\t{second}\n" for first, second, _ in pairs))
    model = tagwright.train(pairs[:60], pairs[60:], unlabelled=text, vectors="none", epochs=20, threads=1)
    assert model.evaluate(pairs[60:]).accuracy == pytest.approx(max(dev_scores(caplog)) / 100, abs=1e-4)
    with pytest.raises(TagwrightError, match=r"data\.txt:1: a pair is two texts with a tab between them"):
        tagwright.train(pairs, unlabelled=write("one text"))


def test_roles_cannot_learn_from_raw_text(roles_file, write):
    with pytest.raises(TagwrightError, match="can neither teach nor learn from raw text"):
        tagwright.train(roles_file, unlabelled=write(TEXT))


def test_raw_text_is_read_like_text_to_predict_on(write):
    paths = [write("id,text\n1,one\n2,two\n3,\n", "a.csv"), write("two\n\nthree\n")]
    assert raw_inputs(paths, Reading(), TaskName.CLASSIFY) == ["one", "two", "three"]
    with pytest.raises(TagwrightError, match="there is no text to label"):
        raw_inputs([write("\n \n")], Reading(), TaskName.TAG)


def test_of_too_much_text_an_even_sample_is_taken(write):
    lines = [f"This is line {number:05}" for number in range(5000)]
    sample = raw_inputs([write("\n".join(lines * 2))], Reading(), TaskName.TAG, most_characters=9000)
    assert len(sample) == 500
    assert sample == sorted(set(sample))
    assert 200 < sum(line < lines[2500] for line in sample) < 300


def test_a_shy_tagger_is_made_to_find_as_many_spans_as_the_gold_data_has(orders):
    tagger = tagwright.load()
    texts = [f"We met {name} there." for name in ("bill", "rose", "mark", "will", "hope", "june", "pat", "sue", "rob")]
    gold = as_corpus([(["We", "met", "Ada", "there", "."], ["O", "O", "B-PER", "O", "O"])])

    def count(model):
        return sum(map(len, model.predict_many(texts)))

    assert count(tagger) < count(SpanTeaching().evened(tagger, texts, gold)) <= len(texts)


def test_a_lopsided_classifier_is_evened_out():
    gold, model = as_corpus(labelled(40)), tagwright.train(labelled(8), preset="nbsvm")
    texts = raw().splitlines()
    lopsided = tagwright.Classifier(model.saved.described(biases=[1.0, -1.0]))

    def food_share(classifier):
        return sum(answer.label == "food" for answer in classifier.predict_many(texts)) / len(texts)

    assert food_share(lopsided) > 0.7
    assert food_share(LabelTeaching().evened(lopsided, texts, gold)) == pytest.approx(0.5, abs=0.03)


def test_a_text_column_holds_for_the_files_that_have_it(write):
    gold = write("id,body,label\n" + "".join(f"1,{text},{label}\n" for text, label in labelled(8)), "gold.csv")
    reading = Reading(text_columns=["body"])
    paths = [write("text,body\nno,one\nno,two\n", "raw.csv"), write("three, four\nfive\n")]
    assert raw_inputs(paths, reading, TaskName.CLASSIFY, as_corpus(gold, reading)) == [
        "one",
        "two",
        "three, four",
        "five",
    ]


def test_a_text_column_may_be_for_the_raw_text_alone(write):
    table = write("text,body\n" + "".join(f"nothing,{line}\n" for line in raw().splitlines()), "raw.csv")

    def trained(column):
        reading = Reading(text_columns=[column])
        return tagwright.train(labelled(40), NEW_WORDS, preset="nbsvm", unlabelled=table, reading=reading)

    assert trained("body").evaluate(NEW_WORDS).accuracy == 1
    with pytest.raises(TagwrightError, match="has no column 'bdoy'"):
        trained("bdoy")


def test_of_texts_with_any_number_of_labels_the_clearest_are_taught():
    scores = {"none": (0.01, 0.02), "hardly none": (0.49, 0), "a": (0.9, 0.1), "a, and nearly b": (0.99, 0.45)}
    teaching, teacher = LabelTeaching(), SimpleNamespace(has_several_labels=True)
    answers = [prediction_of({"a": a, "b": b, "c": 0}, has_several=True) for a, b in scores.values()]
    kept = [teaching.answer(teaching.record(answer)) for answer in answers]
    taught = teaching.taught(teacher, list(scores), kept, None, share=0.5)
    assert [(example.text, list(example.labels)) for example in taught.examples] == [("none", []), ("a", ["a"])]


def test_a_few_texts_hardly_even_a_classifier_out():
    gold, model = as_corpus(labelled(40)), tagwright.train(labelled(8), preset="nbsvm")
    evened = LabelTeaching().evened(model, ["soup", "bread"], gold)
    assert evened.saved.description.biases == pytest.approx(model.saved.description.biases, abs=0.1)
