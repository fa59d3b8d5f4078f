"""Pairing the stored documents with those just read, by the keys in their ledgers."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import positions_in, run_lengths, run_starts
from xllexeme.common.hashing import mix


class Pairs(NamedTuple):
    """Pairs are row numbers in the two ledgers, side by side."""

    stored: np.ndarray
    read: np.ndarray

    @property
    def size(self) -> int:
        """The size is the number of pairs."""
        return len(self.stored)

    def only(self, wanted: np.ndarray) -> "Pairs":
        """Return the pairs that a mask marks."""
        return Pairs(self.stored[wanted], self.read[wanted])


class Pairing:
    """A pairing gives each stored document at most one partner, as one key after another is tried."""

    def __init__(self, stored: pa.Table, read: pa.Table) -> None:
        self._stored = stored
        self._read = read
        self.stored_is_free = np.ones(len(stored), bool)
        self.read_is_free = np.ones(len(read), bool)

    def pair(self, key: str, among: np.ndarray | bool = True) -> Pairs:
        """Pair the free rows that agree in this key. Of the stored ones, only those `among` take part."""
        stored_rows, stored_keys = _numbered(self._stored[key], self.stored_is_free & among)
        read_rows, read_keys = _numbered(self._read[key], self.read_is_free)
        partners = positions_in(pa.array(stored_keys), pa.array(read_keys))
        has_partner = partners >= 0
        pairs = Pairs(stored_rows[has_partner], read_rows[partners[has_partner]])
        self.stored_is_free[pairs.stored] = False
        self.read_is_free[pairs.read] = False
        return pairs


def _numbered(column: pa.ChunkedArray, is_free: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the free rows, and keys that tell the first row of a value from its second."""
    rows = np.flatnonzero(is_free & column.is_valid().to_numpy())
    values = column.take(rows).to_numpy()
    order = np.argsort(values, kind="stable")
    starts = run_starts(values[order])
    occurrence = np.arange(len(rows)) - np.repeat(starts, run_lengths(starts, len(rows)))
    return rows[order], mix(values[order], occurrence)
