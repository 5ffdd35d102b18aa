import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import create_autospec

import huggingface_hub
import numpy as np
import pyarrow as pa
import pytest
import spacy
from conftest import REVIEWS, TEXT
from sklearn.model_selection import GridSearchCV

import tagwright
from tagwright.chain.schemes import tags_of
from tagwright.corpus.data import as_corpus
from tagwright.integrations import hub
from tagwright.integrations.sklearn import SequenceTagger, TextClassifier

TEXTS = [None, "", *(f"😀 Send {n} mugs to Lima, the lamp was great" for n in range(200))]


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
        frame = spark.createDataFrame(list(enumerate(TEXTS)), "id int, text string").repartition(4)
        columns = [
            udf(tagger)("text").alias("a"),
            udf(classifier)("text").alias("b"),
            udf(pair_classifier)("text", "text").alias("c"),
        ]
        table = frame.select("id", *columns).toArrow().sort_by("id")
    assert table["a"].to_pylist() == tagger.predict_arrow(TEXTS).to_pylist()
    assert table["b"].to_pylist() == classifier.predict_arrow(TEXTS).to_pylist()
    assert table["c"].to_pylist() == pair_classifier.predict_arrow(TEXTS, TEXTS).to_pylist()


def test_ray_data(tagger, classifier, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    from tagwright.integrations.ray import predict

    with ray.init(num_cpus=2, include_dashboard=False, object_store_memory=200_000_000, _node_ip_address="127.0.0.1"):
        dataset = ray.data.from_arrow(pa.table({"id": range(len(TEXTS)), "text": TEXTS})).repartition(4).materialize()
        pool = ray.data.ActorPoolStrategy(size=2)
        tables = [
            predict(dataset, model, "text", batch_size=50, compute=pool).to_arrow_refs()
            for model in (tagger, classifier)
        ]
        spans, labels = (pa.concat_tables(ray.get(parts)).sort_by("id") for parts in tables)
    assert spans["spans"].to_pylist() == tagger.predict_arrow(TEXTS).to_pylist()
    assert labels["score"].to_pylist() == [None, *(p.score for p in classifier.predict_many(TEXTS[1:]))]


def test_a_spacy_pipeline_is_saved_whole(model_folder, classifier_folder, tagger, classifier, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "MINE", "pattern": "Town"}])
    nlp.add_pipe("tagwright", config={"model": str(shutil.copytree(model_folder, tmp_path / "gone"))})
    nlp.add_pipe("tagwright", "mood", config={"model": str(classifier_folder)})
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "gone")
    nlp, spans = spacy.load(tmp_path / "pipeline"), [span for span in tagger.predict(TEXT) if span.label != "CITY"]
    for doc in [nlp(TEXT), list(nlp.pipe(["", TEXT]))[1]]:
        assert {(e.text, e.label_) for e in doc.ents} == {(s.text, s.label) for s in spans} | {("Town", "MINE")}
        assert doc.spans["tagwright"].attrs["scores"] == [span.score for span in spans]
        assert doc.cats == classifier.predict(TEXT).scores


def test_the_spacy_entry_point_imports_nothing_heavy():
    code = (
        "import sys, spacy; spacy.blank('en').add_pipe('tagwright'); print({'numba', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_grid_search_over_classifiers():
    corpus = as_corpus(REVIEWS)
    texts, labels = (
        np.array(corpus.texts()),
        [10 if document.labels == ["positive"] else 9 for document in corpus.documents],
    )
    search = GridSearchCV(
        TextClassifier("nbsvm"), {"settings": [{"ngrams": 1}, {"ngrams": 2}]}, cv=2, scoring="neg_log_loss"
    )
    assert search.fit(texts, labels).best_params_ == {"settings": {"ngrams": 2}}
    assert search.predict(["The lamp was great.", "The lamp was awful."]).tolist() == [10, 9]
    several = TextClassifier("nbsvm").fit(["a", "b", "a b"] * 9, [[1, 0], [0, 1], [1, 1]] * 9)
    assert several.predict(["a b", "b"]).tolist() == [[1, 1], [0, 1]]


def test_grid_search_over_taggers(orders):
    words, tags = zip(*((s.words, tags_of(s.chunks, len(s.words))) for s in orders.sentences()[:80]), strict=True)
    search = GridSearchCV(SequenceTagger("linear-crf"), {"epochs": [15]}, cv=2).fit(list(words), list(tags))
    assert search.best_score_ > 0.6
    assert search.predict(words[:1]) == [tags[0]]


def test_loading_from_the_hub_at_a_revision(model_folder, tagger, monkeypatch):
    asked = []
    monkeypatch.setattr(
        huggingface_hub,
        "snapshot_download",
        lambda name, **options: asked.append((name, options["revision"])) or model_folder,
    )
    for model in (tagwright.load("hf://org/name", revision="v1"), tagwright.load("hf://org/name@v1")):
        assert model.predict(TEXT) == tagger.predict(TEXT)
    assert asked == [("org/name", "v1")] * 2


def test_pushing_sends_the_model_and_a_card_privately(tagger, tmp_path, monkeypatch):
    api = create_autospec(huggingface_hub.HfApi)  # So that the real client's signatures are checked.
    api().create_repo.return_value, api().file_exists.return_value = SimpleNamespace(repo_id="org/name"), False
    api().upload_folder.side_effect = lambda **options: shutil.copytree(options["folder_path"], tmp_path / "sent")
    monkeypatch.setattr(huggingface_hub, "HfApi", api)
    hub.push(tagger, "hf://org/name")
    api().create_repo.assert_called_once_with("org/name", private=True, exist_ok=True)
    assert tagwright.load(tmp_path / "sent").predict(TEXT) == tagger.predict(TEXT)
    card = huggingface_hub.ModelCard.load(Path(tmp_path / "sent" / "README.md"))
    assert (card.data.library_name, card.data.pipeline_tag) == ("tagwright", "token-classification")
    assert '"QUANTITY"' in card.text
