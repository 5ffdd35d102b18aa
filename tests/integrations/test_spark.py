import os
import shutil
import sys

import pytest

from tests.support import COLUMN_OF_TEXTS


def test_spark_executors_in_their_own_processes(tagger, classifier, pair_classifier, monkeypatch):
    if not shutil.which("java") and not os.environ.get("TAGWRIGHT_TEST_ALL"):
        pytest.skip("needs Java")
    import pyspark

    from tagwright.integrations.spark import udf

    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("SPARK_HOME", pyspark.__path__[0])
    monkeypatch.setenv("SPARK_SCALA_VERSION", "2.13")
    with (
        pyspark.sql.SparkSession.builder.master("local-cluster[2,1,1024]")
        .config("spark.ui.enabled", False)
        .getOrCreate() as spark
    ):
        frame = spark.createDataFrame(list(enumerate(COLUMN_OF_TEXTS)), "id int, text string").repartition(4)
        columns = [
            udf(tagger)("text").alias("a"),
            udf(classifier)("text").alias("b"),
            udf(pair_classifier)("text", "text").alias("c"),
        ]
        table = frame.select("id", *columns).toArrow().sort_by("id")
    assert table["a"].to_pylist() == tagger.predict_arrow(COLUMN_OF_TEXTS).to_pylist()
    assert table["b"].to_pylist() == classifier.predict_arrow(COLUMN_OF_TEXTS).to_pylist()
    assert table["c"].to_pylist() == pair_classifier.predict_arrow(COLUMN_OF_TEXTS, COLUMN_OF_TEXTS).to_pylist()
