"""Gold data whose labels are not the model's, and the options of `evaluate`."""

import json
import shutil

import pytest
from sklearn.metrics import f1_score

from tagwright import Scores, TagwrightError
from tagwright.core.schemes import Scheme
from tagwright.io.data import as_corpus
from tagwright.review.mistakes import mistakes_of
from tagwright.tasks.report import report

from tests.support import ORDERS, REVIEWS, run

TEXT = "Send two mugs to Lima by Friday"
# The model finds QUANTITY, PRODUCT, CITY and DATE here. The gold data has two of them, one under another name.
GOLD = "Send O\ntwo O\nmugs O\nto O\nLima B-TOWN\nby O\nFriday B-DATE\n"


def test_both_figures_are_shown_and_named(model_folder, write, tmp_path):
    command = ["evaluate", model_folder, write(GOLD), "--rename", "TOWN=CITY"]
    shown = run(*command, "--html", tmp_path / "page.html").stdout
    for output in (shown, (tmp_path / "page.html").read_text()):
        assert "lacks these labels: PRODUCT, QUANTITY" in output
        assert "labels (CITY, DATE): F1 100.00" in output
        assert "F1 66.67 (conlleval mode), accuracy 71.43 on 7 tokens, on all labels" in output
    assert shown.splitlines()[-1].startswith("F1 66.67")
    detail = json.loads(run(*command, "--json").stdout)
    assert (detail["f1"], detail["on_gold_labels"]["f1"]) == (2 / 3, 1)
    assert detail["unmarked_labels"] == ["PRODUCT", "QUANTITY"]


def test_chosen_labels_decide_every_figure_and_the_errors_shown(model_folder, tagger, write, tmp_path):
    options = ["--labels", "CITY,PRODUCT", "--rename", "TOWN=CITY", "--json", "--html", tmp_path / "page.html"]
    detail = json.loads(run("evaluate", model_folder, write(GOLD), *options).stdout)
    assert (detail["correct"], detail["predicted"], detail["gold"], detail["accuracy"]) == (1, 2, 1, 6 / 7)
    assert detail["confusion"]["labels"] == ["CITY", "PRODUCT", "O"]
    assert "Spurious: 1 " in (tmp_path / "page.html").read_text()
    (score,) = [span.score for span in tagger.predict(TEXT) if span.label == "DATE"]
    assert tagger.evaluate(write(GOLD), labels=["DATE"]).calibration_error == pytest.approx(1 - score)


def test_several_files_are_scored_as_one(model_folder, write):
    files = [write(GOLD, "first.conll"), write(GOLD.replace("TOWN", "CITY"), "second.conll")]
    detail = json.loads(run("evaluate", model_folder, *files, "--json").stdout)
    assert (detail["words"], detail["gold"], detail["correct"]) == (14, 4, 3)


def test_the_hint_to_rename_works_on_raw_text_too(tagger):
    gold = [(TEXT, [(17, 21, "TOWN"), (25, 28, "DAY")])]  # The second span cuts a word.
    assert "--rename" in report(tagger.evaluate(gold))
    scores = tagger.evaluate(gold, rename={"TOWN": "CITY", "DAY": "DATE"})
    assert (scores.unseen_labels, scores.on_gold_labels.spans()) == ([], (1, 2, 2))


def test_roles_are_chosen_and_renamed(labeller, roles_file, write):
    gold = write(roles_file.read_text().replace("ARG1", "A1"))
    assert labeller.evaluate(gold, labels=["ARG1"], rename={"A1": "ARG1"}).spans() == (60, 60, 60)
    with pytest.raises(TagwrightError, match="no label 'V' to score"):
        labeller.evaluate(gold, labels=["V"])


def test_chosen_plain_tags_keep_their_false_positives():
    scores = Scores(Scheme.PLAIN)
    scores.add(["NOUN", "NOUN", "VERB", "VERB", "ADJ"], ["NOUN", "VERB", "NOUN", "ADJ", "ADJ"])
    detail = scores.only(["NOUN"]).to_dict()
    assert (detail["accuracy"], detail["words"], detail["tokens"]["precision"]) == (0.5, 2, 0.5)
    assert detail["confusion"] == {"labels": ["NOUN", "(other)"], "rows": [[1, 1], [1, 2]]}


