"""The server's memory and work stay bounded, whatever its clients send or do."""

import asyncio
import json
import tracemalloc
from itertools import repeat

import pytest
from fastapi.testclient import TestClient

import tagwright
from tagwright.server import transfer
from tagwright.server.app import create_app
from tagwright.server.settings import ServerSettings
from tagwright.tasks.spans import entities, serving

from tests.support import TEXT

LONG = {"inputs": TEXT * 100}


class Visit:
    """One request to an app, from a client that reads only if told to, and that can leave."""

    def __init__(self, app, query, *, reads=True, ends_body=True):
        self.status, self.size, self.answered = None, 0, asyncio.Event()
        self._reads, self._messages = reads, asyncio.Queue()
        body = json.dumps(query).encode()
        self._messages.put_nowait({"type": "http.request", "body": body, "more_body": not ends_body})
        scope = {"type": "http", "method": "POST", "path": "/predict", "headers": [], "query_string": b""}
        self.done = asyncio.ensure_future(app(scope, self._messages.get, self._take))

    async def leave(self):
        self._messages.put_nowait({"type": "http.disconnect"})
        await self.done

    async def _take(self, message):
        self.status = message.get("status", self.status)
        self.size += len(message.get("body", b""))
        self.answered.set()
        if self.status == 200 and not self._reads:
            await asyncio.Event().wait()


async def status_of(app, query):
    visit = Visit(app, query)
    await visit.done
    return visit.status


def play(scene):
    return asyncio.run(asyncio.wait_for(scene, 120))


@pytest.mark.parametrize(
    ("limit", "query"),
    [({"max_queue": 4}, LONG), ({"max_body": 60_000}, {"inputs": TEXT * 1000})],
    ids=["count", "bytes"],
)
def test_a_full_queue_refuses_long_requests_until_a_client_leaves(small_tagger, limit, query):
    async def scene(app):
        held = [Visit(app, query, reads=False) for _ in range(4)]
        await held[0].answered.wait()
        statuses = [await status_of(app, query), await status_of(app, {"inputs": TEXT})]
        for visit in held[1:]:
            await visit.leave()
        return [*statuses, await status_of(app, query)]

    assert play(scene(create_app(small_tagger, ServerSettings(**limit)))) == [503, 200, 200]


def test_large_bodies_take_turns_and_leave_room_for_smaller_ones(small_tagger):
    async def scene(app):
        first, second = (Visit(app, {"inputs": " " * 1_500_000}, reads=False) for _ in range(2))
        await first.answered.wait()
        statuses = [await status_of(app, LONG), second.status]
        await first.leave()
        await second.answered.wait()
        return [*statuses, second.status]

    assert play(scene(create_app(small_tagger))) == [200, None, 200]


def test_work_is_dropped_when_its_client_leaves(small_tagger, monkeypatch):
    started = []

    def endless(_, query):
        started.append(query.inputs[0])
        return [repeat([])]

    async def scene(app):
        working = [Visit(app, {"inputs": name * 3000}) for name in "ab"]
        for visit in working:
            await visit.answered.wait()
        queued = Visit(app, {"inputs": "c" * 3000})
        for visit in [queued, *working]:
            await visit.leave()
        monkeypatch.undo()
        return queued.status, await status_of(app, LONG)

    monkeypatch.setattr(serving.SpanServing, "results", endless)
    app = create_app(small_tagger)
    assert play(scene(app)) == (None, 200)
    assert started == ["a", "b"]
    assert 'tagwright_requests_total{status="499"} 3.0' in TestClient(app).get("/metrics").text


def test_a_client_that_stalls_loses_its_place(small_tagger, monkeypatch):
    async def scene(app):
        sending, reading = Visit(app, LONG, ends_body=False), Visit(app, LONG, reads=False)
        await asyncio.gather(sending.done, reading.done)
        monkeypatch.undo()
        return sending.status, await status_of(app, LONG)

    monkeypatch.setattr(transfer, "_STALL_SECONDS", 0.01)
    assert play(scene(create_app(small_tagger, ServerSettings(max_queue=1)))) == (408, 200)


def answer_size_and_peak(model, query):
    async def scene(app):
        await status_of(app, LONG)  # So that compiling and the long queue's model are not counted.
        tracemalloc.start()
        visit = Visit(app, query)
        await visit.done
        return visit.size, tracemalloc.get_traced_memory()[1]

    try:
        return play(scene(create_app(model)))
    finally:
        tracemalloc.stop()


@pytest.mark.slow
def test_every_label_of_many_texts_is_streamed():
    model = tagwright.train([(f"word{n} {end}", f"class {n}") for n in range(300) for end in "ab"], preset="nbsvm")
    size, peak = answer_size_and_peak(model, {"inputs": ["word1"] * 2000, "parameters": {"top_k": None}})
    assert size > 25_000_000 > 2 * peak


@pytest.mark.parametrize("sentence_end", [". ", ", "])
def test_the_spans_of_one_long_text_are_never_all_in_memory(tagger, sentence_end):
    text = TEXT.replace(".", sentence_end) * 12_000
    size, peak = answer_size_and_peak(tagger, {"inputs": text})
    assert size > 3_000_000
    assert peak < 50 * len(text)  # Its tokens reserve 28 bytes for each character.


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["tagger", "labeller"])
def test_a_text_answered_in_parts_has_the_result_of_the_whole(kind, request, monkeypatch):
    model = request.getfixturevalue(kind)
    text = "".join(f"😀 Send {n} mugs to Lima by Friday.\nCooks sold the mugs and pilots left. " for n in range(700))
    run_on = "".join(f"cooks sold {n} paper cups to Cape Town and " for n in range(600))  # One sentence.
    query = {"inputs": [TEXT, text, "", " " * 2000, f"{text[:5000]} {run_on}. {text[:20_000]}", TEXT]}
    with TestClient(create_app(model)) as client:
        whole = client.post("/predict", json=query).json()
        monkeypatch.setattr(entities, "BATCH_CHARACTERS", 1000)
        assert client.post("/predict", json=query).json() == whole
    assert len(whole[1]) == len(model.predict(text)) > 700
