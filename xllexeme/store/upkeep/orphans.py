"""Orphans: the vectors whose sentence no snapshot holds. Their forms and offsets would spell it."""

from typing import NamedTuple

import numpy as np

from xllexeme.common.columns import positions_in_sorted
from xllexeme.store.folder import Folder
from xllexeme.store.parts import Parts
from xllexeme.store.snapshots import Snapshot, all_snapshots
from xllexeme.store.tables import VECTORS_PREFIX, Table
from xllexeme.store.vectors import adopt_vectors


class Orphans(NamedTuple):
    """A file of vectors, with a mark on each row that is an orphan."""

    table: Table
    file: str
    mask: np.ndarray


def find_orphans(folder: Folder, spare_unpublished: bool) -> list[Orphans]:
    """Find the files that have any. An interrupted run's vectors may be of sentences that are yet to come."""
    snapshots = all_snapshots(folder)
    if not spare_unpublished:
        adopt_vectors(snapshots[-1])
    held = _held_sentences(snapshots)
    tables = {name for snapshot in snapshots for name in snapshot.manifest.files}
    found = []
    for name in sorted(name for name in tables if name.startswith(VECTORS_PREFIX)):
        table = Table(folder, name)
        for file in _files_of(snapshots, name):
            sentences = table.read_file(file, ["sentence"])["sentence"].to_numpy()
            mask = positions_in_sorted(sentences, held) < 0
            if mask.any():
                found.append(Orphans(table, file, mask))
    return found


def delete_orphans(folder: Folder, spare_unpublished: bool) -> int:
    """Rewrite the files that have any, under their own names, and return how many vectors went."""
    deleted = 0
    for table, file, mask in find_orphans(folder, spare_unpublished):
        table.write(table.read_file(file).filter(~mask), file)
        deleted += int(mask.sum())
    return deleted


def _held_sentences(snapshots: list[Snapshot]) -> np.ndarray:
    parts = Parts(snapshots[-1])
    keys = [parts.present_sentences(name) for name in _files_of(snapshots, "sentences")]
    return np.unique(np.concatenate([np.empty(0, np.int64), *keys]))


def _files_of(snapshots: list[Snapshot], table: str) -> list[str]:
    return sorted({file.name for snapshot in snapshots for file in snapshot.table(table).files})
