"""64-bit keys that stand for strings, and a hash table over them. Saved models hold these keys: never change them."""

import numpy as np

from tagwright.jit import inlined, kernel, prefetch

SEED = np.uint64(0x243F6A8885A308D3)
MISSING = -1
_LOOK_AHEAD = 8


@inlined
def extend(key: np.uint64, value: int | np.integer) -> np.uint64:
    """The key of a string that is one character longer."""
    mixed = (key ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed ^ (mixed >> np.uint64(29))


@inlined
def key_of(chars: np.ndarray, start: int, end: int) -> np.uint64:
    key = SEED
    for index in range(start, end):
        key = extend(key, chars[np.uint64(index)])
    return key


@inlined
def _home(table: np.ndarray, key: np.uint64) -> np.uint64:
    """The cell at which the search for a key starts. A table's size is a power of two."""
    return (key >> np.uint64(32)) & np.uint64(len(table) - 1)


@inlined
def probe(table: np.ndarray, keys: np.ndarray, key: np.uint64) -> np.uint64:
    """The cell of `table` that holds the key's position in `keys`, or else the empty cell where it belongs.

                      home of C
                      v
        table   [ - | 1 | 2 | - | 0 | - ... ]      keys[1] is not C, so go on; keys[2] is C, so stop there.
        keys    [ A | B | C ]                      An empty cell (-) would have meant that C is not in the table.

    So `table[probe(...)]` is the position, or `MISSING`.
    """
    cell = _home(table, key)
    mask = np.uint64(len(table) - 1)
    while table[cell] != MISSING and keys[np.uint32(table[cell])] != key:
        cell = (cell + np.uint64(1)) & mask
    return cell


@inlined
def expect(table: np.ndarray, keys: np.ndarray, wanted: np.ndarray, index: int) -> None:
    """Start fetching what the probes some way after `wanted[index]` will read: first their cell, and later its key."""
    if index + 2 * _LOOK_AHEAD < len(wanted):
        prefetch(table, _home(table, wanted[np.uint64(index + 2 * _LOOK_AHEAD)]))
        prefetch(keys, np.int64(table[_home(table, wanted[np.uint64(index + _LOOK_AHEAD)])]))


@kernel
def empty_table(capacity: int) -> np.ndarray:
    """At most half full with `capacity` keys, so that probes are short."""
    size = 4
    while size < 2 * capacity:
        size *= 2
    return np.full(size, MISSING, np.int32)


@kernel
def table_of(keys: np.ndarray, count: int) -> np.ndarray:
    """A table with room for all of `keys` that holds the first `count`. Of equal keys, the first wins."""
    table = empty_table(len(keys))
    for position in range(count):
        cell = probe(table, keys, keys[position])
        if table[cell] == MISSING:
            table[cell] = position
    return table


@kernel
def _find(table: np.ndarray, keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    positions = np.empty(len(wanted), np.int64)
    for index in range(len(wanted)):
        expect(table, keys, wanted, index)
        positions[index] = table[probe(table, keys, wanted[index])]
    return positions


class KeyIndex:
    """Finds where keys stand in an array."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys = keys
        self.table = table_of(keys, len(keys))

    def find(self, wanted: np.ndarray) -> np.ndarray:
        """Positions, or `MISSING`, in the shape of `wanted`."""
        return _find(self.table, self.keys, wanted.ravel()).reshape(wanted.shape)

    def find_either(self, wanted: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
        """The position of each wanted key or, if it is missing, that of its stand-in."""
        positions = self.find(wanted)
        return np.where(positions != MISSING, positions, self.find(otherwise))
