"""What is particular to the preset transformer. It also has cases in the contract of all presets."""

import json
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
import torch
import transformers

import tagwright
from tagwright import TagwrightError
from tagwright.core.corpus import Corpus
from tagwright.core.examples import Sentence
from tagwright.core.spans import Span
from tagwright.io.data import as_corpus
from tagwright.nn import transformer
from tagwright.runs.options import Options
from tagwright.text.words import Words
from tagwright.training.backbones import ENGLISH_BACKBONE, MULTILINGUAL_BACKBONE, load_backbone

from tests.support import ORDERS, REVIEWS, TEXT, expected_cell, labels_found

QUICK = {"preset": "transformer", "settings": {"learning_rate": 2e-3}, "threads": 1}


@pytest.fixture(scope="module")
def folder(orders, backbone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("transformer") / "orders"
    tagwright.train(orders, backbone=backbone, epochs=12, output=folder, **QUICK)
    return folder


@pytest.mark.slow
def test_it_tags_to_the_end_of_a_long_text_and_heeds_rules(folder):
    tagger = tagwright.load(folder)
    assert labels_found(tagger)["Cape Town"] == "CITY"
    long_text = f"{TEXT} " * 300
    near_the_end = [span for span in tagger.predict(long_text) if span.start >= len(long_text) * 0.9]
    assert sum((span.text, span.label) == ("Friday", "DATE") for span in near_the_end) >= 10  # Of 30, for it is tiny.
    assert labels_found(tagger.with_rules({"Cape Town": "PRODUCT"}))["Cape Town"] == "PRODUCT"
    assert tagger.predict_arrow(pa.array([TEXT, None])).to_pylist() == [expected_cell(tagger, TEXT), None]


@pytest.mark.slow
def test_it_predicts_without_pytorch_and_keeps_no_path(folder, backbone):
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None, onnx=None); from tagwright.cli.app import main;"
        f"sys.argv = ['tagwright', 'predict', '-m', {str(folder)!r}, '--text', {TEXT!r}]; main()"
    )
    record = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert record["spans"][-1]["label"] == "DATE"
    assert tagwright.load(folder).info["backbone"]["name"] == "tiny-bert"
    assert not any(backbone.encode() in file.read_bytes() for file in folder.iterdir())


@pytest.mark.slow
def test_it_cannot_be_gone_on_from(folder):
    with pytest.raises(TagwrightError, match="weights are rounded; train it anew"):
        tagwright.train(ORDERS, start_from=folder)


@pytest.mark.slow
def test_it_sees_the_sentence_before(backbone):
    def document(clue, label):
        return [Sentence([clue, "."], []), Sentence(["Lima", "."], [Span(0, 1, label)])]

    corpus = Corpus.of([document("mugs", "A"), document("Friday", "B")] * 60)
    tagger = tagwright.train(corpus, backbone=backbone, epochs=40, **QUICK)
    tagged = tagger.tag_documents([[clue, "."], ["Lima", "."]] for clue in ("mugs", "Friday"))
    assert [second[0] for _, second in tagged] == ["B-A", "B-B"]


@pytest.mark.slow
def test_a_classifier_explains_itself_by_what_it_loses_without_a_word(backbone):
    classifier = tagwright.train(REVIEWS, backbone=backbone, epochs=12, **QUICK)
    explanation = classifier.explain("The lamp is awful .")
    assert explanation.prediction.label == "negative"
    assert explanation.evidence[0].text == "awful"
    assert len(classifier.explain("The lamp is awful . " * 500).evidence) <= 2


def test_the_backbone_follows_the_language():
    def backbone_for(text):
        corpus = as_corpus([(text, "a"), (text, "b")])
        return Options("transformer").recipe_for(corpus).preset.backbone

    assert backbone_for("the lamp was sent to us today and it works well") == ENGLISH_BACKBONE
    assert backbone_for("omg the lamp zzzq sooooooooq lolololq and xqzzy") == ENGLISH_BACKBONE
    assert backbone_for("лампа пришла сегодня и работает хорошо") == MULTILINGUAL_BACKBONE


def test_a_long_batch_learns_the_same_in_less_memory(backbone, monkeypatch):
    pretrained = load_backbone(backbone)
    scorer = transformer.PieceScorer.new(pretrained.network, torch.zeros(2)).train()
    passages = pretrained.cutter.for_texts(Words.of(["mugs", "Lima"] * 200), np.array([0, 3, 400]), 1)

    def gradient():
        torch.manual_seed(0)
        scorer.zero_grad()
        scorer.answers(passages).square().sum().backward()
        return scorer.backbone.encoder.layer[0].output.dense.weight.grad.clone()

    usual = gradient()
    monkeypatch.setattr(transformer, "_MOST_KEPT_PIECES", 0)
    assert usual.abs().sum() > 0
    torch.testing.assert_close(gradient(), usual)


def test_what_is_no_encoder_is_refused(backbone, tmp_path):
    with pytest.raises(TagwrightError, match="cannot be loaded as a backbone"):
        load_backbone(str(tmp_path))
    transformers.GPT2Model(transformers.GPT2Config(n_embd=8, n_layer=1, n_head=1)).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(backbone).save_pretrained(tmp_path)
    with pytest.raises(TagwrightError, match="is not a whole text encoder"):
        load_backbone(str(tmp_path))


def test_a_mistyped_backbone_is_refused_before_anything_is_fetched():
    with pytest.raises(TagwrightError, match="roberta-base: is no folder; name a model on the Hub like hf://"):
        tagwright.train(ORDERS, preset="transformer", backbone="roberta-base")
