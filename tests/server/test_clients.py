"""The server as other programs see it: the Hub's client, JavaScript, browsers and proxies."""

import httpx
import pytest
from fastapi.testclient import TestClient
from huggingface_hub import InferenceClient
from huggingface_hub.errors import HfHubHTTPError

from tagwright.server.app import create_app
from tagwright.tasks.labels.model import Classifier

from tests.support import TEXT, serving

REVIEW = "The lamp was awful."


def hub_client(url):
    return InferenceClient(url + "predict", token="unused")  # Or it would look for the user's own token.


def test_the_hub_client_classifies_and_other_programs_get_the_shape_of_pipelines(classifier_folder, classifier):
    ranked = sorted(classifier.predict(REVIEW).scores.items(), key=lambda item: -item[1])
    with serving("-m", classifier_folder) as (url, _):
        client = hub_client(url)
        assert [(item.label, item.score) for item in client.text_classification(REVIEW)] == ranked
        best = client.text_classification(REVIEW, top_k=1, function_to_apply="softmax")
        assert [(item.label, item.score) for item in best] == ranked[:1]
        with pytest.raises(HfHubHTTPError, match="probabilities from a softmax"):
            client.text_classification(REVIEW, function_to_apply="none")
        with pytest.raises(HfHubHTTPError, match="for taggers"):
            client.token_classification(REVIEW, ignore_labels=["negative"])
        labels = [{"label": label, "score": score} for label, score in ranked]
        for parameters, expected in [({}, labels[:1]), ({"top_k": 2}, labels)]:
            assert httpx.post(url + "predict", json={"inputs": REVIEW, "parameters": parameters}).json() == expected


def test_the_hub_client_tags(model_folder, tagger):
    spans = [(span.label, span.start, span.end) for span in tagger.predict(TEXT)]
    with serving("-m", model_folder) as (url, _):
        client = hub_client(url)
        found = client.token_classification(TEXT, aggregation_strategy="simple", stride=16)
        assert [(item.entity_group, item.start, item.end) for item in found] == spans
        kept = client.token_classification(TEXT, ignore_labels=["O", "CITY"])
        assert [item.entity_group for item in kept] == ["QUANTITY", "PRODUCT", "DATE"]
        with pytest.raises(HfHubHTTPError, match="whole spans"):
            client.token_classification(TEXT, aggregation_strategy="none")


def test_ignored_roles_are_left_out_of_their_frames(labeller):
    query = {"inputs": "cooks sold the mugs and pilots left.", "parameters": {"ignore_labels": ["ARG0"]}}
    with TestClient(create_app(labeller)) as client:
        frames = client.post("/predict", json=query).json()
    assert [[argument["word"] for argument in frame["arguments"]] for frame in frames] == [["the mugs"], []]


def test_offsets_in_utf_16(any_model):
    texts = ["😀😀 cooks sold the mugs 𝒳 to Lima, and tea was great", "👩‍💻 The mugs came"]
    inputs = {"text": texts[0], "text_pair": texts[1]} if any_model.task == "pair" else texts[0]
    explains = isinstance(any_model, Classifier)
    query = {"inputs": inputs, "parameters": {"offsets": "utf-16", "explain": explains}}
    with TestClient(create_app(any_model)) as client:
        answer = client.post("/predict", json=query).json()
    items = answer[0]["evidence"] if explains else [*answer, *answer[0].get("arguments", [])]
    assert items
    for item in items:
        units = texts[item.get("part", 0)].encode("utf-16-le")
        assert units[2 * item["start"] : 2 * item["end"]].decode("utf-16-le") == item["text" if explains else "word"]
