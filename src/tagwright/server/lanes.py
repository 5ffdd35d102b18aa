"""Two lanes for requests, so that a long document does not hold up short ones."""

import asyncio
import copy
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

from tagwright.runtime.model import Model

_SHORT_CHARACTERS = 2000
_ITEMS_AT_ONCE = 200
_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode

Shape = Callable[[list[Any]], list[Any]]  # From a request's results to its answer.


class Lanes:
    def __init__(self, model: Model[Any]) -> None:
        self._model = model
        self._waiting: list[tuple[Sequence[Any], asyncio.Future[list[Any]]]] = []
        self._thread = ThreadPoolExecutor(1)

    async def answer(self, inputs: Sequence[Any], shape: Shape, explains: bool) -> str:
        """As JSON."""
        size = sum(20 + (len(given) if isinstance(given, str) else sum(map(len, given))) for given in inputs)
        loop = asyncio.get_running_loop()
        if explains or size > _SHORT_CHARACTERS:
            return await loop.run_in_executor(self._thread, self._answer_long, inputs, shape, explains)
        if not self._waiting:
            loop.call_soon(self._run_waiting)
        self._waiting.append((inputs, results := loop.create_future()))
        return _encode(shape(await results))

    def close(self) -> None:
        self._thread.shutdown()

    def _run_waiting(self) -> None:
        """All that arrived together are one batch, on the event loop itself: a thread would cost more than the work."""
        waiting, self._waiting = self._waiting, []
        try:
            results = iter(self._model.predict_batch([given for inputs, _ in waiting for given in inputs]))
            for inputs, future in waiting:
                own = [next(results) for _ in inputs]
                if not future.done():
                    future.set_result(own)
        except Exception as error:  # Nobody else would hear of it, and they would wait for ever.
            for _, future in waiting:
                if not future.done():
                    future.set_exception(error)

    @cached_property
    def _long_model(self) -> Any:
        """It has a word cache of its own, so it neither makes short requests wait nor evicts their words."""
        return copy.copy(self._model)

    def _answer_long(self, inputs: Sequence[Any], shape: Shape, explains: bool) -> str:
        model = self._long_model
        return _in_pieces(shape(list(map(model.explain, inputs) if explains else model.predict_many(inputs))))


def _in_pieces(value: list[Any]) -> str:
    """The encoder holds the interpreter's lock, so it is never given much at once."""
    if value and isinstance(value[0], list):
        return f"[{','.join(map(_in_pieces, value))}]"
    return (
        f"[{','.join(_encode(value[at : at + _ITEMS_AT_ONCE])[1:-1] for at in range(0, len(value), _ITEMS_AT_ONCE))}]"
    )
