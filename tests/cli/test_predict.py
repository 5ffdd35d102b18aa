import json
import subprocess

import pytest

import tagwright
from tagwright.io.formats import read_corpus

from tests.support import COMMAND, REVIEWS, TEXT, run


def records(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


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
    assert output == (
        "-DOCSTART- -X- O O\n\n# id = 1\n"
        "Send VB O O\nmugs NN B-PRODUCT B-PRODUCT\nto TO O O\nCape NN B-CITY B-CITY\nTown NN I-CITY I-CITY\n\n"
    )
    assert json.loads(run("score", "-", "--json", stdin=output).stdout)["f1"] == 1


def test_conll_output_from_text(model_folder):
    output = run("predict", "-m", model_folder, "--to", "conll", "--text", "Send mugs to Cape Town.").stdout
    assert output == "-DOCSTART-\tO\n\nSend\tO\nmugs\tB-PRODUCT\nto\tO\nCape\tB-CITY\nTown\tI-CITY\n.\tO\n\n"


@pytest.mark.parametrize("threads", "12")
def test_predict_answers_a_line_at_once_and_stops_quietly_at_a_closed_pipe(model_folder, threads):
    command = [*COMMAND, "predict", "-m", model_folder, "--threads", threads]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes, text=True, bufsize=1) as process:
        process.stdin.write(TEXT + "\n")
        assert json.loads(process.stdout.readline())["text"] == TEXT
        process.stdout.close()
        process.stdin.write(TEXT + "\n")
        process.stdin.close()
        assert process.stderr.read() == ""


@pytest.mark.slow
def test_conllu_keeps_its_columns_and_rows(write, tmp_path):
    rows = ["# sent_id = 1", "1-2\tit's" + "\t_" * 8, "1\tit\tit\t{}" + "\t_" * 6, "2\t's\tbe\t{}" + "\t_" * 6, "", ""]
    gold = "\n".join(rows).format("PRON", "AUX")
    tagwright.train(write(gold, "gold.conllu"), vectors="none", epochs=30).save(tmp_path / "m")
    blank = write("\n".join(rows).format("_", "_"), "blank.conllu")
    assert run("predict", "-m", tmp_path / "m", blank, "--to", "conllu").stdout == gold


def test_the_command_line(classifier_folder, classifier):
    text = "The chair was awful. <b>"
    record = json.loads(run("predict", "-m", classifier_folder, "--explain", stdin=text).stdout)
    assert record.pop("evidence")[0].keys() >= {"start", "end", "text", "weight"}
    assert record == {"text": text, "label": "negative", "score": classifier.predict(text).score}
    page = run("predict", "-m", classifier_folder, "--explain", "--to", "html", "--text", text).stdout
    assert "<mark" in page
    assert "<b>" not in page
    scores = json.loads(run("evaluate", classifier_folder, REVIEWS, "--json").stdout)
    assert min(scores["accuracy"], scores["macro_f1"]) > 0.95


WORDS = ["cooks", "sold", "the", "mugs", "and", "pilots", "left", "."]


def test_the_command_line_writes_frames_and_columns(labeller, roles_file, tmp_path, write):
    labeller.save(tmp_path / "m")
    record = json.loads(run("predict", "-m", tmp_path / "m", "--text", " ".join(WORDS)).stdout)
    assert [frame["predicate"]["text"] for frame in record["frames"]] == ["sold", "left"]
    columns = run("predict", "-m", tmp_path / "m", roles_file, "--to", "conll").stdout
    assert [s.spans for s in read_corpus(write(columns)).sentences()] == [
        s.spans for s in read_corpus(roles_file).sentences()
    ]
