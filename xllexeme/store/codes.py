"""Vectors as bytes: in half precision, or as a signed byte for each number and one scale.

They are stored as binary because Spark cannot read Parquet's FLOAT16.
"""

import numpy as np
import pyarrow as pa

from xllexeme.common.errors import UserError

HALF = np.dtype("<f2")
_LARGEST_BYTE = 127
# The copies of so many rows stay in the processor's cache.
_ROWS_AT_ONCE = 128
# Veltkamp's split by this factor rounds 24 significant bits to 11, as a cast to half precision does.
_SPLITTER = np.float32(2**13 + 1)
# The cast keeps fewer bits of tiny numbers, but beside a number of this size their bytes are 0 either way.
_DWARFING = 2.0**-5


def as_column(vectors: np.ndarray, bits: int = 16) -> pa.Array:
    """Return one binary value for each vector."""
    rows = coded(vectors, bits)
    row_type = pa.binary(rows.shape[1])
    return pa.FixedSizeBinaryArray.from_buffers(row_type, len(rows), [None, pa.py_buffer(rows)])


def coded(vectors: np.ndarray, bits: int) -> np.ndarray:
    """Return the bytes of each vector, as `raw_rows` gives them."""
    with np.errstate(over="ignore", invalid="ignore"):
        if bits == 16:
            halves = np.ascontiguousarray(vectors, HALF)
            _check_range(halves)
            return halves.view(np.int8)
        rows = np.empty((len(vectors), vectors.shape[1] + HALF.itemsize), np.int8)
        for start in range(0, len(vectors), _ROWS_AT_ONCE):
            block = slice(start, start + _ROWS_AT_ONCE)
            _write_bytes(vectors[block], rows[block])
        return rows


def column_of(rows: np.ndarray) -> pa.Array:
    """Return under 2 GB of `coded` rows in the stored type, to which a cast would copy them."""
    count, width = rows.shape
    edges = np.arange(count + 1, dtype=np.int32) * width
    return pa.Array.from_buffers(pa.binary(), count, [None, pa.py_buffer(edges), pa.py_buffer(rows)])


def as_matrix(column: pa.ChunkedArray | pa.Array, bits: int = 16) -> np.ndarray:
    """Return a column of at least one vector as rows: of float16 from 16 bits, and of float32 from 8."""
    return decoded(raw_rows(column), bits)


def raw_rows(column: pa.ChunkedArray | pa.Array) -> np.ndarray:
    """Return a column of at least one vector as rows of its bytes."""
    row_bytes = len(column[0].as_py())
    rows = column.cast(pa.binary(row_bytes))
    if isinstance(rows, pa.ChunkedArray):
        rows = rows.combine_chunks()
    _, content = rows.buffers()
    flat = np.frombuffer(content, np.int8, len(rows) * row_bytes, rows.offset * row_bytes)
    return flat.reshape(len(rows), row_bytes)


def decoded(rows: np.ndarray, bits: int) -> np.ndarray:
    """Return the vectors that some rows of `raw_rows` stand for."""
    if bits == 16:
        return rows.view(HALF)
    largest = np.ascontiguousarray(rows[:, -HALF.itemsize :]).view(HALF).astype(np.float32)
    return rows[:, : -HALF.itemsize] * (largest / _LARGEST_BYTE)


def _write_bytes(vectors: np.ndarray, rows: np.ndarray) -> None:
    # The bytes are made from the halves, so that converting a stored vector gives what encoding it would.
    halves, largest = _halves(vectors)
    _check_range(largest)
    halves *= _LARGEST_BYTE / np.where(largest > 0, largest, 1)
    rows[:, : -HALF.itemsize] = np.rint(halves, out=halves)
    rows[:, -HALF.itemsize :] = largest.astype(HALF).view(np.int8)


def _halves(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the numbers rounded to half precision but held in single, and each row's largest size."""
    if vectors.dtype == np.float32:
        # NumPy's cast takes ten times as long.
        halves = vectors * _SPLITTER
        spare = halves - vectors
        halves -= spare
        # Sizes are ordered as their bits are, and integers are compared faster.
        largest = np.abs(halves, out=spare).view(np.int32).max(axis=1, keepdims=True).view(np.float32)
        if largest.min() >= _DWARFING:
            return halves, largest
    halves = vectors.astype(HALF).astype(np.float32)
    return halves, np.abs(halves).max(axis=1, keepdims=True)


def _check_range(numbers: np.ndarray) -> None:
    if not np.isfinite(numbers.astype(HALF, copy=False)).all():
        raise UserError("the model gave a vector that half precision cannot hold, and it was not stored")
