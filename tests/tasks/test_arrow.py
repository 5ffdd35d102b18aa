"""Columns in and out: Arrow, and the data frames of each library."""

import datasets
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tagwright.tasks.loading import open_model

from tests.support import TEXT, expected_cell, inputs_for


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
def test_columns_of_every_library(small_tagger, convert):
    assert small_tagger.predict_arrow(convert([TEXT, None])).to_pylist() == [expected_cell(small_tagger, TEXT), None]


def test_other_columns_are_refused(small_tagger):
    for column in (pa.array([1]), TEXT):
        with pytest.raises(TypeError, match="takes a column of"):
            small_tagger.predict_arrow(column)
    assert small_tagger.predict_arrow(pa.nulls(2)).to_pylist() == [None, None]
