"""Deleting the files that no snapshot needs."""

from collections.abc import Iterator

from xllexeme.common.schemas import LAYOUTS
from xllexeme.store.folder import PARTIAL, Folder
from xllexeme.store.snapshots import Snapshot, snapshot_numbers
from xllexeme.store.vectors import adopt_vectors


def sweep(folder: Folder) -> dict[str, int]:
    """Delete them, and return their sizes. The snapshots must have been checked first."""
    newest = Snapshot.newest(folder)
    # The next run takes up the vectors of an interrupted one.
    adopt_vectors(newest)
    needed = set(newest.data_files())
    for number in snapshot_numbers(folder):
        needed.update(Snapshot(folder, number).data_files())
    unneeded = {name: size for name, size in _written_files(folder) if name not in needed}
    for name in unneeded:
        folder.delete(name)
    return unneeded


def _written_files(folder: Folder) -> Iterator[tuple[str, int]]:
    """Only what a run writes: anything that a user keeps in the store is left alone."""
    endings = {"index": ".faiss", "progress": ".json", "snapshots": PARTIAL}
    for top in folder.entries(""):
        name = top.base_name
        if top.is_file:
            if name.endswith(PARTIAL) and ".json." in name:
                yield name, top.size
        elif ending := ".parquet" if name in LAYOUTS or name.startswith("vectors-") else endings.get(name):
            for entry in folder.entries(name):
                if entry.base_name.endswith((ending, PARTIAL)):
                    yield f"{name}/{entry.base_name}", entry.size
