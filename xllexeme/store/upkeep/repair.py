"""Mending what can be derived again: the marker, the newest snapshot's file, and the Delta logs."""

import os
from functools import partial

from xllexeme.common.progress import log
from xllexeme.store.folder import Folder
from xllexeme.store.locks import writer_lock
from xllexeme.store.manifest import Manifest
from xllexeme.store.snapshots import SPARE_COPY, Snapshot, manifest_name, snapshot_numbers
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.rewriting import rewrite, save
from xllexeme.store.upkeep.verify import failures, snapshot_problems


def repair(store: str | os.PathLike[str]) -> None:
    """Mend a store whose newest data is whole. Earlier snapshots that are not whole are dropped."""
    folder = Folder.at(store)
    if folder.has_store_files() and failures([lambda: folder.format]):
        folder.mark()
    with writer_lock(Folder.existing(store)):
        _restore_newest(folder)
        numbers = snapshot_numbers(folder)
        # An earlier snapshot may be all that is left of the documents, so then nothing is dropped.
        if failures([partial(Snapshot.newest, folder)]) or not numbers or _has_lost_data(folder, numbers[-1]):
            return
        for number in numbers[:-1]:
            if _has_lost_data(folder, number):
                log.info("dropping the damaged snapshot %d", number)
                folder.delete(manifest_name(number))
        _drop_damaged_indexes(folder, snapshot_numbers(folder)[:-1])
        rewrite(folder, Removal.unfinished(folder) or Removal())


def drop_damaged_indexes(store: str | os.PathLike[str]) -> None:
    """Take the damaged shards out of the earlier snapshots, once the newest has whole ones."""
    folder = Folder.existing(store)
    with writer_lock(folder):
        _drop_damaged_indexes(folder, snapshot_numbers(folder)[:-1])


def concerns_index(problem: str) -> bool:
    """Say whether a problem is one that `--rebuild-index` mends."""
    return ".faiss " in problem


def _drop_damaged_indexes(folder: Folder, numbers: list[int]) -> None:
    for number in numbers:
        problems = snapshot_problems(
            folder, [number], logs=False, to_read=lambda path: path.endswith(".faiss")
        )
        if any(map(concerns_index, problems)):
            snapshot = Snapshot(folder, number)
            snapshot.manifest.drop_index()
            save(snapshot)


def _restore_newest(folder: Folder) -> None:
    if failures([partial(Manifest.read, folder, SPARE_COPY)]):
        return
    copy = Manifest.read(folder, SPARE_COPY)
    is_newest = copy.number >= max(snapshot_numbers(folder), default=0)
    if is_newest and failures([partial(Snapshot, folder, copy.number)]):
        log.info("restoring snapshot %d from its spare copy", copy.number)
        copy.write(folder, manifest_name(copy.number))


def _has_lost_data(folder: Folder, number: int) -> bool:
    return not all(map(concerns_index, snapshot_problems(folder, [number], logs=False)))
