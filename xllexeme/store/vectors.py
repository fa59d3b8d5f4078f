"""Vectors by their key: a model (the table), a sentence's reading and a span in that.

Files are sorted by the span's own spelling, which follows from the key. So a word's vectors lie together
under any periods, sample or lemmatiser, and nothing has to be shuffled to score it.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import sort_by
from xllexeme.common.errors import UserError
from xllexeme.common.hashing import mix
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import DataFile, Table, new_file_name

_VECTOR_KEY = ["form", "sentence", "start", "end"]
KEY_COLUMNS = [*_VECTOR_KEY, "reading_start", "reading_end"]
_MERGED_BYTES = 256 << 20


def vector_keys(rows: pa.Table) -> np.ndarray:
    """Return a hash of the key of each row of usages or of vectors."""
    span = _in_reading(rows, "start").to_numpy().astype(np.int64) << 32 | _in_reading(rows, "end").to_numpy()
    return mix(rows["sentence"].to_numpy(), span)


def as_read(rows: pa.Table) -> pa.Table:
    """Return the `form` and `sentence` of usages, with their `start` and `end` in the sentence's reading."""
    return pa.table(
        [rows["form"], rows["sentence"], _in_reading(rows, "start"), _in_reading(rows, "end")], _VECTOR_KEY
    )


def _in_reading(rows: pa.Table, edge: str) -> pa.ChunkedArray:
    name = f"reading_{edge}"
    return pc.coalesce(rows[name], rows[edge]) if name in rows.column_names else rows[edge]


def save_vectors(table: Table, keys: pa.Table, vectors: np.ndarray, base: int) -> DataFile:
    """Write vectors in half precision. The name says that a run on snapshot `base` made them."""
    with np.errstate(over="ignore"):
        halves = np.ascontiguousarray(vectors, "<f2")
    if not np.isfinite(halves).all():
        raise UserError("the model gave a vector that half precision cannot hold, and it was not stored")
    rows = sort_by(as_read(keys).append_column("vector", as_column(halves)), "form")
    for name in ("reading_start", "reading_end"):
        rows = rows.append_column(name, pa.nulls(len(rows), pa.int32()))
    return table.write(rows, new_file_name(f"after{base}"))


def as_column(halves: np.ndarray) -> pa.Array:
    """Half-precision rows as bytes, since Spark cannot read Parquet's FLOAT16."""
    width = pa.binary(halves[0].nbytes)
    return pa.FixedSizeBinaryArray.from_buffers(width, len(halves), [None, pa.py_buffer(halves)])


def as_matrix(column: pa.ChunkedArray) -> np.ndarray:
    width = len(column[0].as_py())
    whole = column.cast(pa.binary(width)).combine_chunks()
    return np.frombuffer(whole.buffers()[1], "<f2", len(whole) * width // 2, whole.offset * width).reshape(
        len(whole), -1
    )


def without_vectors(table: Table, usages: pa.Table) -> pa.Table:
    """The usages that have no vector yet."""
    stored = table.lookup(pc.unique(usages["form"]).to_pylist(), _VECTOR_KEY)
    return usages.filter(~np.isin(vector_keys(usages), vector_keys(stored)))


def load_vectors(table: Table, usages: pa.Table) -> np.ndarray:
    """The usages' vectors in half precision, in their order. There must be at least one."""
    keys, firsts, inverse = np.unique(vector_keys(usages), return_index=True, return_inverse=True)
    found, vectors = np.zeros(len(keys), bool), None
    # Block by block into one array, since copies of the whole would cost more than reading it.
    for block in table.blocks(pc.unique(usages["form"]).to_pylist(), [*_VECTOR_KEY, "vector"]):
        stored, matrix = vector_keys(block), as_matrix(block["vector"])
        places = np.minimum(np.searchsorted(keys, stored), len(keys) - 1)
        wanted = keys[places] == stored
        if vectors is None:
            vectors = np.empty((len(usages), matrix.shape[1]), "<f2")
        vectors[firsts[places[wanted]]] = matrix[wanted]
        found[places[wanted]] = True
    if vectors is None or not found.all():
        raise table.folder.damaged(table.name, f"lacks {(~found).sum()} vectors")
    repeated = np.flatnonzero(firsts[inverse] != np.arange(len(usages)))
    vectors[repeated] = vectors[firsts[inverse[repeated]]]
    return vectors


def adopt_vectors(snapshot: Snapshot) -> None:
    """Take in the vectors saved since the snapshot, by this run or by one that was interrupted."""
    folder, prefix = snapshot.folder, f"after{snapshot.manifest.number}-"
    for name in vector_tables(snapshot):
        saved = [e.base_name for e in folder.entries(name) if e.extension == "parquet"]
        if saved := [file for file in saved if file.startswith(prefix)]:
            table = snapshot.table(name)
            new = set(saved) - {file.name for file in table.files}
            if new:
                snapshot.put(table.with_files([*table.files, *map(table.describe, new)]))


def vector_tables(snapshot: Snapshot) -> list[str]:
    return [
        entry.base_name for entry in snapshot.folder.entries("") if entry.base_name.startswith("vectors-")
    ]


def merge_small_files(table: Table, tolerated: int = 1) -> Table:
    """The same vectors in fewer files, if more than `tolerated` are small."""
    small = sorted(
        (file for file in table.files if file.size < _MERGED_BYTES // 8), key=lambda file: file.size
    )
    if len(small) <= tolerated:
        return table
    batches = np.cumsum([file.size for file in small]) // _MERGED_BYTES
    merged = []
    for batch in np.unique(batches):
        rows = table.with_files(file for file, own in zip(small, batches, strict=True) if own == batch).read()
        distinct = np.unique(vector_keys(rows), return_index=True)[1]
        merged.append(table.write(sort_by(rows.take(distinct), "form")))
    return table.with_files([*(file for file in table.files if file not in small), *merged])
