"""Feeding a stream through a function in batches, in order, on one thread or several."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Batches of text that fill about one look-up in the word cache.
BATCH_CHARACTERS = 70_000
TRANSFORMER_BATCH_CHARACTERS = 2000  # About half a second of work, so that even a short input keeps all threads busy.
_MOST_ITEMS = 4096


def batched(
    items: Iterable[Item], size_of: Callable[[Item], int], target: int, most: int = _MOST_ITEMS
) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= target or len(batch) == most:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def map_in_order(function: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """Like `map`, reading only a few items ahead. The threads end with the iteration, so none meets a fork."""
    if threads == 1:
        yield from map(function, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
