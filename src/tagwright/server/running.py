"""Starting uvicorn, with one worker or several."""

import gc
import json
import os
import socket
import sys
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from fastapi import FastAPI

from tagwright.errors import TagwrightError
from tagwright.runtime.loading import load
from tagwright.server.app import METRICS_FOLDER, create_app

_SETTINGS = "TAGWRIGHT_SERVER_SETTINGS"  # How new processes learn what to serve.
_SECONDS_TO_FINISH = 60


def run(loading: dict[str, Any], host: str, port: int, workers: int, token: str | None, max_body: int) -> None:
    if token is not None and not token.strip():
        raise TagwrightError("the token is empty, which would let anyone in; give one, or leave it unset")
    model = load(**loading)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise TagwrightError(
            f"cannot listen on {host} port {port} ({error.strerror}); choose another --host or --port"
        ) from None
    port = listener.getsockname()[1]
    print(f"Serving at http://{f'[{host}]' if ':' in host else host}:{port}/", file=sys.stderr, flush=True)
    # An access log would hold URLs, into which users' text may stray.
    options: dict[str, Any] = {
        "access_log": False,
        "log_level": "warning",
        "timeout_graceful_shutdown": _SECONDS_TO_FINISH,
    }
    if workers == 1:
        uvicorn.Server(uvicorn.Config(_tuned(create_app(model, token=token, max_body=max_body)), **options)).run(
            [listener]
        )
        return
    del model
    listener.close()
    with TemporaryDirectory() as folder:
        os.environ |= {METRICS_FOLDER: folder, _SETTINGS: json.dumps([loading, token, max_body])}
        uvicorn.run(
            f"{__name__}:worker_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            timeout_worker_healthcheck=60,
            **options,
        )


def worker_app() -> FastAPI:
    loading, token, max_body = json.loads(os.environ[_SETTINGS])
    return _tuned(create_app(load(**loading), token=token, max_body=max_body))


def _tuned(app: FastAPI) -> FastAPI:
    """For the slowest answers: a long document's thread yields sooner, and collections skip all that is loaded."""
    sys.setswitchinterval(0.0005)
    gc.freeze()
    return app
