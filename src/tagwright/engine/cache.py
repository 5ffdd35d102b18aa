"""The word part's output for recently seen words, in bounded memory."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from tagwright.jit import kernel, prefetch
from tagwright.text.keys import MISSING, empty_table, expect, probe, table_of
from tagwright.text.words import Words

# The most words that one `look_up` may bring.
MOST_WORDS = 16_384
_BYTES = 128_000_000
_MOST_ROWS = 100_000
_NEW_WORDS_AT_ONCE = 384
_UNUSED = -1  # The last use of a slot that is not in the table.
_LOOK_AHEAD = 6
_CACHE_LINE = 32  # in 16-bit numbers


def capacity_for(row_size: int) -> int:
    """How many words are kept, so that a look-up of nothing but new ones still fits in `_BYTES`."""
    return min(_MOST_ROWS, max(MOST_WORDS // 2, _BYTES // (2 * row_size) - MOST_WORDS))


class WordCache:
    """Shared by threads. Rows are computed outside the lock, and enter the table only when they are complete.

    A row holds one slice for each place in the window. Rows are 16-bit integers with a scale each, which halves
    the memory traffic that limits speed. Every word takes this path, so a result never depends on what was cached.
    """

    def __init__(self, word_part: Callable[[Words], np.ndarray]) -> None:
        self._word_part = word_part
        padding = word_part(Words.of([""]))  # The empty word stands beyond a sentence's ends.
        self._capacity = capacity_for(padding.size)
        # Room for a look-up of nothing but new words. It takes no memory until it is written.
        room = self._capacity + MOST_WORDS
        self._rows = np.empty((room + 1, *padding.shape[1:]), np.int16)
        self._scales = np.empty(room + 1, np.float32)
        _store(padding, self._rows, self._scales, room)
        self._keys = np.empty(room, np.uint64)
        self._normalised_keys, self._folded_keys = np.empty(room, np.uint64), np.empty(room, np.uint64)
        self._last_used = np.empty(room, np.int64)
        self._table = table_of(self._keys, 0)
        self._count = self._clock = 0
        self._lock = threading.Condition()
        self._readers: set[int] = set()

    @contextmanager
    def look_up(self, words: Words) -> Iterator[np.ndarray]:
        """Each word's slot, which holds until the block ends."""
        keys, reader = words.keys(), threading.get_ident()
        try:
            with self._lock:
                while self._count > self._capacity and self._readers - {reader}:  # Evicting moves their rows.
                    self._lock.wait()
                if self._count > self._capacity:
                    self._evict()
                self._readers.add(reader)
                first = self._count
                slots, new = _reserve(keys, self._table, self._keys, self._last_used, first, self._clock)
                self._count, self._clock = first + len(new), self._clock + len(slots)
            if len(new):
                self._fill(words.take(new).normalised(), first)
            yield slots
        finally:
            with self._lock:
                self._readers.discard(reader)
                self._lock.notify_all()

    def folded_keys(self, slots: np.ndarray) -> np.ndarray:
        keys: np.ndarray = self._folded_keys[slots]
        return keys

    def normalised_keys(self, slots: np.ndarray) -> np.ndarray:
        keys: np.ndarray = self._normalised_keys[slots]
        return keys

    def window_sums(self, slots: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        """[words, width]: for each word, the sum of what its window's words offer to that place."""
        return _window_sums(slots, sentences, self._rows, self._scales)

    def _fill(self, words: Words, first: int) -> None:
        count = len(words.starts)
        self._normalised_keys[first : first + count] = words.keys()
        self._folded_keys[first : first + count] = words.folded_keys()
        for start in range(0, count, _NEW_WORDS_AT_ONCE):
            rows = self._word_part(words.take(slice(start, start + _NEW_WORDS_AT_ONCE)))
            _store(rows, self._rows, self._scales, first + start)
        with self._lock:
            _enter(self._table, self._keys, self._last_used, first, count, self._clock)

    def _evict(self) -> None:
        """Keep the most recently used, moving as few rows as possible."""
        last_used = self._last_used[: self._count]
        self._table, self._count = table_of(self._keys, 0), 0  # An interruption then leaves it empty, and not wrong.
        keep = min(self._capacity * 3 // 4, int((last_used != _UNUSED).sum()))
        is_kept = np.zeros(len(last_used), bool)
        is_kept[np.argpartition(-last_used, keep)[:keep]] = True
        holes, stragglers = np.flatnonzero(~is_kept[:keep]), keep + np.flatnonzero(is_kept[keep:])
        _move_rows(self._rows.reshape(len(self._rows), -1), stragglers, holes)
        for column in (self._scales, self._keys, self._normalised_keys, self._folded_keys, self._last_used):
            column[holes] = column[stragglers]
        self._count, self._table = keep, table_of(self._keys, keep)


@kernel
def _reserve(
    wanted: np.ndarray, table: np.ndarray, keys: np.ndarray, last_used: np.ndarray, first: int, clock: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's slot, and the words that took the free slots from `first` on."""
    slots, new = np.empty(len(wanted), np.int64), np.empty(len(wanted), np.int64)
    reserved, added = empty_table(len(wanted)), 0
    for word, key in enumerate(wanted):
        expect(table, keys, wanted, word)
        slot = table[probe(table, keys, key)]
        if slot != MISSING:
            last_used[np.uint32(slot)] = clock + word
        else:
            cell = probe(reserved, keys, key)
            if reserved[cell] == MISSING:
                reserved[cell], keys[first + added], last_used[first + added] = first + added, key, _UNUSED
                new[added] = word
                added += 1
            slot = reserved[cell]
        slots[word] = slot
    return slots, new[:added]


@kernel
def _enter(table: np.ndarray, keys: np.ndarray, last_used: np.ndarray, first: int, count: int, clock: int) -> None:
    for slot in range(first, first + count):
        cell = probe(table, keys, keys[slot])
        if table[cell] == MISSING:  # Another thread may have been quicker.
            table[cell], last_used[slot] = slot, clock


@kernel
def _store(values: np.ndarray, rows: np.ndarray, scales: np.ndarray, first_slot: int) -> None:
    for word in range(len(values)):
        source, target = values[word].reshape(-1), rows[first_slot + word].reshape(-1)
        bits, largest_bits = source.view(np.int32), np.int32(1 << 28)  # Never zero.
        for index in range(len(bits)):  # Magnitudes order as their bits do, and only an integer maximum vectorises.
            largest_bits = max(largest_bits, np.int32(bits[index] & 0x7FFFFFFF))
        largest = np.int32(largest_bits).view(np.float32)
        scales[first_slot + word] = largest / 32000
        factor = np.float32(32000 / largest)
        for index in range(len(source)):
            target[index] = np.int32(np.rint(source[index] * factor))


@kernel
def _move_rows(rows: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> None:
    for move in range(len(sources)):
        source, target = rows[sources[move]], rows[targets[move]]
        for index in range(len(source)):
            target[index] = source[index]


@kernel
def _window_sums(slots: np.ndarray, sentences: np.ndarray, rows: np.ndarray, scales: np.ndarray) -> np.ndarray:
    padding, window, width = len(rows) - 1, rows.shape[1], rows.shape[2]
    sums, flat = np.empty((len(slots), width), np.float32), rows.reshape(-1)
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        for centre in range(start, end):
            coming = slots[min(centre + _LOOK_AHEAD, len(slots) - 1)] * window * width
            for index in range(coming, coming + window * width, _CACHE_LINE):
                prefetch(flat, index)
            total = sums[centre]
            for place in range(window):
                word = centre + place - window // 2
                slot = slots[word] if start <= word < end else padding
                scale, row = scales[slot], rows[slot, place]
                if place:
                    for index in range(width):
                        total[index] += scale * np.float32(row[index])
                else:
                    for index in range(width):
                        total[index] = scale * np.float32(row[index])
    return sums
