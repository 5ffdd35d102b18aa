"""Keeping other sites' pages away from a local server. A browser names them in `Origin`, or by DNS tricks in `Host`."""

import ipaddress
import re
from collections.abc import Iterable
from functools import lru_cache

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from tagwright.errors import TagwrightError

_ADDRESS = re.compile(r"(?:[a-z][a-z0-9+.-]*://)?(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?/?", re.ASCII)


def name_in(address: str) -> str | None:
    """The host of `example.org:8000` or `https://[::1]`, in lower case."""
    match = _ADDRESS.fullmatch(address.lower())
    return (match["ipv6"] or match["name"].removesuffix(".")) if match else None


def checked_names(addresses: Iterable[str]) -> list[str]:
    names = []
    for address in addresses:
        if (name := name_in(address)) is None:
            raise TagwrightError(f"--allow-host takes one whole name, such as tags.example.org, not {address!r}")
        names.append(name)
    return names


@lru_cache(16)
def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


class HostGuard:
    """Middleware. Starlette's own knows nothing of `Origin`."""

    def __init__(self, app: ASGIApp, allowed: Iterable[str]) -> None:
        self._app, self._allowed = app, set(allowed)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = scope["headers"] if scope["type"] == "http" else []
        for header, value in headers:
            if header in (b"host", b"origin") and not self._allows(value.decode("latin-1")):
                detail = f"this {header.decode().title()} is not allowed; start the server with --allow-host NAME"
                await JSONResponse({"detail": detail}, 403)(scope, receive, send)
                return
        await self._app(scope, receive, send)

    def _allows(self, address: str) -> bool:
        name = name_in(address)
        return name is not None and (name in self._allowed or is_loopback(name))
