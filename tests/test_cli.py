import json
import subprocess
import sys

import pytest
from conftest import ORDERS, TEXT, run

from tagwright.cli.terminal import coloured
from tagwright.cli.writers import Html
from tagwright.runtime.results import Span, record_of


def records(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_default_training_on_200_sentences_fits_them_and_lands_in_results(tmp_path):
    result = run("train", ORDERS, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    (folder,) = (tmp_path / "results" / "fast").iterdir()
    assert sorted(path.name for path in folder.iterdir()) == ["log", "model", "predictions.conll", "results.txt"]
    scores = json.loads(run("evaluate", folder, ORDERS, "--json").stdout)
    assert min(scores[name] for name in ("precision", "recall", "f1", "accuracy")) > 0.98


def test_predict_writes_one_record_a_line_in_order(model_folder, tagger, write):
    lines = [TEXT, "", "Lima\u2028wants 5 mugs 😀"]
    expected = [record_of(line, tagger.predict(line)) for line in lines]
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
    command = [sys.executable, "-m", "tagwright", "predict", "-m", model_folder, "--threads", threads]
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


def test_users_text_stays_text(tagger):
    text = "<script>\x1b[2J"
    assert "<script>" not in Html(tagger).record(text * 2, [Span(0, 8, "CITY", 1, "<script>")])
    assert "\x1b[2J" not in coloured(text * 2, [Span(0, 12, text, 1, text)], [text])


def test_info(model_folder):
    assert "CITY DATE PRODUCT QUANTITY" in run("info", model_folder).stdout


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
