"""Starting uvicorn, with one worker or several."""

import ctypes
import gc
import multiprocessing
import os
import platform
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from http.client import HTTPConnection, HTTPException
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from tagwright.errors import TagwrightError
from tagwright.server.app import METRICS_FOLDER, create_app
from tagwright.server.endpoint import warm_up
from tagwright.server.hosts import checked_names, is_loopback
from tagwright.server.settings import ServerSettings
from tagwright.tasks.model import Model

_OPTIONS: dict[str, Any] = {
    "access_log": False,  # It would hold URLs, into which users' text may stray.
    "log_level": "warning",
    "timeout_graceful_shutdown": 60,
    "timeout_worker_healthcheck": 60,
}
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # From malloc.h.
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def run(load_model: Callable[[], Model], host: str, port: int, workers: int, settings: ServerSettings) -> None:
    """Each worker calls `load_model`, which must therefore survive pickling."""
    if settings.token is not None and not settings.token.strip():
        raise TagwrightError("the token is empty, which would let anyone in; give one, or leave it unset")
    allowed = checked_names(settings.allowed_hosts or ())
    model = load_model()
    listener = _listening(host, port)
    is_guarded = bool(allowed) or is_loopback(listener.getsockname()[0])
    settings = replace(settings, allowed_hosts=[host.lower(), *allowed] if is_guarded else None)
    _compile_apart(model)
    threading.Thread(target=_announce, args=(host, *listener.getsockname()[:2]), daemon=True).start()
    if workers == 1:
        uvicorn.Server(uvicorn.Config(_tuned_app(model, settings), **_OPTIONS)).run([listener])
        return
    del model
    with TemporaryDirectory() as folder:
        os.environ[METRICS_FOLDER] = folder
        config = uvicorn.Config(partial(_worker_app, load_model, settings), factory=True, workers=workers, **_OPTIONS)
        supervisor = Multiprocess(config, [listener])
        supervisor.run()
    if any(process.exitcode == STARTUP_FAILURE for process in supervisor.processes):
        raise TagwrightError("a worker could not start; try without --workers")


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        message = f"cannot listen on {host} port {port} ({error.strerror}); choose another --host or --port"
        raise TagwrightError(message) from None


def _compile_apart(model: Model) -> None:
    """Fill Numba's cache from another process, once for all workers. A process that has compiled keeps 150 MB more."""
    process = multiprocessing.get_context("spawn").Process(target=_compile, args=(model,), daemon=True)
    process.start()
    process.join()


def _compile(model: Model) -> None:
    with suppress(KeyboardInterrupt):  # The parent hears of it too.
        warm_up(model)


def _announce(host: str, address: str, port: int) -> None:
    """Ask our own socket. The request waits there until a worker is ready, and fails if none ever is."""
    with suppress(OSError, HTTPException), closing(HTTPConnection(_LOOPBACK_OF.get(address, address), port)) as own:
        own.request("GET", "/health")
        own.getresponse().read()
        name = f"[{host}]" if ":" in host else host
        print(f"Serving at http://{name}:{port}/", file=sys.stderr, flush=True)


def _worker_app(load_model: Callable[[], Model], settings: ServerSettings) -> FastAPI:
    return _tuned_app(load_model(), settings)


def _tuned_app(model: Model, settings: ServerSettings) -> FastAPI:
    """For the slowest answers: a long document's thread yields sooner, and collections skip all that is loaded."""
    app = create_app(model, settings)
    sys.setswitchinterval(0.0005)
    gc.freeze()
    _return_large_blocks()
    return app


def _return_large_blocks() -> None:
    """By default glibc keeps freed blocks of up to 32 MB for each thread, which adds hundreds of MB to the peak."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 4_000_000)  # More than the arrays of one batch, which are better reused.
        mallopt(_M_TRIM_THRESHOLD, 16_000_000)
