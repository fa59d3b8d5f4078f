"""Orphans: the vectors whose sentence no snapshot holds. Their forms and offsets would spell it."""

from collections.abc import Iterator

import numpy as np

from xllexeme.common.columns import positions_in_sorted
from xllexeme.store.folder import Folder
from xllexeme.store.parts import Parts
from xllexeme.store.snapshots import Snapshot, all_snapshots, snapshot_numbers
from xllexeme.store.tables import VECTORS_PREFIX, Table
from xllexeme.store.vectors import adopt_vectors


def may_have_orphans(newest: Snapshot) -> bool:
    """Say, without reading a table, whether a snapshot is gone that was the last to hold some sentences."""
    return not set(newest.manifest.last_holders) <= set(snapshot_numbers(newest.folder))


def remaining_holders(snapshots: list[Snapshot]) -> list[int]:
    """Return the newest snapshot's `last_holders` for when the orphans are gone.

    What a dropped one held may still be in the kept snapshot before it.
    """
    numbers = [snapshot.manifest.number for snapshot in snapshots]
    places = np.searchsorted(numbers, snapshots[-1].manifest.last_holders, "right")
    return sorted({numbers[place - 1] for place in places if place})


def delete_orphans(folder: Folder, spare_unpublished: bool) -> int:
    """Rewrite the files that have any, under their own names, and return how many vectors went.

    An interrupted run's vectors may be of sentences that are yet to come.
    """
    snapshots = all_snapshots(folder)
    if not spare_unpublished:
        adopt_vectors(snapshots[-1])
    files = list(_vector_files(snapshots))
    lost = _lost_sentences(snapshots, files)
    if not len(lost):
        return 0
    deleted = 0
    for table, name in files:
        is_orphan = positions_in_sorted(_sentences_in(table, name), lost) >= 0
        if is_orphan.any():
            table.write(table.read_file(name).filter(~is_orphan), name)
            deleted += int(is_orphan.sum())
    return deleted


def _lost_sentences(snapshots: list[Snapshot], files: list[tuple[Table, str]]) -> np.ndarray:
    """Return the sorted keys of the orphans' sentences. Memory holds the vectors' keys and one part's."""
    if not files:
        return np.empty(0, np.int64)
    encoded = np.unique(np.concatenate([np.unique(_sentences_in(*file)) for file in files]))
    # The spare last place is for the sentences that have no vector.
    is_held = np.zeros(len(encoded) + 1, bool)
    parts = Parts(snapshots[-1])
    for name in _files_of(snapshots, "sentences"):
        is_held[positions_in_sorted(np.sort(parts.present_sentences(name)), encoded)] = True
    return encoded[~is_held[:-1]]


def _sentences_in(vectors: Table, name: str) -> np.ndarray:
    return vectors.read_file(name, ["sentence"])["sentence"].to_numpy()


def _vector_files(snapshots: list[Snapshot]) -> Iterator[tuple[Table, str]]:
    tables = {name for snapshot in snapshots for name in snapshot.manifest.files}
    for name in sorted(name for name in tables if name.startswith(VECTORS_PREFIX)):
        for file in _files_of(snapshots, name):
            yield Table(snapshots[0].folder, name), file


def _files_of(snapshots: list[Snapshot], table: str) -> list[str]:
    return sorted({file.name for snapshot in snapshots for file in snapshot.table(table).files})
