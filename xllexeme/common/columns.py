"""Small operations on Arrow columns and sorted runs of rows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_Item = TypeVar("_Item")


def batches(items: list[_Item], size: int) -> Iterator[list[_Item]]:
    """Yield the items in lists of `size`, of which the last may be shorter."""
    for begin in range(0, len(items), size):
        yield items[begin : begin + size]


def run_starts(*columns: pa.ChunkedArray | pa.Array | np.ndarray) -> np.ndarray:
    """Return the rows at which any of the columns takes a new value."""
    is_new = np.zeros(len(columns[0]), bool)
    is_new[:1] = True
    for column in columns:
        if len(column) > 1:
            is_new[1:] |= np.asarray(pc.not_equal(column[1:], column[:-1]))
    return np.flatnonzero(is_new)


def run_lengths(starts: np.ndarray, rows: int) -> np.ndarray:
    """Return the length of each run that `run_starts` found in a table of so many rows."""
    return np.diff(starts, append=rows)


def runs(column: pa.ChunkedArray) -> list[slice]:
    """Return the stretches of rows that hold one value."""
    bounds = [*run_starts(column).tolist(), len(column)]
    return [slice(start, stop) for start, stop in pairwise(bounds)]


def positions_in(
    values: pa.ChunkedArray | pa.Array, known: pa.ChunkedArray | pa.Array | Sequence
) -> np.ndarray:
    """Return where each value first stands among the known ones, or -1."""
    if not isinstance(known, pa.Array | pa.ChunkedArray):
        known = pa.array(known, values.type)
    return np.asarray(pc.index_in(values, known).fill_null(-1))


def is_among(values: pa.ChunkedArray | pa.Array, known: pa.ChunkedArray | pa.Array | Sequence) -> np.ndarray:
    """Mark the values that are among the known ones."""
    return positions_in(values, known) >= 0


def positions_in_sorted(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Return where each value stands among sorted known ones, or -1. It builds no table of the known ones."""
    if not len(known):
        return np.full(len(values), -1)
    nearest = np.minimum(np.searchsorted(known, values), len(known) - 1)
    return np.where(known[nearest] == values, nearest, -1)


def sort_by(table: pa.Table, *names: str) -> pa.Table:
    """Return the table in ascending order of these columns."""
    return table.sort_by([(name, "ascending") for name in names])


def with_column(table: pa.Table, name: str, values: pa.ChunkedArray | pa.Array | np.ndarray) -> pa.Table:
    """Return the table with new values in one of its columns, which keeps its type."""
    field = table.field(name)
    return table.set_column(table.column_names.index(name), field, pc.cast(values, field.type))


def completed(rows: pa.Table, schema: pa.Schema) -> pa.Table:
    """Return the schema's columns of the rows, with nulls for those that they lack."""
    present = rows.schema.names
    for field in schema:
        if field.name not in present:
            rows = rows.append_column(field, pa.nulls(len(rows), field.type))
    return rows.select(schema.names)


def in_batches(sizes: Sequence[int] | np.ndarray, limit: int, at_least: int) -> list[slice]:
    """Cut items into runs of even total size: none far past `limit`, and `at_least` so many if possible."""
    ends = np.cumsum(sizes, dtype=np.int64)
    if not len(ends):
        return []
    total = max(int(ends[-1]), 1)
    # Whole waves of tasks keep every core busy to the end.
    waves = ceil(total / (limit * at_least))
    beginnings = ends - np.asarray(sizes)
    batch_of_item = beginnings * (waves * at_least) // total
    starts = run_starts(batch_of_item).tolist()
    return [slice(start, stop) for start, stop in pairwise([*starts, len(ends)])]
