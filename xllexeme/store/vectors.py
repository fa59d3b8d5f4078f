"""Vectors by their key: a model (the table), a sentence's reading and a span in that.

Files are sorted by the span's own spelling, which follows from the key. So a word's vectors lie together
under any periods, sample or lemmatiser, and nothing has to be shuffled to score it.
"""

from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in_sorted, sort_by
from xllexeme.common.errors import UserError
from xllexeme.common.hashing import mix
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import VECTORS_PREFIX, DataFile, Table, new_file_name

# The columns that `vector_keys` needs of the vectors, and those that it needs of the usages.
VECTOR_KEY_COLUMNS = ["form", "sentence", "start", "end"]
USAGE_KEY_COLUMNS = [*VECTOR_KEY_COLUMNS, "reading_start", "reading_end"]
_HALF = np.dtype("<f2")
_MERGED_BYTES = 256 << 20
_SMALL_BYTES = _MERGED_BYTES // 8


def vector_keys(rows: pa.Table) -> np.ndarray:
    """Return a hash of the key of each row of usages or of vectors."""
    starts = _in_reading(rows, "start").to_numpy().astype(np.int64)
    ends = _in_reading(rows, "end").to_numpy()
    return mix(rows["sentence"].to_numpy(), (starts << 32) | ends)


def as_read(rows: pa.Table) -> pa.Table:
    """Return the `form` and `sentence` of usages, with their `start` and `end` in the sentence's reading."""
    columns = [rows["form"], rows["sentence"], _in_reading(rows, "start"), _in_reading(rows, "end")]
    return pa.table(columns, VECTOR_KEY_COLUMNS)


def _in_reading(rows: pa.Table, edge: str) -> pa.ChunkedArray:
    """Return the starts or the ends. A vector's count in the reading already, as an old usage's do."""
    name = f"reading_{edge}"
    return pc.coalesce(rows[name], rows[edge]) if name in rows.column_names else rows[edge]


def save_vectors(table: Table, keys: pa.Table, vectors: np.ndarray, base: int) -> DataFile:
    """Write vectors in half precision. The name says that a run on snapshot `base` made them."""
    with np.errstate(over="ignore"):
        halves = np.ascontiguousarray(vectors, _HALF)
    if not np.isfinite(halves).all():
        raise UserError("the model gave a vector that half precision cannot hold, and it was not stored")
    rows = as_read(keys).append_column("vector", as_column(halves))
    return table.write(sort_by(rows, "form"), new_file_name(f"after{base}"))


def as_column(halves: np.ndarray) -> pa.Array:
    """Return half-precision rows as bytes, since Spark cannot read Parquet's FLOAT16."""
    row_type = pa.binary(halves[0].nbytes)
    return pa.FixedSizeBinaryArray.from_buffers(row_type, len(halves), [None, pa.py_buffer(halves)])


def as_matrix(column: pa.ChunkedArray) -> np.ndarray:
    """Return a column of at least one vector as half-precision rows."""
    row_bytes = len(column[0].as_py())
    rows = column.cast(pa.binary(row_bytes)).combine_chunks()
    _, content = rows.buffers()
    count = len(rows) * row_bytes // _HALF.itemsize
    return np.frombuffer(content, _HALF, count, rows.offset * row_bytes).reshape(len(rows), -1)


def without_vectors(table: Table, usages: pa.Table) -> pa.Table:
    """Return the usages that have no vector yet."""
    stored = table.lookup(pc.unique(usages["form"]).to_pylist(), VECTOR_KEY_COLUMNS)
    return usages.filter(~np.isin(vector_keys(usages), vector_keys(stored)))


def load_vectors(table: Table, usages: pa.Table) -> np.ndarray:
    """Return the usages' vectors in half precision, in their order. There must be at least one."""
    keys, first_usage, key_of_usage = np.unique(vector_keys(usages), return_index=True, return_inverse=True)
    found = np.zeros(len(keys), bool)
    vectors = None
    # Block by block into one array, since copies of the whole would cost more than reading it.
    for block in table.blocks(pc.unique(usages["form"]).to_pylist(), [*VECTOR_KEY_COLUMNS, "vector"]):
        matrix = as_matrix(block["vector"])
        if vectors is None:
            vectors = np.empty((len(usages), matrix.shape[1]), _HALF)
        places = positions_in_sorted(vector_keys(block), keys)
        wanted = places >= 0
        vectors[first_usage[places[wanted]]] = matrix[wanted]
        found[places[wanted]] = True
    if vectors is None or not found.all():
        raise table.folder.damaged(table.name, f"lacks {(~found).sum()} vectors")
    # Of the usages that share a key, only the first has its vector so far.
    sources = first_usage[key_of_usage]
    repeated = np.flatnonzero(sources != np.arange(len(usages)))
    vectors[repeated] = vectors[sources[repeated]]
    return vectors


def adopt_vectors(snapshot: Snapshot) -> None:
    """Take in the vectors saved since the snapshot, by this run or by one that was interrupted."""
    prefix = f"after{snapshot.manifest.number}-"
    for name in vector_tables(snapshot):
        table = snapshot.table(name)
        files = (entry.base_name for entry in snapshot.folder.entries(name) if entry.extension == "parquet")
        saved = {file for file in files if file.startswith(prefix)}
        new = saved - {file.name for file in table.files}
        if new:
            snapshot.put(table.with_files([*table.files, *map(table.describe, new)]))


def vector_tables(snapshot: Snapshot) -> list[str]:
    """Return the names of all tables of vectors in the store, whether or not the snapshot has them."""
    names = (entry.base_name for entry in snapshot.folder.entries(""))
    return [name for name in names if name.startswith(VECTORS_PREFIX)]


def merge_small_files(table: Table, tolerated: int = 1) -> Table:
    """Return the same vectors in fewer files, if more than `tolerated` are small."""
    small = [file for file in table.files if file.size < _SMALL_BYTES]
    if len(small) <= tolerated:
        return table
    small.sort(key=lambda file: file.size)
    batch_of_file = np.cumsum([file.size for file in small]) // _MERGED_BYTES
    files = [file for file in table.files if file.size >= _SMALL_BYTES]
    for batch in np.unique(batch_of_file):
        rows = table.with_files(compress(small, batch_of_file == batch)).read()
        _, distinct = np.unique(vector_keys(rows), return_index=True)
        files.append(table.write(sort_by(rows.take(distinct), "form")))
    return table.with_files(files)
