"""Gathering a task's coded vectors, so that they make few files."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

# This is what an interruption can lose.
_SECONDS_BETWEEN_SAVES = 90.0
_MOST_UNSAVED_BYTES = 64 << 20


class Keyed(NamedTuple):
    """These are the keys of some usages, and a row of numbers or of coded bytes for each."""

    keys: pa.Table
    rows: np.ndarray


def gathered(chunks: Iterable[Keyed]) -> Iterator[Keyed]:
    """Yield the chunks joined, whenever they fill a buffer or have waited long enough, and at the end."""
    unsaved = _Unsaved()
    for chunk in chunks:
        if not unsaved.has_room_for(chunk):
            yield unsaved.take()
        unsaved.add(chunk)
        if time.monotonic() - unsaved.since > _SECONDS_BETWEEN_SAVES:
            yield unsaved.take()
    if unsaved.count:
        yield unsaved.take()


class _Unsaved:
    """The rows go straight into one buffer, since joining them later would take twice the memory."""

    def __init__(self) -> None:
        self._empty()

    def has_room_for(self, chunk: Keyed) -> bool:
        return not self.count or self.count + len(chunk.rows) <= len(self._rows)

    def add(self, chunk: Keyed) -> None:
        count, width = chunk.rows.shape
        if not self.count:
            self._rows = np.empty((max(_MOST_UNSAVED_BYTES // width, count), width), np.int8)
        self._rows[self.count : self.count + count] = chunk.rows
        self._keys.append(chunk.keys)
        self.count += count

    def take(self) -> Keyed:
        taken = Keyed(pa.concat_tables(self._keys), self._rows[: self.count])
        self._empty()
        return taken

    def _empty(self) -> None:
        self._keys: list[pa.Table] = []
        self._rows = np.empty((0, 0), np.int8)
        self.count: int = 0
        self.since = time.monotonic()
