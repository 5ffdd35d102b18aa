"""Two queues for requests, so that a long document does not hold up short ones."""

import asyncio
import copy
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from fastapi import HTTPException

from tagwright.tasks.model import Model
from tagwright.tasks.query import Query, length_of
from tagwright.tasks.registry import serving_of
from tagwright.tasks.serving import Fragments, Serving

_SHORT_CHARACTERS = 2000
_CHARACTERS_FOR_A_TEXT = 20  # What an empty text costs.
_SHORT_SCORES = 2000  # Short answers are made whole, and a thousand of them may be in memory together.
# Each holds its texts and a batch of results. With more than one, a large answer does not hold up all the others.
_LONG_AT_ONCE = 2
_LARGE_BODY = 1_000_000  # Bytes. Only one of those that are under way may be larger.
_CHUNK_BYTES = 256_000
_CHUNK_SECONDS = 0.1


def busy() -> HTTPException:
    return HTTPException(503, "the server is busy; try again shortly", {"Retry-After": "1"})


class _Waiting(NamedTuple):
    inputs: list[Any]
    answer_of: Callable[[list[Any]], Fragments]
    answer: asyncio.Future[bytes]


class ShortQueue:
    """All that arrived together are predicted together, on the event loop: a thread would cost more than the work."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._waiting: list[_Waiting] = []

    def takes(self, query: Query) -> bool:
        inputs = query.model_inputs
        characters = sum(_CHARACTERS_FOR_A_TEXT + length_of(given) for given in inputs)
        scores = len(inputs) * self._model.scores_per_input
        return characters <= _SHORT_CHARACTERS and scores <= _SHORT_SCORES and not query.parameters.explain

    def answer(self, inputs: list[Any], answer_of: Callable[[list[Any]], Fragments]) -> Awaitable[bytes]:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._run_waiting)
        answer = loop.create_future()
        self._waiting.append(_Waiting(inputs, answer_of, answer))
        return answer

    def _run_waiting(self) -> None:
        waiting = [request for request in self._waiting if not request.answer.cancelled()]
        self._waiting = []
        try:
            results = self._model.predict_many(given for request in waiting for given in request.inputs)
            for inputs, answer_of, answer in waiting:
                answer.set_result(b"".join(answer_of(list(islice(results, len(inputs))))))
        except Exception as error:  # Nobody else would hear of it, and they would wait for ever.
            for request in waiting:
                if not request.answer.done():
                    request.answer.set_exception(error)


class LongQueue:
    """A thread on which two requests take turns, a chunk of the answer at a time. The others wait."""

    def __init__(self, model: Model, max_queue: int) -> None:
        self._short_model = model
        self._thread = ThreadPoolExecutor(1)
        self._turns = asyncio.Semaphore(_LONG_AT_ONCE)
        self._large_turn = asyncio.Lock()
        self._free_places = max_queue

    @cached_property
    def serving(self) -> Serving:
        """Its model has a word cache of its own, so it neither makes short requests wait nor evicts their words."""
        return serving_of(copy.copy(self._short_model))

    async def answer(
        self, body_size: int, fragments: Fragments, send: Callable[[bytes, bool], Awaitable[None]]
    ) -> None:
        """`send(chunk, is_last)` for each chunk. The next is not computed before that returns, nor once cancelled."""
        if not self._free_places:
            raise busy()
        self._free_places -= 1
        try:
            large_turn = self._large_turn if body_size > _LARGE_BODY else nullcontext()
            async with large_turn, self._turns:
                is_last = False
                while not is_last:
                    chunk, is_last = await asyncio.wrap_future(self._thread.submit(_next_chunk, fragments))
                    await send(chunk, is_last)
        finally:
            self._free_places += 1

    def close(self) -> None:
        self._thread.shutdown()


def _next_chunk(fragments: Fragments) -> tuple[bytes, bool]:
    chunk, deadline = bytearray(), time.monotonic() + _CHUNK_SECONDS
    for fragment in fragments:
        chunk += fragment
        if len(chunk) >= _CHUNK_BYTES or time.monotonic() >= deadline:
            return bytes(chunk), False
    return bytes(chunk), True
