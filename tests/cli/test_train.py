import json

import pytest

from tests.support import ORDERS, REVIEWS, run

pytestmark = pytest.mark.slow


def test_cross_validation_writes_nothing(tmp_path):
    result = json.loads(run("train", REVIEWS, "--preset", "nbsvm", "--folds", 3, cwd=tmp_path).stdout)
    assert len(result["folds"]) == 3
    assert 0.6 < result["accuracy"] == pytest.approx(sum(result["folds"]) / 3)
    assert not list(tmp_path.iterdir())


def test_default_training_on_200_sentences_fits_them_and_lands_in_results(tmp_path):
    result = run("train", ORDERS, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    (folder,) = (tmp_path / "results" / "fast").iterdir()
    assert sorted(path.name for path in folder.iterdir()) == [
        "log",
        "model",
        "predictions.conll",
        "results.txt",
        "training.png",
    ]
    scores = json.loads(run("evaluate", folder, ORDERS, "--json").stdout)
    assert min(scores[name] for name in ("precision", "recall", "f1", "accuracy")) > 0.98


def test_options_override_a_config_file_which_overrides_its_preset(write, tmp_path):
    config = write('preset = "lample"\nencoder = "rnn"\nstate_width = 9\nepochs = 1\n[dropout]\ninputs = 0\n', "c.toml")
    options = ["--config", config, "--encoder", "gru", "--direction", "forward", "--set", "window_width=7"]
    assert run("train", ORDERS, "--vectors", "none", *options, "-o", tmp_path / "m").returncode == 0
    info = json.loads(run("info", tmp_path / "m", "--json").stdout)
    chosen = {"characters": "lstm", "encoders": ["gru"], "direction": "forward", "state_width": 9, "window_width": 7}
    assert info["architecture"].items() >= chosen.items()
    assert info["training"]["epochs"] == 1


def test_several_paths_are_one_corpus(tmp_path):
    header, *rows = REVIEWS.read_text().splitlines(keepends=True)
    for name, part in {"a": rows[:120], "b": rows[120:250], "c": rows[250:280], "d": rows[280:]}.items():
        (tmp_path / f"{name}.csv").write_text("".join([header, *part]))
    data = ["a.csv", "b.csv", "--dev", "c.csv", "--dev", "d.csv"]
    result = run("train", *data, "--preset", "nbsvm", "-o", "m", cwd=tmp_path)
    assert "Training on 250 texts" in result.stderr
    assert "dev data has 50 texts" in result.stderr
