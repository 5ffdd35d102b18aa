"""Columns in and out: Arrow, data frames, and `predict` on tables."""

import csv
import json

import datasets
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest

from tagwright import Reading
from tagwright.io.containers.delimited import delimited_file_rows
from tagwright.io.inputs import Input
from tagwright.tasks.loading import open_model

from tests.support import TEXT, inputs_for, run


def expected_cell(model, given):
    record = model.record(given, model.predict(given))
    return record.get("spans", record.get("frames", {k: v for k, v in record.items() if not k.startswith("text")}))


@pytest.mark.parametrize("min_score", [0, 0.9])
def test_arrow_equals_predict_and_nulls_stay_null(any_model, min_score):
    model, inputs = open_model(any_model.saved, threads=2, min_score=min_score), inputs_for(any_model)
    sides = zip(*inputs, strict=True) if model.task == "pair" else [inputs]
    columns = [pa.array(["left out", *[*side, None] * 700])[1:] for side in sides]
    results = model.predict_arrow(*columns)
    results.validate(full=True)
    assert results.to_pylist() == [*(expected_cell(model, given) for given in inputs), None] * 700
    assert model.predict_arrow(*(column[:0] for column in columns)).type == results.type


@pytest.mark.parametrize(
    "convert",
    [
        list,
        pl.Series,
        pd.Series,
        lambda texts: pl.Series(texts, dtype=pl.Categorical),
        lambda texts: pd.Series(texts, dtype=object),
        lambda texts: pa.chunked_array([texts[:1], [], texts[1:]], pa.large_string()),
        lambda texts: datasets.Dataset.from_dict({"text": texts}).data["text"],
    ],
)
def test_columns_of_every_library(tagger, convert):
    assert tagger.predict_arrow(convert([TEXT, None])).to_pylist() == [expected_cell(tagger, TEXT), None]


def test_other_columns_are_refused(tagger):
    for column in (pa.array([1]), TEXT):
        with pytest.raises(TypeError, match="takes a column of"):
            tagger.predict_arrow(column)
    assert tagger.predict_arrow(pa.nulls(2)).to_pylist() == [None, None]


def test_csv_keeps_its_columns_and_holds_no_formula(classifier_folder, write, tmp_path):
    path = write('id;body;label\n-7;"The lamp\nwas great.";=cmd()\n', "in.csv")
    assert run("predict", "-m", classifier_folder, path, "--column", "body", "-o", tmp_path / "out.csv").returncode == 0
    with (tmp_path / "out.csv").open(newline="") as file:
        (row,) = csv.DictReader(file)
    assert 0.5 < float(row.pop("score")) <= 1
    assert row == {"id": "-7", "body": "The lamp\nwas great.", "label": "'=cmd()", "predicted_label": "positive"}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('text\nAna\n""\nBo\n', [["Ana"], [""], ["Bo"]]),
        ("id,text\n1,  Ana\n,\n\n \n3,Bo\n", [["1", "  Ana"], ["", ""], ["", ""], [" ", ""], ["3", "Bo"]]),
        ('id, text\n1, "Ana, Bo"\n', [["1", "Ana, Bo"]]),
        ("Satz\nAna; Bo\nBo; Cy\n", [["Ana; Bo"], ["Bo; Cy"]]),
        ("text,3,\na,b,c\n", [["a", "b", "c"]]),
    ],
)
def test_a_table_to_predict_on_keeps_every_row_and_cell(write, content, expected):
    sheet = delimited_file_rows(Input(write(content, "a.csv"), Reading(text_columns=["Satz"]), is_labelled=False))
    assert [list(row.cells.values()) for row in sheet] == expected


def test_json_lines_keep_their_fields(model_folder, tagger):
    rows = [{"id": 1, "body": TEXT, "more": {"a": [1.5]}}, {"id": 2, "body": None}]
    output = run("predict", "-m", model_folder, "--column", "body", stdin="\n".join(map(json.dumps, rows))).stdout
    assert list(map(json.loads, output.splitlines())) == [
        rows[0] | {"spans": expected_cell(tagger, TEXT)},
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


def test_results_render_in_notebooks(any_model):
    text = "<img> cooks sold the mugs in Lima"
    given = (text, text) if any_model.task == "pair" else text
    for result in [any_model.predict(given), *([any_model.explain(given)] if any_model.task.labels_texts else [])]:
        assert "<mark" in result._repr_html_()
        assert "<img>" not in result._repr_html_()
