"""The word part's output for recently seen words, in bounded memory.

    word's key --> hash table --> slot --> keys[slot], last_used[slot], scales[slot], rows[slot]

    slots   0 ............... count ......... capacity ...................... capacity + MOST_LOOKED_UP
            [ taken           | free          | room for one more look-up     ] [ the padding word ]

Once the count is past the capacity, the next look-up first evicts the words that were used longest ago.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from tagwright.jit import kernel, prefetch
from tagwright.text.keys import MISSING, empty_table, expect, probe, table_of
from tagwright.text.words import Words

# The most words that one `look_up` may bring.
MOST_LOOKED_UP = 16_384
_BYTES = 128_000_000
_MOST_ROWS = 100_000
_NEW_WORDS_AT_ONCE = 384
_UNUSED = -1  # The last use of a slot that is not in the table.
_LOOK_AHEAD = 6  # in words
_CACHE_LINE = 32  # in 16-bit numbers
_LARGEST_STORED = 32000  # What a row's largest magnitude becomes in 16 bits.
_MAGNITUDE_BITS = 0x7FFFFFFF  # Of a float32.
_TINY_BITS = 1 << 28  # The bits of a float32 just above zero.


def capacity_for(row_size: int) -> int:
    """How many words are kept, so that a look-up of nothing but new ones still fits in `_BYTES`."""
    rows_that_fit = _BYTES // (2 * row_size)
    return min(_MOST_ROWS, max(MOST_LOOKED_UP // 2, rows_that_fit - MOST_LOOKED_UP))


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
        room = self._capacity + MOST_LOOKED_UP
        self._rows = np.empty((room + 1, *padding.shape[1:]), np.int16)  # [slots, window, width]
        self._scales = np.empty(room + 1, np.float32)
        _store(padding, self._rows, self._scales, room)
        self._keys = np.empty(room, np.uint64)
        self._normalised_keys = np.empty(room, np.uint64)
        self._folded_keys = np.empty(room, np.uint64)
        self._last_used = np.empty(room, np.int64)
        self._table = table_of(self._keys, 0)
        self._count = 0  # Of slots taken.
        self._clock = 0  # Counts the words looked up.
        self._lock = threading.Condition()
        self._readers: set[int] = set()  # The threads that hold slots.

    @contextmanager
    def look_up(self, words: Words) -> Iterator[np.ndarray]:
        """Each word's slot, which holds until the `with` statement ends."""
        keys = words.keys()
        reader = threading.get_ident()
        try:
            with self._lock:
                # Evicting moves rows, so it waits until no other thread holds slots.
                while self._count > self._capacity and self._readers - {reader}:
                    self._lock.wait()
                if self._count > self._capacity:
                    self._evict()
                self._readers.add(reader)
                first = self._count
                slots, new = _reserve(keys, self._table, self._keys, self._last_used, first, self._clock)
                self._count = first + len(new)
                self._clock += len(slots)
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
        """Compute the rows of new words, which have the slots from `first` on, and enter them in the table."""
        count = len(words.starts)
        self._normalised_keys[first : first + count] = words.keys()
        self._folded_keys[first : first + count] = words.folded_keys()
        for start in range(0, count, _NEW_WORDS_AT_ONCE):
            rows = self._word_part(words.take(slice(start, start + _NEW_WORDS_AT_ONCE)))
            _store(rows, self._rows, self._scales, first + start)
        with self._lock:
            _enter(self._table, self._keys, self._last_used, first, count, self._clock)

    def _evict(self) -> None:
        """Keep the most recently used, moving as few rows as possible.

            slots   [ kept | hole | kept | hole ][ - | straggler | - | straggler ]
                    0                            keep                            count

        Each straggler moves into a hole.
        """
        last_used = self._last_used[: self._count]
        # In one statement, so that an interruption leaves the cache empty, and not wrong.
        self._table, self._count = table_of(self._keys, 0), 0
        keep = min(self._capacity * 3 // 4, int((last_used != _UNUSED).sum()))
        is_kept = np.zeros(len(last_used), bool)
        is_kept[np.argpartition(-last_used, keep)[:keep]] = True
        holes = np.flatnonzero(~is_kept[:keep])
        stragglers = keep + np.flatnonzero(is_kept[keep:])
        _move_rows(self._rows.reshape(len(self._rows), -1), stragglers, holes)
        for column in (self._scales, self._keys, self._normalised_keys, self._folded_keys, self._last_used):
            column[holes] = column[stragglers]
        self._count, self._table = keep, table_of(self._keys, keep)  # Again in one statement.


@kernel
def _reserve(
    wanted: np.ndarray, table: np.ndarray, keys: np.ndarray, last_used: np.ndarray, first: int, clock: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's slot, and the words that took the free slots from `first` on."""
    slots = np.empty(len(wanted), np.int64)
    new = np.empty(len(wanted), np.int64)
    reserved = empty_table(len(wanted))  # The new words' own table: other threads must not find them yet.
    added = 0
    for word, key in enumerate(wanted):
        expect(table, keys, wanted, word)
        slot = table[probe(table, keys, key)]
        if slot != MISSING:
            last_used[np.uint32(slot)] = clock + word
        else:
            cell = probe(reserved, keys, key)
            if reserved[cell] == MISSING:
                free_slot = first + added
                reserved[cell] = free_slot
                keys[free_slot] = key
                last_used[free_slot] = _UNUSED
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
            table[cell] = slot
            last_used[slot] = clock


@kernel
def _store(values: np.ndarray, rows: np.ndarray, scales: np.ndarray, first_slot: int) -> None:
    """Round each word's values to 16 bits, so that `values[word]` is about `scales[slot] * rows[slot]`."""
    for word in range(len(values)):
        source, target = values[word].reshape(-1), rows[first_slot + word].reshape(-1)
        bits = source.view(np.int32)
        largest_bits = np.int32(_TINY_BITS)  # Never zero, as it will divide.
        for index in range(len(bits)):  # Magnitudes order as their bits do, and only an integer maximum vectorises.
            largest_bits = max(largest_bits, np.int32(bits[index] & _MAGNITUDE_BITS))
        largest = np.int32(largest_bits).view(np.float32)
        scales[first_slot + word] = largest / _LARGEST_STORED
        factor = np.float32(_LARGEST_STORED / largest)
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
    """Each word's sum takes one slice from the row of each word in its window. With a window of three:

               place 0   place 1   place 2
    in         [  x    |         |         ]
    New        [       |    x    |         ]       The sum for "New" is that of the three slices x.
    York       [       |         |    x    ]       Beyond the sentence's ends, the padding word's row is read.
    """
    padding = len(rows) - 1
    window, width = rows.shape[1], rows.shape[2]
    sums = np.empty((len(slots), width), np.float32)
    all_numbers = rows.reshape(-1)
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        for centre in range(start, end):
            coming_row = slots[min(centre + _LOOK_AHEAD, len(slots) - 1)] * window * width
            for index in range(coming_row, coming_row + window * width, _CACHE_LINE):
                prefetch(all_numbers, index)
            total = sums[centre]
            for place in range(window):
                word = centre + place - window // 2
                slot = slots[word] if start <= word < end else padding
                scale = scales[slot]
                its_slice = rows[slot, place]
                if place > 0:
                    for index in range(width):
                        total[index] += scale * np.float32(its_slice[index])
                else:  # Writing the first saves a pass that would clear the sum.
                    for index in range(width):
                        total[index] = scale * np.float32(its_slice[index])
    return sums
