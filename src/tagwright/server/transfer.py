"""Bodies in and answers out, in bounded memory, with clients that may stall or leave."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect
from starlette.types import Message, Send

from tagwright.server.queues import busy

SHORT_BODY = 16_000  # Bytes. Such a body is always let in, so that large ones cannot shut short requests out.
_LARGEST_BODIES_HELD = 4
_STALL_SECONDS = 30


class Bodies:
    """Reads bodies, and refuses one for which those that are still held leave no room."""

    def __init__(self, max_body: int) -> None:
        self._max_body = max_body
        self._free_bytes = _LARGEST_BODIES_HELD * max_body

    @asynccontextmanager
    async def holding(self, request: Request) -> AsyncIterator[bytearray]:
        body, counted = bytearray(), 0
        self._check(int(request.headers.get("content-length", 0)), counted)
        try:
            has_more = True
            while has_more:
                message = await _next_part(request)
                body += message.pop("body", b"")
                has_more = message.get("more_body", False)
                self._check(len(body), counted)
                if len(body) > SHORT_BODY:  # Bytes count as they arrive, so a stalled upload holds only what it sent.
                    self._free_bytes -= len(body) - counted
                    counted = len(body)
            yield body
        finally:
            self._free_bytes += counted

    def _check(self, size: int, counted: int) -> None:
        if size > self._max_body:
            raise HTTPException(
                413, f"the body is over {self._max_body:,} bytes; send less at once, or raise --max-body"
            )
        if size > SHORT_BODY and size - counted > self._free_bytes:
            raise busy()


async def _next_part(request: Request) -> Message:
    try:
        async with asyncio.timeout(_STALL_SECONDS):
            message = await request.receive()
    except TimeoutError:
        raise HTTPException(408, f"no more of the body came for {_STALL_SECONDS} seconds; send it again") from None
    if message["type"] == "http.disconnect":
        raise ClientDisconnect
    return message


class Reply:
    """Status 200 and JSON. Nothing is sent before the first chunk, so until then a refusal can take its place."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._has_started = False

    async def send(self, chunk: bytes, is_last: bool) -> None:
        """Waits while the client is behind with reading. One that stops reading counts as gone."""
        try:
            async with asyncio.timeout(_STALL_SECONDS):
                if not self._has_started:
                    await self._start(len(chunk) if is_last else None)
                await self._send({"type": "http.response.body", "body": chunk, "more_body": not is_last})
        except TimeoutError:
            raise ClientDisconnect from None

    def _start(self, length: int | None) -> Awaitable[None]:
        self._has_started = True
        headers = [(b"content-type", b"application/json")]
        if length is not None:
            headers.append((b"content-length", b"%d" % length))
        return self._send({"type": "http.response.start", "status": 200, "headers": headers})


async def while_connected(request: Request, work: Coroutine[Any, Any, None]) -> None:
    """Cancel the work if the client leaves. The body must have been read, so that nothing else can arrive."""
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        working.result()
    finally:
        working.cancel()
        leaving.cancel()
        del working  # Its error's traceback points back here, and that cycle would keep the request's texts in memory.
