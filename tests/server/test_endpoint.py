import re
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import onnxruntime
import pytest
from fastapi.testclient import TestClient

import tagwright
from tagwright.server.app import create_app
from tagwright.server.settings import ServerSettings
from tagwright.tasks.labels.model import Classifier

from tests.support import TEXT, as_entity, entities, inputs_for


@pytest.fixture(scope="module")
def client(small_tagger):
    with TestClient(create_app(small_tagger, ServerSettings(max_body=100_000, max_text=50_000))) as client:
        yield client


def test_answers_have_the_shape_of_pipelines(client, small_tagger):
    long = TEXT * 300
    assert client.post("/predict", json={"inputs": TEXT}).json() == entities(small_tagger, TEXT)
    assert client.post("/predict", json={"inputs": [TEXT, "", long]}).json() == [
        entities(small_tagger, t) for t in (TEXT, "", long)
    ]
    assert client.post("/predict", json={"inputs": []}).json() == []


def frame_as_entity(frame):
    return as_entity(frame.predicate) | {"arguments": list(map(as_entity, frame.arguments))}


def test_every_kind_of_model(any_model):
    inputs = inputs_for(any_model)
    sent = inputs
    if any_model.task == "pair":
        sent = [{"text": text, "text_pair": partner} for text, partner in inputs]
    with TestClient(create_app(any_model)) as client:
        answers = client.post("/predict", json={"inputs": sent}).json()
        alone = client.post("/predict", json={"inputs": sent[2], "parameters": {"top_k": None}}).json()
    results = list(any_model.predict_many(inputs))
    if isinstance(any_model, Classifier):
        assert [(answer["label"], answer["score"]) for answer in answers] == [result[:2] for result in results]
        assert {item["label"]: item["score"] for item in alone} == results[2].scores
    else:
        as_answer = frame_as_entity if any_model.task == "srl" else as_entity
        assert answers == [list(map(as_answer, result)) for result in results]
        assert any(answers)
        assert alone == answers[2]


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b"secret", 400, "Invalid JSON"),
        (b'{"inputs": "secret \xff"}', 400, "UTF-8"),
        (b'{"text": "secret"}', 422, '"inputs"'),
        (b'{"inputs": ["secret", 1]}', 422, "list of up to"),
        (b'{"inputs": {"text": "secret", "text_pair": ""}}', 422, "not pairs"),
        (b'{"inputs": "secret", "parameters": {"top_k": 0}}', 422, "parameters.top_k"),
        (b'{"inputs": "secret", "parameters": {"topk": 3}}', 422, "unknown field `topk`; the parameters are top_k"),
        (b'{"inputs": "secret", "parameters": {"top_k": 3}}', 422, "for classifiers"),
        (b'{"inputs": "secret", "parameters": {"offsets": "bytes"}}', 422, "parameters.offsets"),
        (b'{"inputs": "secret", "parameters": {"ignore_labels": ["TOWN"]}}', 422, "choose from CITY"),
        (b'{"inputs": "secret", "other": ' + b"[" * 90_000, 400, "Invalid JSON"),
        (b'{"inputs": "' + b"secret " * 9_000 + b'"}', 413, "--max-text"),
        (b'{"inputs": [' + b'"",' * 10_000 + b'"secret"]}', 422, "list of up to"),
        (b" " * 100_001, 413, "--max-body"),
        (iter([b" " * 60_000] * 2), 413, "--max-body"),
    ],
    ids=range(15),
)
def test_refusals_name_the_cause_and_quote_nothing(client, body, status, message):
    response = client.post("/predict", content=body)
    assert response.status_code == status
    assert message in response.json()["detail"]
    assert "secret" not in response.text


def test_openapi_describes_the_request(client):
    description = client.get("/openapi.json").json()["paths"]["/predict"]["post"]
    assert description["requestBody"]["content"]["application/json"]["schema"]["required"] == ["inputs"]
    assert "$defs" not in str(description)
    assert description["responses"].keys() >= {"200", "413", "422", "503"}
    document = client.get("/openapi.json")
    referred = set(re.findall(r'"#/components/schemas/(\w+)"', document.text))
    assert {"Parameters", "Entity"} <= referred <= document.json()["components"]["schemas"].keys()


def test_a_long_document_does_not_hold_up_a_short_one(small_tagger, small_tagger_folder, monkeypatch):
    """Whenever the long document enters the network, it waits there until a short request has been answered."""
    document = " ".join(f"Send {n} mugs to Town{n} by Friday." for n in range(3000))
    expected_long, expected_short = entities(small_tagger, document), entities(small_tagger, TEXT)
    short_answers, short_is_under_way = [], Event()
    run_network = onnxruntime.InferenceSession.run

    def ask(text):
        return client.post("/predict", json={"inputs": text}).json()

    def run_after_a_short_request(*arguments):
        if not short_is_under_way.is_set():
            short_is_under_way.set()
            short_answers.append(pool.submit(ask, TEXT).result(timeout=60))  # It times out only in a deadlock.
            short_is_under_way.clear()
        return run_network(*arguments)

    # The document's words overflow the cache. If short requests shared it, they would wait for room.
    monkeypatch.setattr("tagwright.engine.cache.capacity_for", lambda row_size: 300)
    with TestClient(create_app(tagwright.load(small_tagger_folder))) as client, ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(onnxruntime.InferenceSession, "run", run_after_a_short_request)
        assert ask(document) == expected_long
    assert len(expected_long) > 3000
    assert len(short_answers) > 5
    assert expected_short
    assert short_answers == [expected_short] * len(short_answers)
