"""The routes. No text of a request is logged, counted under its own name, or quoted in an error."""

import os
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import prometheus_client as prometheus
from fastapi import FastAPI, HTTPException, Request, Response
from prometheus_client.multiprocess import MultiProcessCollector
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from tagwright.corpus.reading import Task
from tagwright.runtime.model import Model
from tagwright.server import schema
from tagwright.server.lanes import Lanes

METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_PAGE = Path(__file__).parent / "page"
_ASSETS = {
    "/": ("index.html", "text/html"),
    "/page.js": ("page.js", "text/javascript"),
    "/page.css": ("page.css", "text/css"),
}
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'"}
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10)
_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"description": "The body is not JSON."},
    401: {"description": "The bearer token is missing or wrong."},
    413: {"description": "The body is too large."},
    422: {"description": "The JSON is not what this model takes."},
}


def create_app(model: Model[Any], *, token: str | None = None, max_body: int = 16_000_000) -> FastAPI:
    lanes, registry = Lanes(model), prometheus.CollectorRegistry()
    requests = prometheus.Counter("tagwright_requests", "Requests to /predict.", ["status"], registry=registry)
    with_status = cache(requests.labels)
    inputs_done = prometheus.Counter("tagwright_inputs", "Texts or pairs that were answered.", registry=registry)
    seconds = prometheus.Histogram("tagwright_request_seconds", "Time to answer.", buckets=_SECONDS, registry=registry)
    prometheus.ProcessCollector(registry=registry)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        example = "Kernels compile before anyone waits, \u00e0 la carte."
        model.predict_batch([(example, example) if model.task is Task.PAIR else example])
        yield
        lanes.close()

    # The usual pages of documentation would fetch their scripts from elsewhere.
    app = FastAPI(title="Tagwright", version=version("tagwright"), lifespan=lifespan, docs_url=None, redoc_url=None)

    def authorise(request: Request) -> None:
        kind, _, given = request.headers.get("authorization", "").partition(" ") if token else ("", "", "")
        if token and not (kind.lower() == "bearer" and secrets.compare_digest(given.encode("latin-1"), token.encode())):
            raise HTTPException(401, "send the header Authorization: Bearer TOKEN", {"WWW-Authenticate": "Bearer"})

    async def predict(request: Request) -> Response:
        """Spans, frames or labels for one text or a list of them. A pair is `{"text": ..., "text_pair": ...}`."""
        start, status = time.perf_counter(), 500
        try:
            authorise(request)
            query = _parsed(await _body(request, max_body))
            inputs = _inputs(query, model.task)
            answer = await lanes.answer(inputs, partial(_shaped, query, model), query.parameters.explain)
            inputs_done.inc(len(inputs))
            status = 200
            return Response(answer, media_type="application/json")
        except HTTPException as refusal:
            status = refusal.status_code
            raise
        finally:
            with_status(status).inc()
            seconds.observe(time.perf_counter() - start)

    # The plain route answers, and spares FastAPI's work on each request. The second is what OpenAPI describes.
    app.router.add_route("/predict", predict, ["POST"], include_in_schema=False)
    body = {"required": True, "content": {"application/json": {"schema": _inlined(schema.Query.model_json_schema())}}}
    app.post("/predict", response_model=schema.Answer, responses=_REFUSALS, openapi_extra={"requestBody": body})(
        predict
    )

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok", "task": model.task}

    @app.get("/metrics", response_class=Response)
    def metrics(request: Request) -> Response:
        """In Prometheus' text format, summed over the workers."""
        authorise(request)
        source = registry
        if METRICS_FOLDER in os.environ:
            MultiProcessCollector(source := prometheus.CollectorRegistry())  # type: ignore[no-untyped-call]
        return Response(prometheus.generate_latest(source), media_type=prometheus.CONTENT_TYPE_LATEST)

    def asset(content: bytes, kind: str, _: Request) -> Response:
        return Response(content, media_type=kind, headers=_PAGE_HEADERS)

    for route, (name, kind) in _ASSETS.items():
        app.router.add_route(route, partial(asset, (_PAGE / name).read_bytes(), kind), ["GET"], name)
    return app


async def _body(request: Request, limit: int) -> bytearray:
    body, too_large = bytearray(), f"the body is over {limit:,} bytes; send less at once, or raise --max-body"
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, too_large)
    try:
        async for part in request.stream():
            body += part
            if len(body) > limit:
                raise HTTPException(413, too_large)
    except ClientDisconnect:
        raise HTTPException(400, "the body was cut short") from None
    return body


def _parsed(body: bytearray) -> schema.Query:
    try:
        return schema.Query.model_validate_json(body)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
    if fault["type"] == "json_invalid":
        raise HTTPException(400, f'{fault["msg"]}; send UTF-8 like {{"inputs": "some text"}}')
    if fault["loc"][:1] == ("parameters",):
        raise HTTPException(422, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}")
    raise HTTPException(422, f'send {{"inputs": ...}} with a text, or a list of up to {schema.MOST_INPUTS:,} texts')


def _inputs(query: schema.Query, task: Task) -> list[Any]:
    given = query.inputs if isinstance(query.inputs, list) else [query.inputs]
    if any(isinstance(item, str) == (task is Task.PAIR) for item in given):
        wanted = 'pairs, each like {"text": ..., "text_pair": ...}' if task is Task.PAIR else "texts, not pairs"
        raise HTTPException(422, f"this model takes {wanted}")
    if query.parameters.explain and not task.labels_texts:
        raise HTTPException(422, "only a classifier can explain itself")
    return [item if isinstance(item, str) else (item.text, item.text_pair) for item in given]


def _shaped(query: schema.Query, model: Model[Any], results: list[Any]) -> list[Any]:
    answers: list[list[Any]]
    if model.task.labels_texts:
        answers = [
            schema.labels(result, query.parameters.top_k, model.saved.config["several_labels"]) for result in results
        ]
        if "top_k" not in query.parameters.model_fields_set:
            return [labels[0] for labels in answers]
    else:
        answers = [list(map(schema.entity, result)) for result in results]
    return answers if isinstance(query.inputs, list) else answers[0]


def _inlined(value: Any, definitions: dict[str, Any] | None = None) -> Any:
    """A JSON schema with its references filled in, because they would point nowhere inside OpenAPI's document."""
    definitions = definitions or value.pop("$defs")
    if isinstance(value, dict):
        value = definitions[value["$ref"].rpartition("/")[2]] if "$ref" in value else value
        return {key: _inlined(item, definitions) for key, item in value.items()}
    return [_inlined(item, definitions) for item in value] if isinstance(value, list) else value
