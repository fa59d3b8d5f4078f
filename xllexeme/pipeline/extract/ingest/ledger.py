"""Documents as rows of keys, by which the stored ones are paired with those just read."""

import posixpath
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.archive.documents import BY_FILE, BY_POSITION, BY_RECORD
from xllexeme.common.columns import positions_in, run_lengths, run_starts
from xllexeme.common.hashing import hash_text, mix
from xllexeme.store.parts import is_present

_KEY = pa.int64()
# A null key pairs with nothing.
LEDGER = pa.schema(
    {
        "part": pa.string(),
        "row": pa.int32(),
        "file": pa.string(),
        "first_year": pa.int32(),
        "last_year": pa.int32(),
        "retained": pa.bool_(),
        "fills_file": pa.bool_(),
        "content": _KEY,
        # The same text, date and metadata: in the same file, in any file, and under any file's name.
        "same_here": _KEY,
        "same": _KEY,
        "renamed": _KEY,
        # The same document in another state: by its name and date in a file, or by its record there.
        "name": _KEY,
        "origin": _KEY,
        # Probably so: by its id alone, or by its place and date. These only tell an edit from a removal.
        "id": _KEY,
        "place": _KEY,
        "id_here": _KEY,
    }
)
_READ = ["id", "file", "date", "first_year", "last_year", "named_by", "record", "content", "retained"]


def ledger_of(part: str, documents: pa.Table, wanted: np.ndarray | bool = True) -> pa.Table:
    """Return the ledger of the wanted rows of a part's documents."""
    numbers = np.flatnonzero(is_present(documents) & wanted)
    rows = documents.select(_READ).take(numbers).to_pylist()
    entries = [
        row | _keys(row) | {"part": part, "row": number}
        for number, row in zip(numbers.tolist(), rows, strict=True)
    ]
    return pa.Table.from_pylist(entries, LEDGER)


def _keys(row: dict[str, Any]) -> dict[str, Any]:
    file, id, named_by = row["file"], row["id"], row["named_by"]
    renamed = hash_text(row["content"], row["date"])
    same = hash_text(renamed, posixpath.basename(id)) if named_by == BY_FILE else renamed
    place = hash_text(file, id, row["date"])
    return {
        "fills_file": named_by == BY_FILE,
        "same_here": hash_text(file, same),
        "same": same,
        "renamed": renamed,
        "name": None if named_by == BY_POSITION else place,
        "origin": None if row["record"] is None else hash_text(file, row["record"]),
        "id": hash_text(id) if named_by == BY_RECORD else None,
        "place": place,
        "id_here": None if named_by == BY_POSITION else id_here(file, id),
    }


def id_here(file: str, id: str) -> int:
    """Return the key of an id within one file."""
    return hash_text(file, id)


class Pairing:
    """Pairs each stored document with at most one that was just read, trying one key after another."""

    def __init__(self, stored: pa.Table, read: pa.Table) -> None:
        self._stored = stored
        self._read = read
        self.stored_is_free = np.ones(len(stored), bool)
        self.read_is_free = np.ones(len(read), bool)

    def pair(self, key: str, among: np.ndarray | bool = True) -> tuple[np.ndarray, np.ndarray]:
        """Pair the free rows that share this key, and return their numbers on both sides."""
        stored, stored_keys = _numbered(self._stored[key], self.stored_is_free & among)
        read, read_keys = _numbered(self._read[key], self.read_is_free)
        partners = positions_in(pa.array(stored_keys), pa.array(read_keys))
        stored = stored[partners >= 0]
        read = read[partners[partners >= 0]]
        self.stored_is_free[stored] = False
        self.read_is_free[read] = False
        return stored, read


def _numbered(column: pa.ChunkedArray, free: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The free rows, and keys that tell the first row of a value from its second."""
    rows = np.flatnonzero(free & column.is_valid().to_numpy())
    values = column.take(rows).to_numpy()
    order = np.argsort(values, kind="stable")
    starts = run_starts(values[order])
    occurrence = np.arange(len(rows)) - np.repeat(starts, run_lengths(starts, len(rows)))
    return rows[order], mix(values[order], occurrence)
