"""`POST /predict`. It speaks ASGI itself, to stream answers and to spare FastAPI's work on each request."""

import secrets
import time
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import prometheus_client as prometheus
from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from tagwright.server.queries import read_query
from tagwright.server.queues import LongQueue, ShortQueue
from tagwright.server.settings import ServerSettings
from tagwright.server.transfer import SHORT_BODY, Bodies, Reply, while_connected
from tagwright.tasks.model import Model
from tagwright.tasks.query import Query
from tagwright.tasks.registry import serving_of
from tagwright.tasks.serving import Fragments

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10)
_CLIENT_LEFT = 499  # As nginx counts it. It is never sent.
_HUB_CLIENTS = ("hf_hub/", "@huggingface/inference")  # In their `User-Agent`. Their requests differ in nothing else.


def authorise(request: Request, token: str | None) -> None:
    if not token:
        return
    kind, _, given = request.headers.get("authorization", "").partition(" ")
    if not (kind.lower() == "bearer" and secrets.compare_digest(given.encode("latin-1"), token.encode())):
        raise HTTPException(401, "send the header Authorization: Bearer TOKEN", {"WWW-Authenticate": "Bearer"})


class Endpoint:
    def __init__(self, model: Model, settings: ServerSettings, registry: prometheus.CollectorRegistry) -> None:
        self._serving, self._settings = serving_of(model), settings
        self._bodies = Bodies(settings.max_body)
        self._short, self._long = ShortQueue(model), LongQueue(model, settings.max_queue)
        requests = prometheus.Counter("tagwright_requests", "Requests to /predict.", ["status"], registry=registry)
        self._requests_with = cache(requests.labels)
        self._inputs = prometheus.Counter("tagwright_inputs", "Texts or pairs that were answered.", registry=registry)
        self._seconds = prometheus.Histogram(
            "tagwright_request_seconds", "Time to answer.", buckets=_SECONDS, registry=registry
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, start = Request(scope, receive), time.perf_counter()
        status = 500  # Unless it ends in one of the ways below.
        try:
            authorise(request, self._settings.token)
            async with self._bodies.holding(request) as body:
                await self._answer(request, body, Reply(send))
            status = 200
        except ClientDisconnect:
            status = _CLIENT_LEFT
        except HTTPException as refusal:
            status = refusal.status_code
            raise
        finally:
            self._requests_with(status).inc()
            self._seconds.observe(time.perf_counter() - start)

    def close(self) -> None:
        self._long.close()

    async def _answer(self, request: Request, body: bytearray, reply: Reply) -> None:
        agent = request.headers.get("user-agent", "")
        is_for_hub_client = any(name in agent for name in _HUB_CLIENTS)
        if len(body) <= SHORT_BODY:
            query = read_query(body, self._serving, self._settings.max_text)
            if self._short.takes(query):
                answer = await self._short.answer(
                    query.model_inputs, partial(self._fragments, query, is_for_hub_client)
                )
                await reply.send(answer, is_last=True)
                return
        fragments = self._long_fragments(body, is_for_hub_client)
        await while_connected(request, self._long.answer(len(body), fragments, reply.send))

    def _long_fragments(self, body: bytearray, is_for_hub_client: bool) -> Fragments:
        """Runs on the long queue's thread. A request waits as bytes, which may be a quarter of its texts' size."""
        query = read_query(body, self._serving, self._settings.max_text)
        body.clear()
        yield from self._fragments(query, is_for_hub_client, self._long.serving.results(query))

    def _fragments(self, query: Query, is_for_hub_client: bool, results: Iterable[Any]) -> Fragments:
        yield from self._serving.answer(query, results, is_for_hub_client)
        self._inputs.inc(len(query.model_inputs))


def warm_up(model: Model) -> None:
    """Compile the kernels before anyone waits for them."""
    text = "Kernels compile before anyone waits, \u00e0 la carte."
    model.predict_batch([model.input_of([text] * model.texts_per_input)])
