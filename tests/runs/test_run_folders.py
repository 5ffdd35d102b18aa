"""A run spares its inputs, keeps private things private, has its folders to itself, and survives a full disk."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tagwright
from tagwright import TagwrightError
from tagwright.runs.run_folders import dated_run

from tests.support import ORDERS, REVIEWS, SAVED

needs_posix = pytest.mark.skipif(os.name == "nt", reason="Windows has neither modes nor a limit on files' sizes")


def train(data=REVIEWS, dev=None, **options):
    return tagwright.train(data, dev, **{"preset": "nbsvm", "output": "m"} | options)


def distill(texts=("text.txt",), teachers=("teacher",), output="m", **options):
    return tagwright.distill(texts, teachers, output, **options)


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def mode_of(path):
    return Path(path).stat().st_mode & 0o777


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def earlier_run():
    for folder in ("m", "m.run/model", "teacher"):
        shutil.copytree(SAVED / "ensemble", folder)
    Path("data").mkdir()
    for name in ("m.run/predictions.conll", "data/orders.conll", "gold.conll"):
        shutil.copy(ORDERS, name)
    Path("m.run/log").write_text("Tagwright training log\n")
    for name in ("text.txt", "m.run/results.txt", "m.run/labels.jsonl"):
        Path(name).write_text("Lima")
    Path("settings.toml").write_text("epochs = 1")


@pytest.mark.usefixtures("earlier_run")
@pytest.mark.parametrize(
    ("command", "options"),
    [
        (train, {"data": "m.run/predictions.conll"}),
        (train, {"data": ["gold.conll", "m.run/predictions.conll"]}),
        (train, {"data": "m.run"}),
        (train, {"dev": "data/../m.run/predictions.conll"}),
        (train, {"data": "data", "output": "data/m"}),
        (train, {"dev": "data", "output": "data/deeper/m"}),
        (train, {"vectors": "m.run/results.txt"}),
        (train, {"gazetteers": ["m.run/log"]}),
        (train, {"gazetteers": "m/model.json"}),
        (train, {"preset": None, "start_from": "m.run"}),
        (train, {"preset": None, "start_from": "m.run/model"}),
        (train, {"preset": None, "start_from": "teacher", "output": "teacher/m"}),
        (distill, {"texts": ["m.run/results.txt"]}),
        (distill, {"texts": ["m.run/labels.jsonl"]}),
        (distill, {"teachers": ["m"]}),
        (distill, {"teachers": ["m.run"]}),
        (distill, {"gold": "m.run/predictions.conll"}),
        (distill, {"labels": "text.txt"}),
        (distill, {"labels": "gold.conll", "gold": "gold.conll"}),
        (distill, {"labels": "data/labels.jsonl", "dev": "data"}),
        (distill, {"labels": "settings.toml", "config": "settings.toml"}),
        (distill, {"labels": "gold.conll", "vectors": ["gold.conll"]}),
        (distill, {"labels": "teacher/labels.jsonl"}),
        (distill, {"labels": "m/labels.jsonl"}),
        (distill, {"labels": "m.run/results.txt"}),
    ],
    ids=lambda value: getattr(value, "__name__", str(value)),
)
def test_no_run_changes_one_of_its_inputs(command, options):
    before = contents()
    with pytest.raises(TagwrightError, match=r"both input and output|is inside"):
        command(**options)
    assert contents() == before


def test_going_on_from_a_model_may_replace_it(model_folder, tagger):
    shutil.copytree(model_folder, "m")
    tagwright.train(ORDERS, start_from="m", output="m", epochs=1)
    assert tagwright.load("m").fingerprint != tagger.fingerprint
    assert not Path("m.run/model").exists()


@needs_posix
@pytest.mark.parametrize("has_earlier_run", [False, True])
def test_a_private_models_reports_are_private_too(has_earlier_run):
    if has_earlier_run:
        train()
    Path("m").mkdir(exist_ok=True)
    Path("m").chmod(0o700)
    train()
    assert (mode_of("m"), mode_of("m.run")) == (0o700, 0o700)


@pytest.mark.slow
@needs_posix
@pytest.mark.parametrize("private", ["train.csv", "dev.csv"])
def test_reports_are_no_more_readable_than_the_data(private):
    for name in ("train.csv", "dev.csv"):
        shutil.copyfile(REVIEWS, name)
    train("train.csv", "dev.csv")
    assert {mode_of(path) for path in Path("m.run").iterdir()} == {mode_of(private)}
    Path(private).chmod(0o600)
    train("train.csv", "dev.csv")
    assert {mode_of(path) for path in Path("m.run").iterdir()} == {0o600}


@pytest.mark.slow
def test_a_folder_is_refused_while_another_run_has_it_and_free_once_that_is_killed():
    code = (
        "from pathlib import Path; from tagwright.runs.run_folders import RunFolders, claiming\n"
        "with claiming(RunFolders.at('m'), []): print(flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline()
        with pytest.raises(TagwrightError, match="is in use by another run; wait for it, or choose another --output"):
            train(output=Path("m").resolve())
        other.kill()
    train()
    assert sorted(path.name for path in Path().iterdir()) == ["m", "m.run"]


def test_the_log_and_the_results_cannot_control_a_terminal():
    train([("good \x1b[2J", "up\x1b[31m"), ("bad", "down\x9b")])
    for name in ("log", "results.txt"):
        text = Path("m.run", name).read_text(encoding="utf-8")
        assert "up\\x1b[31m" in text
        assert not {"\x1b", "\x9b"}.intersection(text)


@pytest.fixture
def train_with_room():
    """Writing past so many bytes in a file fails, as on a full disk."""
    import resource

    def train_with_room(size):
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
        try:
            train()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    return train_with_room


@pytest.mark.slow
@needs_posix
@pytest.mark.parametrize(
    ("size", "message"),
    [(0, "log: cannot"), (60, "log: cannot"), (1000, "m: cannot"), (12_000, "png: cannot.*model itself is saved in m")],
)
def test_a_full_disk_is_one_error_and_does_not_block_the_next_run(train_with_room, capsys, size, message):
    with pytest.raises(TagwrightError, match=message):
        train_with_room(size)
    assert not capsys.readouterr().err
    train()
    assert sorted(path.name for path in Path().iterdir()) == ["m", "m.run"]


def test_runs_that_start_together_get_their_own_folders_and_leave_none_empty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with dated_run("fast") as first, dated_run("fast") as second:
        assert first.reports != second.reports
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("folder", ["ner", "ner.run"])
def test_an_occupied_output_is_refused_before_training(tmp_path, folder):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "results.txt").write_text("mine")
    with pytest.raises(TagwrightError, match=folder):
        tagwright.train(ORDERS, output=tmp_path / "ner")
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]
