"""Deleting the files that no snapshot needs."""

from collections.abc import Iterator

from xllexeme.common.schemas import LAYOUTS
from xllexeme.store import delta
from xllexeme.store.curation.upkeep import tidy_curation
from xllexeme.store.folder import PARTIAL, Folder
from xllexeme.store.lease import confirm_lease
from xllexeme.store.snapshots import Snapshot, all_snapshots
from xllexeme.store.tables import VECTORS_PREFIX, Table
from xllexeme.store.vectors import adopt_vectors

# The endings of what may be swept from the folders that are not tables.
_ENDINGS = {"index": (".faiss", PARTIAL), "progress": (".json", PARTIAL), "snapshots": (PARTIAL,)}


def sweep(folder: Folder) -> dict[str, int]:
    """Delete the unneeded files, and return their sizes. The snapshots must have been checked first."""
    confirm_lease(folder)
    newest = Snapshot.newest(folder)
    # The next run takes up the vectors of an interrupted one.
    adopt_vectors(newest)
    needed = set(newest.data_files())
    versioned: set[str] = set()
    for snapshot in all_snapshots(folder):
        needed.update(snapshot.data_files())
        versioned.update(snapshot.manifest.tables)
    # Such a log would lead a Delta reader to old or deleted files, and one of 0.2.0 holds words.
    for entry in folder.entries(""):
        if not entry.is_file and is_table(entry.base_name) and entry.base_name not in versioned:
            delta.delete_log(Table(folder, entry.base_name))
    unneeded = {name: size for name, size in _written_files(folder) if name not in needed}
    for name in unneeded:
        folder.delete(name)
    tidy_curation(folder)
    return unneeded


def is_table(name: str) -> bool:
    """Say whether a folder of the store is that of a table."""
    return name in LAYOUTS or name.startswith(VECTORS_PREFIX)


def _written_files(folder: Folder) -> Iterator[tuple[str, int]]:
    """Yield the path and size of only what a run writes: what a user keeps in the store is left alone."""
    for outer in folder.entries(""):
        name = outer.base_name
        if outer.is_file:
            if name.endswith(PARTIAL) and ".json." in name:
                yield name, outer.size
            continue
        endings = (".parquet", PARTIAL) if is_table(name) else _ENDINGS.get(name)
        if endings:
            for entry in folder.entries(name):
                if entry.base_name.endswith(endings):
                    yield f"{name}/{entry.base_name}", entry.size
