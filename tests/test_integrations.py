import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import create_autospec

import huggingface_hub
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import spacy
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from spacy.cli.package import package
from spacy.training import Example

import tagwright
from tagwright.core.schemes import tags_of
from tagwright.integrations import hub
from tagwright.integrations.sklearn import SequenceTagger, TextClassifier
from tagwright.io.data import as_corpus

from tests.support import REVIEWS, TEXT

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
            predict(dataset, tagger, "text", batch_size=50, compute=pool).to_arrow_refs(),
            predict(dataset, classifier, "text").to_arrow_refs(),  # Ray before 2.51 demands a pool's size.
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


def pipeline_of(model, folder):
    model.save(folder)
    nlp = spacy.blank("en")
    nlp.add_pipe("tagwright", config={"model": str(folder)})
    return nlp


def test_a_spacy_pipelines_bytes_hold_the_model(tagger, tmp_path):
    nlp = pipeline_of(tagger, tmp_path / "gone")
    data = nlp.to_bytes()
    shutil.rmtree(tmp_path / "gone")
    copy = spacy.blank("en").from_config(nlp.config).from_bytes(data)
    assert [(e.text, e.label_) for e in copy(TEXT).ents] == [(s.text, s.label) for s in tagger.predict(TEXT)]


def test_spacy_scores_every_kind_of_component(tagger, classifier, topic_classifier, tmp_path):
    def scores_of(model, text, annotations):
        nlp = pipeline_of(model, tmp_path / "model")
        return nlp.evaluate([Example.from_dict(nlp.make_doc(text), annotations)])

    entities = scores_of(tagger, "Send two mugs to Lima by Friday", {"entities": [(17, 21, "CITY")]})
    assert (entities["ents_p"], entities["ents_r"]) == (1 / 4, 1)
    assert scores_of(classifier, "It was great.", {"cats": {"positive": 1, "negative": 0}})["cats_micro_f"] == 1
    topics = scores_of(topic_classifier, "about tea and soup", {"cats": {"food": 1, "drink": 0, "weather": 0}})
    assert (topics["cats_micro_p"], topics["cats_micro_r"]) == (1 / 2, 1)
    plain = tagwright.train([(["dogs", "bark"], ["NOUN", "VERB"])] * 40, preset="linear-crf", epochs=10, threads=1)
    tags = scores_of(plain, "dogs bark", {"tags": ["NOUN", "NOUN"], "pos": ["NOUN", "VERB"]})
    assert (tags["tag_acc"], tags["pos_acc"]) == (1 / 2, 1)


def test_a_spacy_package_requires_us_once(classifier, tmp_path):
    nlp = pipeline_of(classifier, tmp_path / "model")
    nlp.add_pipe("tagwright", "second", config={"model": str(tmp_path / "model")})
    nlp.to_disk(tmp_path / "pipeline")
    package(tmp_path / "pipeline", tmp_path, name="demo", version="1.0.0", create_sdist=False)
    meta = json.loads((tmp_path / "en_demo-1.0.0" / "meta.json").read_text())
    assert [line for line in meta["requirements"] if "tagwright" in line] == [f"tagwright>={tagwright.__version__}"]


def test_the_spacy_entry_point_imports_nothing_heavy():
    # spaCy looks for `model` itself, but only for some orders of a set.
    code = "import sys, spacy; hasattr(spacy.blank('en').add_pipe('tagwright'), 'model'); "
    code += "print({'numba', 'onnxruntime'} & set(sys.modules))"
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


def test_a_classifier_of_pairs_takes_any_rows_of_two(pairs):
    rows, labels = [pair[:2] for pair in pairs], [pair[2] for pair in pairs]
    estimator = TextClassifier(vectors="none", epochs=20, threads=1).fit(pd.DataFrame(rows), labels)
    assert estimator.model_.task == "pair"
    for X in (rows, np.array(rows), pd.Series(map(list, rows))):
        assert estimator.score(X, labels) > 0.9
    with pytest.raises(tagwright.TagwrightError, match="one text or two"):
        estimator.fit(pairs, labels)


@pytest.mark.parametrize("matrix", [np.array, sparse.csr_matrix, sparse.csc_array, pd.DataFrame])
def test_a_matrix_of_labels_may_be_sparse(matrix):
    texts, y = ["a", "b", "a b"] * 12, matrix([[1, 0], [0, 1], [1, 1]] * 12)
    assert TextClassifier("nbsvm").fit(texts, y).predict(texts[:3]).tolist() == [[1, 0], [0, 1], [1, 1]]
    with pytest.raises(tagwright.TagwrightError, match="only 0 and 1"):
        TextClassifier("nbsvm").fit(texts, 2 * y)


def test_a_matrix_means_several_labels_even_if_no_row_has_two():
    estimator = TextClassifier("nbsvm").fit(["a", "b", "c"] * 12, [[1, 0], [0, 1], [0, 0]] * 12)
    assert estimator.model_.has_several_labels
    assert estimator.predict(["a", "b", "c"]).tolist() == [[1, 0], [0, 1], [0, 0]]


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
