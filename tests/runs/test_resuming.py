import logging
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count

import pytest

import tagwright
from tagwright.nn import quantised
from tagwright.runs import resuming
from tagwright.runs.progress import Progress
from tagwright.training.loop import Loop

from tests.support import ORDERS


@pytest.fixture
def steps(monkeypatch, caplog):
    """The steps that are taken, each of which is saved. Training is stopped once there are `steps.most`."""

    class Steps(list):
        most = None

    taken, take_steps = Steps(), Loop.steps

    def counted(loop):
        for step in take_steps(loop):
            if len(taken) == taken.most:
                raise KeyboardInterrupt
            taken.append(step)
            yield step

    caplog.set_level(logging.INFO, "tagwright")
    monkeypatch.setattr(Loop, "steps", counted)
    monkeypatch.setattr(resuming, "LEAST_PAUSE", 0)
    monkeypatch.setattr(resuming, "_WORK_PER_SAVING", 0)
    return taken


def stopped_after(number, steps, train):
    steps.clear()
    steps.most = number
    with suppress(KeyboardInterrupt):  # A command turns it into its exit status.
        train()
    assert len(steps) == number
    steps.most = None


@pytest.mark.slow
def test_a_stopped_transformer_goes_on_to_the_very_same_model(backbone, steps, tmp_path):
    def train(name="m"):
        options = {"preset": "transformer", "settings": {"learning_rate": 2e-3}, "epochs": 3, "threads": 1}
        return tagwright.train(ORDERS, backbone=backbone, output=tmp_path / name, **options)

    whole, all_steps = train("whole"), list(steps)
    stopped_after(len(all_steps) // 2, steps, train)
    assert train().fingerprint == whole.fingerprint
    assert steps == all_steps
    assert not (tmp_path / "m.run" / "unfinished").exists()


@pytest.mark.slow
def test_a_transformer_goes_on_though_this_machine_would_round_it_otherwise(backbone, steps, tmp_path, monkeypatch):
    def train():
        return tagwright.train(ORDERS, preset="transformer", backbone=backbone, epochs=1, output=tmp_path / "m")

    stopped_after(3, steps, train)
    first_try = list(steps)
    monkeypatch.setattr(quantised, "_TINY", 2e-3)
    stopped_after(1, steps, train)
    assert steps[0].progress > first_try[-1].progress


KILLED_HALFWAY = """
import os, signal, sys, tagwright
from tagwright.runs import resuming

def kill(share):
    if share > 0.5:
        os.kill(os.getpid(), signal.SIGKILL)

resuming.LEAST_PAUSE = resuming._WORK_PER_SAVING = 0
tagwright.train(sys.argv[1], preset="linear-crf", epochs=2, threads=1, output=sys.argv[2], on_progress=kill)
"""


@pytest.mark.slow
def test_a_killed_run_goes_on_to_the_very_same_model(steps, tmp_path):
    def train(output):
        return tagwright.train(ORDERS, preset="linear-crf", epochs=2, threads=1, output=output)

    assert subprocess.call([sys.executable, "-c", KILLED_HALFWAY, ORDERS, tmp_path / "m"]) == -signal.SIGKILL
    gone_on = train(tmp_path / "m")
    assert steps[0].progress > 0.5
    assert gone_on.fingerprint == train(None).fingerprint


@pytest.mark.slow
def test_the_same_command_without_an_output_skips_finished_stages(cli, orders, write, steps, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = write("".join(" ".join(sentence.words) + "\n" for sentence in orders.sentences()))

    def train():
        return cli("train", ORDERS, "--dev", ORDERS, "--unlabelled", text, "--preset", "linear-crf", "--epochs", 1)

    train()
    total = len(steps)
    stopped_after(total - 2, steps, train)
    assert "Going on from where an earlier try stopped" in train().err
    assert len(steps) == total
    assert not list(tmp_path.glob("results/*/unfinished*"))


@pytest.mark.slow
@pytest.mark.parametrize("change", ["seed", "data", "damage"])
def test_nothing_stale_or_damaged_is_gone_on_from(orders, steps, tmp_path, caplog, change):
    def train(data=ORDERS, seed=0):
        return tagwright.train(data, preset="linear-crf", epochs=2, seed=seed, output=tmp_path / "m")

    stopped_after(5, steps, train)
    (state,) = tmp_path.glob("m.run/unfinished/*/state.pt")
    if change == "damage":
        state.write_bytes(state.read_bytes()[:1000])
    train(orders if change == "data" else ORDERS, seed=int(change == "seed"))
    assert "Going on" not in caplog.text
    assert steps[5].progress < steps[4].progress


def test_a_long_stage_says_how_long_it_will_take(monkeypatch, caplog):
    caplog.set_level(logging.INFO, "tagwright")
    progress = Progress(None)
    progress.stages = 2
    advance = progress.stage("training")
    with monkeypatch.context() as patched:
        patched.setattr(time, "monotonic", count(1000, 20).__next__)
        for share in (0.5, 0.51, 0.52):  # It goes on from an earlier process.
            advance(share)
    assert caplog.messages == ["Stage 1 of 2: training", "51% done, about 16 minutes to go in this stage"]
