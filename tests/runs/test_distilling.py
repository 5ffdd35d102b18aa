import json
import random
import time
from itertools import pairwise

import pytest

import tagwright
from tagwright.chain.tagset import TagSet
from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence
from tagwright.core.spans import Span
from tagwright.errors import TagwrightError
from tagwright.io.formats import read_corpus
from tagwright.runs import distilling
from tagwright.runs.run import run as run_training
from tagwright.tasks.spans.supervision import supervision
from tagwright.tasks.spans.teaching import SpanTeaching

from tests.support import REVIEWS, SAVED, TEXT, run


def test_gold_data_does_not_deny_a_label_that_only_the_teacher_has():
    taught, gold = (Corpus.of([[Sentence(["a", "b"], [Span(0, 1, label)])]]) for label in "XY")
    tags = TagSet(["X", "Y"])
    rules, allowed = supervision(SpanTeaching().mixed(taught, gold, ["X"], 1).sentences(), tags)
    choices = [{tags.names[tag][-1] for tag in allowed[rule].nonzero()[0]} for rule in rules]
    assert choices == [{"X"}, {"O", "Y"}, {"Y"}, {"O", "X"}]


def test_distill_from_a_tagwright_model(model_folder, tagger, orders, write, tmp_path):
    sentences = [" ".join(sentence.words) for sentence in orders.sentences()]
    text = write("".join(" ".join(random.Random(seed).sample(sentences, 3)) + "\n" for seed in range(150)))
    gold = write("Hurry\tB-URGENCY\n!\tO\n\n" * 10, "gold.conll")
    result = run("distill", text, "--teacher", model_folder, "--gold", gold, "--epochs", 10, "-o", tmp_path / "student")
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout)
    assert report["agreement"] > 0.95
    student = tagwright.load(tmp_path / "student")
    assert [span[:3] for span in student.predict(TEXT)] == [span[:3] for span in tagger.predict(TEXT)]
    assert student.tag([["Hurry", "!"]]) == [["B-URGENCY", "O"]]
    assert len((tmp_path / "student.run" / "labels.jsonl").read_text().splitlines()) == 150


def test_the_speed_up_compares_the_time_for_a_character(
    cli, model_folder, tagger, orders, write, tmp_path, monkeypatch
):
    """On this clock only tagging takes time: seven seconds a character for the teacher, and two for the student."""
    now, predict_many = 1000, tagwright.Tagger.predict_many

    def timed(model, texts):
        nonlocal now
        texts = list(texts)
        seconds_a_character = 7 if model.fingerprint == tagger.fingerprint else 2
        now += seconds_a_character * sum(map(len, texts))
        return predict_many(model, texts)

    monkeypatch.setattr(tagwright.Tagger, "predict_many", timed)
    monkeypatch.setattr(time, "perf_counter", lambda: now)
    # The teacher is timed on only a part of so much text, and the student on all of it.
    sentences = [" ".join(sentence.words) for sentence in orders.sentences()]
    text = write("".join(f"{first} {second}\n" for first, second in pairwise(sentences)))
    options = ["--preset", "linear-crf", "--epochs", 2, "-o", tmp_path / "student"]
    report = json.loads(cli("distill", text, "--teacher", model_folder, *options).out)
    assert report["speed_up"] == pytest.approx(7 / 2)


def test_distill_from_a_classifier(cli, write, tmp_path):
    texts = [example.text for example in read_corpus(REVIEWS).examples]
    options = ["--teacher", SAVED / "classifier", "--preset", "nbsvm", "-o", tmp_path / "student"]
    assert json.loads(cli("distill", write("\n".join(texts)), *options).out)["agreement"] > 0.9
    assert tagwright.load(tmp_path / "student").evaluate(REVIEWS).accuracy > 0.9


def test_a_model_of_roles_cannot_teach(write, tmp_path):
    with pytest.raises(TagwrightError, match="semantic roles can neither teach"):
        tagwright.distill([write("a b")], [SAVED / "roles"], tmp_path / "student")


@pytest.mark.slow
def test_the_encoding_holds_for_the_gazetteers_too(write, tmp_path):
    text, towns = write("Send two mugs to Lima.\n"), write("Besançon\n".encode("latin-1"), "towns.txt")
    options = {"gazetteers": towns, "reading": tagwright.Reading("latin-1"), "preset": "linear-crf"}
    student = tagwright.distill([text], [SAVED / "tagger"], tmp_path / "student", **options).student
    assert list(student.info["gazetteers"].values()) == [1]


def test_a_little_gold_data_takes_the_teachers_spelling_and_is_never_on_both_sides(write, tmp_path, monkeypatch):
    examples, fitted = read_corpus(REVIEWS).examples, []
    texts = list(dict.fromkeys(example.text for example in examples))[:80]
    gold = [(f"Gold: {example.text}", example.labels[0].upper()) for example in examples[:5]]
    monkeypatch.setattr(distilling, "run", lambda *given: fitted.append(given[1]) or run_training(*given))
    teacher = SAVED / "classifier"
    student = tagwright.distill([write("\n".join(texts))], [teacher], tmp_path / "m", gold=gold, preset="nbsvm").student
    assert student.labels == tagwright.load(teacher).labels
    assert len(fitted[0].examples) == len(texts) + len(gold)
