import csv

import pytest

import tagwright
from tagwright.tasks.spans.scoring_files import score_file


def test_reports_are_from_a_model_that_had_not_seen_dev(classifier_folder, classifier):
    rows = [
        line.rsplit(",", 3)
        for line in classifier_folder.with_suffix(".run").joinpath("predictions.csv").read_text().splitlines()
    ]
    assert rows[0] == ["text", "label", "predicted", "score"]
    assert len(rows) == 31
    assert any(float(score) != classifier.predict(text.strip('"')).score for text, _, _, score in rows[1:])


def test_a_run_leaves_reports_beside_the_model(model_folder, tagger):
    reports = model_folder.with_name("orders.run")
    assert sorted(path.name for path in reports.iterdir()) == [
        "log",
        "predictions.conll",
        "results.txt",
        "training.png",
    ]
    assert "gold \\ predicted" in (reports / "log").read_text()
    rows = (reports / "results.txt").read_text().split("\n\n")[1].splitlines()
    assert [line[:3] for line in rows] == ["x :", "y*:", "y':"]
    assert score_file(reports / "predictions.conll", tagwright.Reading()).f1 == tagger.info["training"]["dev_score"]


def test_the_reported_score_is_that_of_the_balanced_model(tmp_path):
    examples = [(f"same {number}", "rare" if number % 5 == 0 else "usual") for number in range(40)]
    dev = [("same thing", "rare"), ("same 1", "usual"), ("same 5", "rare"), *[("same", "usual")] * 5]
    model = tagwright.train(examples, dev, preset="nbsvm", settings={"balance": 1}, output=tmp_path / "m")
    with (tmp_path / "m.run" / "predictions.csv").open(newline="") as file:
        reported = [float(row["score"]) for row in csv.DictReader(file)]
    assert reported == pytest.approx([model.predict(text).score for text, _ in dev], abs=1e-3)


def test_dev_data_that_is_the_training_data_is_named_in_each_epoch_and_in_the_model(model_folder, tagger):
    log = (model_folder.with_name("orders.run") / "log").read_text()
    assert ", training F1" in log
    assert "dev F1" not in log
    assert tagger.info["training"]["dev_data"] == "the training data"
