"""Keeping up a table that has rows for each word, by the digests of what they depend on."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among, positions_in
from xllexeme.store.data_files import DataFile
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table


def changed_words(table: Table, wanted: pa.Table) -> tuple[list[str], list[str]]:
    """Name the `wanted` words whose `digest` the table lacks, and the table's words that are not wanted."""
    stored = table.read(["word", "digest"], ordered=False)
    stored_digests = np.append(stored["digest"].to_numpy(), 0)[positions_in(wanted["word"], stored["word"])]
    changed = wanted["word"].filter(stored_digests != wanted["digest"].to_numpy())
    gone = stored["word"].filter(~is_among(stored["word"], wanted["word"]))
    return changed.to_pylist(), gone.to_pylist()


def put_words(
    snapshot: Snapshot, table: Table, files: list[DataFile], gone: list[str], is_whole: bool
) -> None:
    """Let these files be the whole table, or else a layer in which the `gone` words' rows go too."""
    if is_whole:
        snapshot.put(table.with_files(files))
        return
    removed = table.lookup(gone, table.layout.cell, ordered=False)
    snapshot.put(table.with_layer(files + table.write_cells(table.empty(), removed)))
