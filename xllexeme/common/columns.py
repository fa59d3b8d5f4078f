"""Small operations on Arrow columns and sorted runs of rows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_Item = TypeVar("_Item")


def batches(items: list[_Item], size: int) -> Iterator[list[_Item]]:
    return (items[begin : begin + size] for begin in range(0, len(items), size))


def run_starts(*columns: pa.ChunkedArray | pa.Array | np.ndarray) -> np.ndarray:
    """The rows at which any of the columns takes a new value."""
    new = np.zeros(len(columns[0]), bool)
    new[:1] = True
    for column in columns:
        if len(column) > 1:
            new[1:] |= np.asarray(pc.not_equal(column[1:], column[:-1]))
    return np.flatnonzero(new)


def run_lengths(starts: np.ndarray, rows: int) -> np.ndarray:
    return np.diff(starts, append=rows)


def runs(column: pa.ChunkedArray) -> list[slice]:
    """The stretches of rows that hold one value."""
    return [slice(*bounds) for bounds in pairwise([*run_starts(column).tolist(), len(column)])]


def positions_in(
    values: pa.ChunkedArray | pa.Array, known: pa.ChunkedArray | pa.Array | Sequence
) -> np.ndarray:
    """Where each value first stands among the known ones, or -1."""
    if not isinstance(known, pa.Array | pa.ChunkedArray):
        known = pa.array(known, values.type)
    return np.asarray(pc.index_in(values, known).fill_null(-1))


def sort_by(table: pa.Table, *names: str) -> pa.Table:
    return table.sort_by([(name, "ascending") for name in names])


def with_column(table: pa.Table, name: str, values: pa.ChunkedArray | pa.Array | np.ndarray) -> pa.Table:
    """The table with new values in one of its columns."""
    field = table.field(name)
    return table.set_column(table.column_names.index(name), field, pc.cast(values, field.type))
