"""`predict` answers every record of what it is given, or says where it stopped."""

import csv
import io
import json

import pyarrow.parquet
import pytest

import tagwright
from tagwright import Reading, TagwrightError
from tagwright.io import files
from tagwright.io.inputs import Input
from tagwright.tasks.labels.model import Classifier

from tests.support import run


@pytest.fixture
def predict(cli, small_tagger_folder):
    return lambda *arguments: cli("predict", "-m", small_tagger_folder, *arguments)


def records(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.slow
def test_prose_that_ends_like_a_tag_is_text(small_tagger_folder):
    text = "The pilot flew a Boeing B-52"
    assert json.loads(run("predict", "-m", small_tagger_folder, stdin=text + "\n").stdout)["text"] == text


@pytest.mark.parametrize(
    ("content", "column", "texts"),
    [
        (
            "u7,Great service\nu8,The parcel came two weeks late\n",
            "2",
            ["Great service", "The parcel came two weeks late"],
        ),
        ("Ana left Lima, Peru\nBo left Oslo, Norway\n", "1", ["Ana left Lima, Peru", "Bo left Oslo, Norway"]),
        ("text\nhello\ntext\nLima\n", "text", ["hello", "text", "Lima"]),
        ("text\nLima\n\nOslo, at last\n\n\n", "text", ["Lima", "", "Oslo, at last"]),
        ('id,text\r\n1,"one\r\ntwo"\r\n\r\n3,x\r\n', "text", ["one\r\ntwo", "", "x"]),
    ],
)
def test_every_row_of_a_table_gets_a_result(predict, write, content, column, texts):
    assert [record[column] for record in records(predict(write(content, "a.csv")).out)] == texts


@pytest.mark.parametrize(
    "lines",
    [["First, second, third", "One, two, three"], ["| text | label |", "| a | b |"], ['{"text": "a"}', "plain"]],
)
def test_text_that_starts_like_a_table_is_text(predict, write, lines):
    assert [record["text"] for record in records(predict(write("\n".join(lines))).out)] == lines


def test_a_first_row_that_may_be_a_header_is_asked_about(predict, write):
    path = write("Ana,Great service\nBo,The parcel came two weeks late\n", "a.csv")
    with pytest.raises(TagwrightError, match=r"a.csv:1: .*pass --header or --no-header"):
        predict(path)
    assert [len(records(predict(path, option).out)) for option in ("--header", "--no-header")] == [1, 2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "sentence_id,word,tag\n1,Send,O\n1,mugs,B-X\n2,Thanks,O\n2,again,O\n"),
        ("a.txt", "Send -X- _ O\nmugs -X- _ B-X\n\nThanks -X- _ O\n"),
        ("a.jsonl", '{"tokens": ["Send", "mugs"]}\n{"tokens": ["Thanks", "again"]}\n'),
        ("a.json", '[["Send mugs", {"entities": []}], ["Thanks again", {"entities": []}]]'),
        ("a.json", '[{"data": {"text": "Send mugs"}}, {"data": {"text": "Thanks again"}}]'),
        ("a.txt", "id\ttext\tlabel\n1\tSend mugs\tx\n2\tThanks again\ty\n"),
    ],
)
def test_training_files_are_recognised_as_they_are_in_training(predict, small_tagger, write, name, content):
    first, _ = records(predict(write(content, name)).out)
    assert first["spans"] == small_tagger.record("Send mugs", small_tagger.predict("Send mugs"))["spans"] != []


def test_each_text_file_of_a_folder_is_a_document(predict, write, tmp_path):
    write("Send mugs\nto Lima", "a.txt")
    write("T1\tX 0 4\tSend\n", "a.ann")
    result = predict(tmp_path)
    assert [(record["file"], record["text"]) for record in records(result.out)] == [
        (str(tmp_path / "a.txt"), "Send mugs\nto Lima")
    ]
    assert "left out: 1" in result.err


