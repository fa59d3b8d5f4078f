"""Putting the vectors into fewer files, and leaving out those that are not used."""

import numpy as np

from xllexeme.common.columns import positions_in_sorted
from xllexeme.store.compaction import plan_compactions
from xllexeme.store.folder import Folder
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table
from xllexeme.store.vectors import (
    USAGE_KEY_COLUMNS,
    VECTOR_KEY_COLUMNS,
    adopt_vectors,
    vector_keys,
    vector_tables,
)


def compact_vectors(folder: Folder, drop_unused: bool) -> bool:
    """Merge the small files of every model, and say whether that gave a new snapshot."""
    newest = Snapshot.newest(folder)
    adopt_vectors(newest)
    for name in vector_tables(newest):
        table = newest.table(name)
        used = _without_unused(newest, table) if drop_unused else table
        if used.files != table.files:
            newest.put(used)
    for compaction in plan_compactions(newest, whole=newest.manifest.holds_traces):
        newest.put(compaction.result(file for fold in compaction.folds for file in fold.write()))
    if not newest.has_changed_tables:
        return False
    newest.publish()
    return True


def _without_unused(snapshot: Snapshot, vectors: Table) -> Table:
    """Return only the vectors of the snapshot's own models and usages."""
    usages = snapshot.table("usages")
    tables_in_use = {snapshot.vectors(model).name for model in snapshot.manifest.models}
    if not usages.files or vectors.name not in tables_in_use:
        return vectors.with_files([])
    keys_by_file = [vector_keys(usages.read_file(file.name, USAGE_KEY_COLUMNS)) for file in usages.files]
    used = np.unique(np.concatenate(keys_by_file))
    files = []
    for file in vectors.files:
        keys = vector_keys(vectors.read_file(file.name, VECTOR_KEY_COLUMNS))
        is_used = positions_in_sorted(keys, used) >= 0
        if is_used.all():
            files.append(file)
        elif is_used.any():
            files.append(vectors.write(vectors.read_file(file.name).filter(is_used)))
    return vectors.with_files(files)
