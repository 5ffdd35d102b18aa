"""The options of `evaluate`, and what it shows when the gold data's labels are not the model's."""

import json
import shutil

import pytest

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
    assert result.returncode == 2
    assert "--sentences is for taggers" in result.stderr


def test_a_label_may_hold_a_comma_or_an_equals_sign(classifier_folder, write):
    gold = write('text,label\nThe lamp was great.,"stars=4,5"\nThe lamp was awful.,"so, so"\n', "gold.csv")
    options = ["--rename", "stars=4,5=positive", "--labels", "so, so", "--labels", "positive", "--json"]
    detail = json.loads(run("evaluate", classifier_folder, gold, *options).stdout)
    assert {label: counts["f1"] for label, counts in detail["labels"].items()} == {"positive": 1, "so, so": 0}


@pytest.mark.parametrize("page", ["gold.conll", "rules.tsv", "run/model.json"])
def test_the_page_replaces_no_input(model_folder, write, tmp_path, page):
    shutil.copytree(model_folder, tmp_path / "run")
    write(GOLD, "gold.conll")
    write("Lima\tCITY\n", "rules.tsv")
    before = (tmp_path / page).read_bytes()
    result = run("evaluate", "run", ORDERS, "gold.conll", "--rules", "rules.tsv", "--html", page, cwd=tmp_path)
    assert (result.returncode, "input" in result.stderr, (tmp_path / page).read_bytes()) == (2, True, before)


def test_the_page_is_as_private_as_the_gold_data(model_folder, write, tmp_path):
    gold = write(GOLD)
    gold.chmod(0o600)
    run("evaluate", model_folder, gold, "--html", tmp_path / "page.html")
    assert (tmp_path / "page.html").stat().st_mode & 0o077 == 0
