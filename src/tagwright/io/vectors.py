"""Word vector files: GloVe text, word2vec text and binary, fastText .vec."""

import io
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from typing import BinaryIO

import numpy as np

from tagwright.errors import TagwrightError
from tagwright.io.files import Source, open_bytes

_HEADER = re.compile(rb"(\d+)[ \t]+(\d+)\s*")
_NUMBER = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|nan|-?inf")
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_WIDEST = 10_000
_FORMATS = "expected GloVe text, word2vec text or binary, or a fastText .vec file"


@dataclass
class Vectors:
    words: list[str]
    values: np.ndarray
    skipped: int = 0  # Keys that are not UTF-8, as happens where word2vec cuts a long one.


def read_vectors(path: Source, most: int, also: Container[str] = ()) -> Vectors:
    """The first `most` entries, and any later ones in `also`. Of repeated keys, the first wins."""
    with open_bytes(path) as file:
        first = file.readline(1 << 20).removeprefix(b"\xef\xbb\xbf")
        number = 1
        while first.isspace():
            first, number = file.readline(1 << 20), number + 1
        header = _HEADER.fullmatch(first)
        width = int(header[2]) if header else _trailing_numbers(first)
        if not 0 < width <= _WIDEST or b"\r" in first.rstrip():
            raise TagwrightError(f"holds no word vectors; {_FORMATS}", path, number)
        start = file.read(4096) + file.readline(1 << 20)
        is_binary = bool(header) and _are_raw_floats(start, width)
        if is_binary:
            entries = _binary_entries(start, file, width)
        else:
            lines = chain([b"" if header else first], io.BytesIO(start), file)
            entries = _text_entries(enumerate(lines, number), width, path)
        rows: dict[str, int] = {}
        blocks = []
        total = skipped = 0
        while block := list(islice(entries, 8192)):
            kept = []
            for key, numbers, line in block:
                try:
                    word = key.decode()
                except UnicodeDecodeError:
                    skipped += 1
                    continue
                if word not in rows and (len(rows) < most or word in also):
                    rows[word] = line
                    kept.append((numbers, line))
            total += len(block)
            if kept:
                blocks.append(_parse(kept, is_binary, path).reshape(-1, width))
    if header and total < int(header[1]):
        raise TagwrightError(f"ends after {total:,} of its {int(header[1]):,} vectors; fetch it again", path)
    if not blocks:
        raise TagwrightError(f"holds no word vectors; {_FORMATS}", path)
    return Vectors(list(rows), np.concatenate(blocks), skipped)


def _trailing_numbers(line: bytes) -> int:
    """How many numbers a line ends in. Its first field is a key, whatever it looks like."""
    return len(list(takewhile(_NUMBER.fullmatch, reversed(line.split()[1:]))))


def _are_raw_floats(start: bytes, width: int) -> bool:
    first_vector = start.partition(b" ")[2][: 4 * width]
    return bool(_NOT_TEXT.search(start)) or "\ufffd" in first_vector.decode(errors="replace")[:-1]


def _text_entries(lines: Iterable[tuple[int, bytes]], width: int, path: Source) -> Iterator[tuple[bytes, bytes, int]]:
    is_width_sure = False  # It was taken from the first line, so it takes a later one to bear it out.
    for lines_before, (number, raw) in enumerate(lines):
        line = raw.rstrip()
        if not line:
            continue
        if line.count(b" ") == width and b"  " not in line and b"\t" not in line:
            key, _, numbers = line.partition(b" ")
        else:
            fields = line.rsplit(None, width)
            key = b" " if len(fields) == width and line[:1].isspace() else fields.pop(0)
            # A key may be "web 2.0", but only once the width is sure.
            if len(fields) != width or (_trailing_numbers(key) and not is_width_sure):
                found = len(fields) + _trailing_numbers(key)
                raise TagwrightError(f"{found} numbers where the first line has {width}", path, number)
            numbers = b" ".join(fields)
        is_width_sure = lines_before > 0
        yield key, numbers, number


def _binary_entries(start: bytes, file: io.BufferedIOBase, width: int) -> Iterator[tuple[bytes, bytes, int]]:
    data, at = start, 0
    number = 1
    while True:
        space = data.find(b" ", at)
        end = space + 1 + 4 * width
        if space >= 0 and end <= len(data):
            number += 1
            yield data[at:space].lstrip(b"\r\n"), data[space + 1 : end], number
            at = end
        elif more := file.read(1 << 22):
            data, at = data[at:] + more, 0
        else:
            return


def _parse(entries: list[tuple[bytes, int]], is_binary: bool, path: Source) -> np.ndarray:
    numbers = [row for row, _ in entries]
    try:
        if is_binary:
            values = np.frombuffer(b"".join(numbers), "<f4")
        else:
            values = np.loadtxt(numbers, np.float32, delimiter=" ", comments=None, encoding="ascii")
        if np.isfinite(values).all():
            return values
    except ValueError:
        pass
    if len(entries) == 1:
        raise TagwrightError("the vector holds something that is no finite number", path, entries[0][1])
    halves = entries[: len(entries) // 2], entries[len(entries) // 2 :]  # Narrow the fault down to its line.
    return np.concatenate([_parse(half, is_binary, path).ravel() for half in halves])


def write_vectors(vectors: Vectors, file: BinaryIO, *, is_binary: bool) -> None:
    """In word2vec's form. No word may hold a space."""
    file.write(b"%d %d\n" % vectors.values.shape)
    for word, row in zip(vectors.words, vectors.values, strict=True):
        numbers = row.astype("<f4").tobytes() if is_binary else " ".join(f"{x:.5g}" for x in row.tolist()).encode()
        file.write(word.encode(errors="replace") + b" " + numbers + b"\n")
