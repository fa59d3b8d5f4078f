"""Vectors as bytes: in half precision, or as a signed byte for each number and one scale.

They are stored as binary because Spark cannot read Parquet's FLOAT16.
"""

import numpy as np
import pyarrow as pa

from xllexeme.common.errors import UserError

HALF = np.dtype("<f2")
_LARGEST_BYTE = 127
# Converting takes several copies of its rows in single precision.
_ROWS_AT_ONCE = 4096


def as_column(vectors: np.ndarray, bits: int = 16) -> pa.Array:
    """Return one binary value for each vector."""
    with np.errstate(over="ignore"):
        halves = np.ascontiguousarray(vectors, HALF)
    if not np.isfinite(halves).all():
        raise UserError("the model gave a vector that half precision cannot hold, and it was not stored")
    # The bytes are made from the halves, so that converting a stored vector gives what encoding it would.
    rows = halves
    if bits == 8:
        blocks = np.array_split(halves, len(halves) // _ROWS_AT_ONCE + 1)
        rows = np.vstack([_as_bytes(block.astype(np.float32)) for block in blocks])
    row_type = pa.binary(rows.shape[1] * rows.itemsize)
    return pa.FixedSizeBinaryArray.from_buffers(row_type, len(rows), [None, pa.py_buffer(rows)])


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


def _as_bytes(vectors: np.ndarray) -> np.ndarray:
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    scale = _LARGEST_BYTE / np.where(largest > 0, largest, 1)
    return np.hstack([np.rint(vectors * scale).astype(np.int8), largest.astype(HALF).view(np.int8)])