def test_a_classifiers_chosen_labels_score_as_in_scikit_learn(classifier):
    texts = ["The lamp was great.", "The lamp was awful.", "It was great.", "It was awful.", "The mug was great."]
    gold = ["positive", "positive", "bad", "bad", "positive"]
    scores = classifier.evaluate(list(zip(texts, gold, strict=True)), labels=["negative"], rename={"bad": "negative"})
    predicted = [prediction.label for prediction in classifier.predict_many(texts)]
    renamed = [label.replace("bad", "negative") for label in gold]
    assert scores.macro_f1 == f1_score(renamed, predicted, labels=["negative"], average="macro") == 0.5
    assert (scores.accuracy, scores.total) == (0.5, 2)


def test_texts_with_several_labels_of_which_gold_marks_some(topic_classifier):
    gold = as_corpus([("about soup and rain", ["food"]), ("about tea and soup", ["food", "drink"])])
    scores = topic_classifier.evaluate(gold)
    assert (scores.f1, scores.on_gold_labels.f1, scores.unmarked_labels) == (6 / 7, 1, ["weather"])
    assert "(drink, food): macro F1 100.00, micro F1 100.00" in report(scores)
    chosen = topic_classifier.evaluate(gold, labels=["food"])
    assert (chosen.spans(), chosen.accuracy) == ((2, 2, 2), 1)
    assert [len(list(mistakes_of(topic_classifier, gold, labels))) for labels in (None, ["food"])] == [1, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--labels", "DATE,CTY"], "no label 'CTY' to score; choose from CITY, DATE"),
        (["--labels", "TOWN", "--rename", "TOWN=CITY"], "no label 'TOWN' to score"),
        (["--rename", "CITY=TOWN"], "the gold data has no label 'CITY'"),
        (["--rename", "TOWN=PLACE"], "the model has no label 'PLACE'"),
        (["--rename", "TOWN"], "takes GOLD=MODEL"),
        (["--rename", "TOWN=CITY,TOWN=DATE"], "two names"),
        (["--rename", "DATE=DATE"], "changes no label"),
        (["--sentences"], "--sentences has no effect"),
        (["--task", "classify"], "the model's task is tag"),
        (["--json", "--html", "-"], "standard output"),
    ],
)
def test_an_option_that_would_do_nothing_is_one_line(model_folder, write, options, message):
    result = run("evaluate", model_folder, write(GOLD), *options)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


def test_a_classifier_has_no_sentences(classifier_folder):
    result = run("evaluate", classifier_folder, REVIEWS, "--sentences")
    assert (result.returncode, "--sentences is for taggers" in result.stderr) == (2, True)


def test_a_label_may_hold_a_comma_or_an_equals_sign(classifier_folder, write):
    gold = write('text,label\nThe lamp was great.,"stars=4,5"\nThe lamp was awful.,"so, so"\n', "gold.csv")
    options = ["--rename", "stars=4,5=positive", "--labels", "so, so", "--labels", "positive", "--json"]
    detail = json.loads(run("evaluate", classifier_folder, gold, *options).stdout)
    assert {label: counts["f1"] for label, counts in detail["labels"].items()} == {"positive": 1, "so, so": 0}


@pytest.mark.parametrize("page", ["gold.conll", "rules.tsv", "run/model.json"])
def test_the_page_replaces_no_input(model_folder, write, tmp_path, page):
    shutil.copytree(model_folder, tmp_path / "run")
    write(GOLD, "gold.conll"), write("Lima\tCITY\n", "rules.tsv")
    before = (tmp_path / page).read_bytes()
    result = run("evaluate", "run", ORDERS, "gold.conll", "--rules", "rules.tsv", "--html", page, cwd=tmp_path)
    assert (result.returncode, "input" in result.stderr, (tmp_path / page).read_bytes()) == (2, True, before)


def test_the_page_is_as_private_as_the_gold_data(model_folder, write, tmp_path):
    (gold := write(GOLD)).chmod(0o600)
    run("evaluate", model_folder, gold, "--html", tmp_path / "page.html")
    assert (tmp_path / "page.html").stat().st_mode & 0o077 == 0
