"""The routes. No text of a request is logged, counted under its own name, or quoted in an error."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
import prometheus_client as prometheus
from fastapi import FastAPI, Request, Response
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.routing import Route

from tagwright.server.endpoint import Endpoint, authorise, warm_up
from tagwright.server.hosts import HostGuard
from tagwright.server.settings import ServerSettings
from tagwright.tasks.model import Model
from tagwright.tasks.query import Query
from tagwright.tasks.registry import serving_of

METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_PAGE = Path(__file__).parent / "page"
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'"}
_REFUSALS = {
    "400": "The body is not JSON.",
    "401": "The bearer token is missing or wrong.",
    "403": "The Host or the Origin is not allowed.",
    "408": "The body stopped coming.",
    "413": "The body, or one of its texts, is too large.",
    "422": "The JSON is not what this model takes.",
    "503": "The queue is full.",
}


def create_app(model: Model, settings: ServerSettings | None = None) -> FastAPI:
    settings, serving = settings or ServerSettings(), serving_of(model)
    registry = prometheus.CollectorRegistry()
    endpoint = Endpoint(model, settings, registry)
    prometheus.ProcessCollector(registry=registry)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        warm_up(model)
        yield
        endpoint.close()

    # The usual pages of documentation would fetch their scripts from elsewhere.
    app = FastAPI(title="Tagwright", version=version("tagwright"), lifespan=lifespan, docs_url=None, redoc_url=None)
    if settings.allowed_hosts is not None:
        app.add_middleware(HostGuard, allowed=settings.allowed_hosts)
    app.router.routes.insert(0, Route("/predict", endpoint, methods=["POST"]))

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok", "task": model.task}

    @app.get("/metrics", response_class=Response)
    def metrics(request: Request) -> Response:
        """In Prometheus' text format, summed over the workers."""
        authorise(request, settings.token)
        source = registry
        if METRICS_FOLDER in os.environ:
            source = prometheus.CollectorRegistry()
            MultiProcessCollector(source)
        return Response(prometheus.generate_latest(source), media_type=prometheus.CONTENT_TYPE_LATEST)

    def asset(content: bytes, kind: str, _: Request) -> Response:
        return Response(content, media_type=kind, headers=_PAGE_HEADERS)

    task_script = f"const textsPerInput = {model.texts_per_input};\n".encode() + serving.page_script.read_bytes()
    for route, content, kind in [
        ("/", (_PAGE / "index.html").read_bytes(), "text/html"),
        ("/page.css", (_PAGE / "page.css").read_bytes(), "text/css"),
        ("/page.js", (_PAGE / "page.js").read_bytes(), "text/javascript"),
        ("/task.js", task_script, "text/javascript"),
    ]:
        app.router.add_route(route, partial(asset, content, kind), ["GET"], name=route)
    _describe_predict(app.openapi(), serving.answer_schema)
    return app


def _describe_predict(document: dict[str, Any], item: type) -> None:
    """FastAPI describes only its own kind of route. It keeps the document, and so serves what is added here."""
    (_, its_item), components = msgspec.json.schema_components(
        [Query, item], ref_template="#/components/schemas/{name}"
    )
    flat = {"type": "array", "items": its_item}
    answer = {"anyOf": [flat, {"type": "array", "items": flat}]}
    responses = {"200": {"description": "The results.", "content": {"application/json": {"schema": answer}}}}
    document["paths"]["/predict"] = {
        "post": {
            "summary": "Spans, frames or labels for one input or a list of them",
            "operationId": "predict_predict_post",
            "requestBody": {"required": True, "content": {"application/json": {"schema": components.pop("Query")}}},
            "responses": responses | {status: {"description": cause} for status, cause in _REFUSALS.items()},
        }
    }
    document.setdefault("components", {}).setdefault("schemas", {}).update(components)
