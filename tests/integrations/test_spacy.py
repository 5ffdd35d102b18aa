import json
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.cli.package import package
from spacy.training import Example

import tagwright

from tests.support import SAVED, TEXT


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


def test_a_spacy_pipelines_bytes_hold_the_model(small_tagger, tmp_path):
    nlp = pipeline_of(small_tagger, tmp_path / "gone")
    data = nlp.to_bytes()
    shutil.rmtree(tmp_path / "gone")
    copy = spacy.blank("en").from_config(nlp.config).from_bytes(data)
    assert [(e.text, e.label_) for e in copy(TEXT).ents] == [(s.text, s.label) for s in small_tagger.predict(TEXT)]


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


@pytest.mark.slow
def test_the_spacy_entry_point_imports_nothing_heavy():
    # spaCy looks for `model` itself, but only for some orders of a set.
    code = "import sys, spacy; hasattr(spacy.blank('en').add_pipe('tagwright'), 'model'); "
    code += "print({'numba', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_spans_follow_the_components_name():
    nlp = spacy.blank("en")
    nlp.add_pipe("tagwright", config={"model": str(SAVED / "tagger")})
    assert list(nlp(TEXT).spans) == ["tagwright"]
    nlp.rename_pipe("tagwright", "orders")
    assert list(nlp(TEXT).spans) == ["orders"]
