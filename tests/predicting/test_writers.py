import csv
import json

import pyarrow as pa
import pyarrow.parquet

from tests.support import TEXT, expected_cell, run


def test_csv_keeps_its_columns_and_holds_no_formula(classifier_folder, write, tmp_path):
    path = write('id;body;label\n-7;"The lamp\nwas great.";=cmd()\n', "in.csv")
    assert run("predict", "-m", classifier_folder, path, "--column", "body", "-o", tmp_path / "out.csv").returncode == 0
    with (tmp_path / "out.csv").open(newline="") as file:
        (row,) = csv.DictReader(file)
    assert 0.5 < float(row.pop("score")) <= 1
    assert row == {"id": "-7", "body": "The lamp\nwas great.", "label": "'=cmd()", "predicted_label": "positive"}


def test_json_lines_keep_their_fields(small_tagger_folder, small_tagger):
    rows = [{"id": 1, "body": TEXT, "more": {"a": [1.5]}}, {"id": 2, "body": None}]
    output = run(
        "predict", "-m", small_tagger_folder, "--column", "body", stdin="\n".join(map(json.dumps, rows))
    ).stdout
    assert list(map(json.loads, output.splitlines())) == [
        rows[0] | {"spans": expected_cell(small_tagger, TEXT)},
        rows[1] | {"spans": None},
    ]


def test_parquet_keeps_its_types(pair_classifier, tmp_path):
    table = pa.table({"n": pa.array([1, 2], pa.int8()), "a": ["We sent the mugs", None], "b": ["The mugs came", "x"]})
    pyarrow.parquet.write_table(table, tmp_path / "in.parquet")
    pair_classifier.save(tmp_path / "m")
    result = run(
        "predict", "-m", "m", "in.parquet", "--column", "a", "--column", "b", "-o", "out.parquet", cwd=tmp_path
    )
    assert result.returncode == 0, result.stderr
    written = pyarrow.parquet.read_table(tmp_path / "out.parquet")
    assert written.select(table.column_names) == table
    assert written["label"].to_pylist() == ["same", None]


def test_a_failure_leaves_no_partial_output_and_keeps_the_old_one(model_folder, write, tmp_path):
    path, output = write('{"text": "a"}\n' * 20_000 + "{\n", "in.jsonl"), write("mine", "out.jsonl")
    result = run("predict", "-m", model_folder, path, "-o", output)
    assert (result.returncode, output.read_text()) == (2, "mine")
    assert "in.jsonl:20001" in result.stderr
    assert sorted(tmp_path.iterdir()) == [path, output]