@pytest.mark.parametrize(
    ("name", "top", "good", "bad"),
    [
        ("a.txt", b"", b"Send mugs\n", b"caf\xe9\n"),
        ("a.jsonl", b"", b'{"text": "Send mugs"}\n', b'{"text": \n'),
        ("a.jsonl", b"", b'{"text": "Send mugs"}\n', b"oops\n"),
        ("a.jsonl", b"", b'{"text": "Send mugs"}\n', b'{"text": 5}\n'),
        ("a.jsonl", b"", b'{"text": "Send mugs"}\n', b'{"body": "x"}\n'),
        ("a.csv", b"id,text\n", b"1,Send mugs\n", b"1,a,b\n"),
        ("a.csv", b"id,text\n", b"1,Send mugs\n", b'1,"never closed\n'),
        ("a.csv", b"id,text\n", b"1,Send mugs\n", b"1,caf\xe9\n"),
        ("a.conll", b"", b"Send O\nmugs B-X\n\n", b"It O\nlacks\n\n"),
    ],
)
@pytest.mark.parametrize(("before", "threads"), [(1, 1), pytest.param(12_000, 2, marks=pytest.mark.slow)])
def test_one_bad_record(predict, write, capfd, name, top, good, bad, before, threads):
    path = write(top + good * before + bad + good * 2, name)
    with pytest.raises(TagwrightError, match=rf"{name}:\d+"):
        predict(path, "--threads", threads)
    assert len(records(capfd.readouterr().out)) == before
    result = predict(path, "--threads", threads, "--keep-going")
    assert [record["spans"] is None for record in records(result.out)] == [False] * before + [True, False, False]
    assert "null result: 1 " in result.err


def test_a_bad_row_is_null_in_parquet(predict, write, tmp_path):
    predict(write("id,text\n1,mugs\n2,a,b\n3,Lima\n", "a.csv"), "--keep-going", "-o", tmp_path / "a.parquet")
    table = pyarrow.parquet.read_table(tmp_path / "a.parquet")
    assert (table.column_names, table["spans"].is_null().to_pylist()) == (["id", "text", "spans"], [False, True, False])


def test_offsets_count_in_the_cell_as_it_is_written(predict, write):
    content = 'amount,text\n"-1,234.50",- Send mugs to Lima\n+3%,\'=mugs\n'
    rows = list(csv.DictReader(io.StringIO(predict(write(content, "a.csv"), "--to", "csv").out)))
    assert [(row["amount"], row["text"]) for row in rows] == [("-1,234.50", "'- Send mugs to Lima"), ("+3%", "'=mugs")]
    spans = json.loads(rows[0]["spans"])
    assert [rows[0]["text"][span["start"] : span["end"]] for span in spans] == [span["text"] for span in spans] != []


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_many_classes_are_batched_as_in_python(cli, write, tmp_path, monkeypatch, name):
    model = tagwright.train([(f"w{at} x{n}", f"c{at}") for at in range(200) for n in "ab"], preset="nbsvm")
    model.save(tmp_path / "m")
    sizes, predict_batch = [], Classifier.predict_batch

    def recorded(self, texts):
        sizes.append(len(texts))
        return predict_batch(self, texts)

    monkeypatch.setattr(Classifier, "predict_batch", recorded)
    assert len(cli("predict", "-m", tmp_path / "m", write("text\n" + "w1\n" * 2000, name)).out.splitlines()) >= 2000
    assert max(sizes) == model.batch_length == 350


def test_a_line_without_an_end_is_refused_at_the_limit(write, monkeypatch):
    monkeypatch.setattr(files, "MOST_CHARACTERS", 300_000)
    lines = Input(write("short\n" + "a" * 300_000 + "\n" + "b" * 300_001), Reading(), is_labelled=False).lines()
    assert [len(next(lines)), len(next(lines))] == [5, 300_000]
    with pytest.raises(TagwrightError, match=r"data.txt:3: this line is longer than the 300,000"):
        next(lines)


@pytest.mark.parametrize(
    "options",
    [
        ["--text", "a", "-m", "built-in"],
        ["--text", "a", "--column", "text"],
        ["--text", "a", "--encoding", "latin-1"],
        ["a.txt", "--from", "text", "--column", "text"],
        ["a.jsonl", "--token-column", "1"],
        ["a.jsonl", "--header"],
    ],
)
def test_an_option_without_effect_is_refused(predict, write, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    write("Send mugs\n", "a.txt")
    write('{"text": "Send mugs"}\n', "a.jsonl")
    with pytest.raises(TagwrightError, match=r"give it once|leave (it )?out"):
        predict(*options)
