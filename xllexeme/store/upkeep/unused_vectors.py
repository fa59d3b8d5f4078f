"""Leaving out the vectors that a snapshot's usages do not need."""

import numpy as np

from xllexeme.common.columns import positions_in_sorted
from xllexeme.store.extra_samples import UsageTables
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table
from xllexeme.store.upkeep.flattening import pieces_of
from xllexeme.store.vectors import USAGE_KEY_COLUMNS, VECTOR_KEY_COLUMNS, vector_keys, vector_tables


def drop_unused_vectors(snapshot: Snapshot) -> None:
    """Leave a snapshot that is not yet published only the vectors of its own models and usages."""
    tables = UsageTables.of(snapshot)
    keys = [vector_keys(usages) for table in tables for usages in pieces_of(table, USAGE_KEY_COLUMNS)]
    used = np.unique(np.concatenate(keys)) if keys else np.empty(0, np.uint64)
    tables_in_use = {model.table for model in snapshot.manifest.models}
    for table in map(snapshot.table, vector_tables(snapshot)):
        kept = _only(table, used) if table.name in tables_in_use else table.with_files([])
        if kept.files != table.files:
            snapshot.put(kept)


def _only(vectors: Table, used: np.ndarray) -> Table:
    files = []
    for file in vectors.files:
        keys = vector_keys(vectors.read_file(file.name, VECTOR_KEY_COLUMNS))
        is_used = positions_in_sorted(keys, used) >= 0
        if not is_used.any():
            continue
        if is_used.all():
            files.append(file)
        else:
            files.append(
                vectors.write(vectors.read_file(file.name).filter(is_used))._replace(layer=file.layer)
            )
    return vectors.with_files(files)
