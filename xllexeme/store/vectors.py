"""Vectors by their key: a model (the table), a sentence's reading and a span in that.

Files are sorted by the span's own spelling, which follows from the key. So a word's vectors lie together
under any periods, sample or lemmatiser, and nothing has to be shuffled to score it.
"""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import batches, positions_in_sorted
from xllexeme.common.hashing import mix
from xllexeme.common.threads import side_by_side
from xllexeme.store.codes import coded, column_of, decoded, raw_rows
from xllexeme.store.data_files import DataFile, new_file_name
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import VECTORS_PREFIX, Table

# The columns that `vector_keys` needs of the vectors, and those that it needs of the usages.
VECTOR_KEY_COLUMNS = ["form", "sentence", "start", "end"]
USAGE_KEY_COLUMNS = [*VECTOR_KEY_COLUMNS, "reading_start", "reading_end"]
_GROUPS_WRITTEN_AT_ONCE = 16
_GROUPS_IN_BLOCK = 16
_BLOCKS_AT_ONCE = 16
# Some row groups of a file, by their numbers.
_Groups = tuple[DataFile, list[int]]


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


def bits_of(table: Table) -> int:
    """Return how many bits each number has in a table of vectors."""
    return 8 if table.name.endswith("-8") else 16


def holds_sentences(table: Table, file: DataFile) -> bool:
    """Say whether a file holds only the vectors of whole sentences that `similarity search` keeps."""
    return table.name.startswith(VECTORS_PREFIX) and not file.high


def save_vectors(table: Table, keys: pa.Table, vectors: np.ndarray, base: int) -> DataFile:
    """Write vectors as the table holds them. The name says that a run on snapshot `base` made them."""
    return save_codes(table, keys, coded(vectors, bits_of(table)), base)


def save_codes(table: Table, keys: pa.Table, codes: np.ndarray, base: int) -> DataFile:
    """Write vectors that are `coded` already. They are sorted a block at a time, which needs no copy."""
    keys = as_read(keys).combine_chunks()
    forms = keys["form"].combine_chunks().dictionary_encode()
    ranks = pc.rank(forms.dictionary).to_numpy().astype(np.min_scalar_type(len(forms.dictionary)))
    order = np.argsort(ranks[forms.indices.to_numpy()], kind="stable")
    step = _GROUPS_WRITTEN_AT_ONCE * table.layout.group_rows
    blocks = (order[start : start + step] for start in range(0, len(order), step))
    rows = (keys.take(block).append_column("vector", column_of(codes.take(block, 0))) for block in blocks)
    return table.write(rows, new_file_name(f"after{base}"))


def without_vectors(table: Table, usages: pa.Table) -> pa.Table:
    """Return the usages that have no vector yet."""
    stored = table.lookup(pc.unique(usages["form"]).to_pylist(), VECTOR_KEY_COLUMNS, ordered=False)
    return usages.filter(~np.isin(vector_keys(usages), vector_keys(stored)))


def load_vectors(table: Table, usages: pa.Table) -> np.ndarray:
    """Return the usages' vectors in their order, as float16 or float32. There must be at least one."""
    return decoded(load_raw_vectors(table, usages), bits_of(table))


def load_raw_vectors(table: Table, usages: pa.Table) -> np.ndarray:
    """Return the usages' vectors as rows of their stored bytes, which may take a quarter of the memory."""
    keys, first_usage, key_of_usage = np.unique(vector_keys(usages), return_index=True, return_inverse=True)
    found = np.zeros(len(keys), bool)
    vectors = None

    def read(groups: _Groups) -> tuple[np.ndarray, pa.ChunkedArray]:
        file, numbers = groups
        block = pa.concat_tables(table.read_groups(file.name, numbers, [*VECTOR_KEY_COLUMNS, "vector"]))
        places = positions_in_sorted(vector_keys(block), keys)
        return places[places >= 0], block["vector"].filter(places >= 0)

    # Block by block into one array, since copies of the whole would cost more than reading it.
    for blocks in batches(list(_blocks_for(table, usages)), _BLOCKS_AT_ONCE):
        for places, column in side_by_side(read, blocks):
            if not len(places):
                continue
            matrix = raw_rows(column)
            if vectors is None:
                vectors = np.empty((len(usages), matrix.shape[1]), matrix.dtype)
            vectors[first_usage[places]] = matrix
            found[places] = True
    if vectors is None or not found.all():
        raise table.folder.damaged(table.name, f"lacks {(~found).sum()} vectors")
    # Of the usages that share a key, only the first has its vector so far.
    sources = first_usage[key_of_usage]
    repeated = np.flatnonzero(sources != np.arange(len(usages)))
    vectors[repeated] = vectors[sources[repeated]]
    return vectors


def _blocks_for(table: Table, usages: pa.Table) -> Iterator[_Groups]:
    """Yield the row groups that can hold the usages' vectors, a few at a time."""
    forms = sorted(pc.unique(usages["form"]).to_pylist())
    for file in table.files:
        numbers = table.groups_with(file, forms)
        # With many periods a form fills many groups, and their keys are quicker to read than their vectors.
        if len(numbers) > max(len(usages) / 2, 2 * len(forms)):
            keys = pa.concat_tables(table.read_groups(file.name, numbers, ["sentence"]))
            groups = table.groups(file.name)
            group_of_row = np.repeat(numbers, [groups[number].rows for number in numbers])
            is_wanted = np.isin(keys["sentence"].to_numpy(), usages["sentence"].to_numpy())
            numbers = np.unique(group_of_row[is_wanted]).tolist()
        for batch in batches(numbers, _GROUPS_IN_BLOCK):
            yield file, batch


def adopt_vectors(snapshot: Snapshot) -> None:
    """Take in the vectors saved since the snapshot, by this run or by one that was interrupted."""
    for table, saved in groupby(list(saved_vectors(snapshot)), itemgetter(0)):
        snapshot.put(table.with_layer(table.describe(name) for _, name in saved))


def saved_vectors(snapshot: Snapshot) -> Iterator[tuple[Table, str]]:
    """Yield the table and the name of each file that `adopt_vectors` would take in."""
    prefix = f"after{snapshot.manifest.number}-"
    for name in vector_tables(snapshot):
        table = snapshot.table(name)
        files = (entry.base_name for entry in snapshot.folder.entries(name) if entry.extension == "parquet")
        saved = {file for file in files if file.startswith(prefix)}
        for file in saved - {file.name for file in table.files} - snapshot.passing_files(name):
            yield table, file


def vector_tables(snapshot: Snapshot) -> list[str]:
    """Return the names of all tables of vectors in the store, whether or not the snapshot has them."""
    names = (entry.base_name for entry in snapshot.folder.entries(""))
    return [name for name in names if name.startswith(VECTORS_PREFIX)]
