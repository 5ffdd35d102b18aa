import json
import os
import pty
import select
import subprocess
import sys

import pytest

import tagwright
from tagwright.cli.terminal import coloured
from tagwright.core.markup import as_html, lines_of
from tagwright.tasks.results import Span

from tests.support import COMMAND, ORDERS, TEXT, run


def records(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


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


def test_predict_writes_one_record_a_line_in_order(model_folder, tagger, write):
    lines = [TEXT, "", "Lima\u2028wants 5 mugs 😀"]
    expected = [tagger.record(line, tagger.predict(line)) for line in lines]
    assert records(run("predict", "-m", model_folder, stdin="\n".join(lines))) == expected
    path = write("\ufeff" + "\r\n".join(lines) + "\r\n")
    assert records(run("predict", "-m", model_folder, path, path, "--threads", 2)) == expected * 2
    assert records(run("predict", "-m", model_folder, "--text", TEXT)) == expected[:1]


def test_conll_output_keeps_the_file_and_can_be_scored(model_folder, write):
    text = "-DOCSTART- -X- O\n\n# id = 1\nSend VB O\nmugs NN B-PRODUCT\nto TO O\nCape NN B-CITY\nTown NN I-CITY\n"
    output = run("predict", "-m", model_folder, "--to", "conll", write(text)).stdout
    kept = [line if line[:1] in "#" else f"{line} {line.split()[-1]}" for line in text.split("\n")]
    assert output == "\n".join(kept) + "\n"
    assert json.loads(run("score", "-", "--json", stdin=output).stdout)["f1"] == 1


def test_conll_output_from_text(model_folder):
    output = run("predict", "-m", model_folder, "--to", "conll", "--text", "Send mugs to Cape Town.").stdout
    assert output == "-DOCSTART-\tO\n\nSend\tO\nmugs\tB-PRODUCT\nto\tO\nCape\tB-CITY\nTown\tI-CITY\n.\tO\n\n"


@pytest.mark.parametrize("threads", "12")
def test_predict_answers_a_line_at_once_and_stops_quietly_at_a_closed_pipe(model_folder, threads):
    command = [*COMMAND, "predict", "-m", model_folder, "--threads", threads]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1, text=True, bufsize=1) as process:
        process.stdin.write(TEXT + "\n")
        assert json.loads(process.stdout.readline())["text"] == TEXT
        process.stdout.close()
        process.stdin.write(TEXT + "\n")
        process.stdin.close()
        assert process.stderr.read() == ""


def test_predicting_never_imports_pytorch(model_folder):
    code = f"import sys, tagwright; tagwright.load({str(model_folder)!r}).predict('a'); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_users_text_stays_text():
    text = "<script>\x1b[2J"
    lines = lines_of([text * 2], [Span(0, 12, text, 1, text)], [text])
    assert "<script>" not in as_html(lines)
    assert "\x1b[2J" not in coloured(lines)


def test_info_shows_the_architecture_and_its_parameters(model_folder, tagger):
    lines = [line.split() for line in run("info", model_folder).stdout.splitlines()]
    assert ["labels:", "CITY", "DATE", "PRODUCT", "QUANTITY"] in lines
    assert ["encoders", "window"] in lines
    assert ["word.places", f"{64 * 480 + 480:,}"] in lines
    assert sum(tagger.info["parameter_counts"].values()) == tagger.info["parameters"]


def test_options_override_a_config_file_which_overrides_its_preset(write, tmp_path):
    config = write('preset = "lample"\nencoder = "rnn"\nstate_width = 9\nepochs = 1\n[dropout]\ninputs = 0\n', "c.toml")
    options = ["--config", config, "--encoder", "gru", "--direction", "forward", "--set", "window_width=7"]
    assert run("train", ORDERS, "--vectors", "none", *options, "-o", tmp_path / "m").returncode == 0
    info = json.loads(run("info", tmp_path / "m", "--json").stdout)
    chosen = {"characters": "lstm", "encoders": ["gru"], "direction": "forward", "state_width": 9, "window_width": 7}
    assert info["architecture"].items() >= chosen.items()
    assert info["training"]["epochs"] == 1


def test_the_shell_colours_spans_and_recalls_lines(model_folder):
    ours, theirs = pty.openpty()
    command = [*COMMAND, "shell", "-m", model_folder]
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as shell:

        def typed(keys):
            os.write(ours, keys)
            shown = b""
            while not shown.endswith(b"> ") or (keys and b"CITY" not in shown):
                assert select.select([ours], [], [], 120)[0], shown
                shown += os.read(ours, 4096)
            return shown

        typed(b"")
        assert b"\x1b[1mLima\x1b[22m CITY " in typed(b"Send mugs to Lima\n")
        assert b"\x1b[1mOslo\x1b[22m CITY " in typed(b"\x1b[A" + b"\x7f" * 4 + b"Oslo\n")
        os.write(ours, b"\x04")
    assert shell.returncode == 0


def test_conllu_keeps_its_columns_and_rows(write, tmp_path):
    rows = ["# sent_id = 1", "1-2\tit's" + "\t_" * 8, "1\tit\tit\t{}" + "\t_" * 6, "2\t's\tbe\t{}" + "\t_" * 6, "", ""]
    gold = "\n".join(rows).format("PRON", "AUX")
    tagwright.train(write(gold, "gold.conllu"), vectors="none", epochs=30).save(tmp_path / "m")
    blank = write("\n".join(rows).format("_", "_"), "blank.conllu")
    assert run("predict", "-m", tmp_path / "m", blank, "--to", "conllu").stdout == gold


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "-m", "absent"], "absent: is not a model"),
        (["score", ORDERS], "orders.conll:1: has 2 of the 3 columns"),
        (["score"], "FILE"),
        (["predict", "--to", "pdf"], "pdf"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(arguments, message):
    result = run(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
