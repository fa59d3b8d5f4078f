"""Mending what can be derived again: the marker, the newest snapshot's file, and the Delta logs."""

import os
from functools import partial

from xllexeme.common.progress import log
from xllexeme.store.folder import Folder
from xllexeme.store.locks import writer_lock
from xllexeme.store.manifest import Manifest
from xllexeme.store.snapshots import SPARE_COPY, Snapshot, manifest_name, snapshot_numbers
from xllexeme.store.upkeep.checks import passes
from xllexeme.store.upkeep.inspection import snapshot_problems
from xllexeme.store.upkeep.removal import NOTE, Removal
from xllexeme.store.upkeep.rewriting import rewrite, save


def repair(store: str | os.PathLike[str]) -> None:
    """Mend a store whose newest data is whole. Earlier snapshots that are not whole are dropped."""
    folder = Folder.at(store)
    if folder.has_store_files() and not passes(lambda: folder.format):
        folder.mark()
    with writer_lock(Folder.existing(store)):
        _restore_newest(folder)
        # An earlier snapshot may be all that is left of the documents, so then nothing is dropped.
        if not _has_whole_newest(folder):
            return
        for number in _earlier_numbers(folder):
            if _has_lost_data(folder, number):
                log.info("dropping the damaged snapshot %d", number)
                folder.delete(manifest_name(number))
        _drop_damaged_indexes(folder)
        if not passes(partial(Removal.unfinished, folder)):
            log.warning(
                "the note of an interrupted `forget` or `vacuum` was damaged: give that command again"
            )
            folder.delete(NOTE)
        rewrite(folder, Removal.unfinished(folder) or Removal())


def drop_damaged_indexes(store: str | os.PathLike[str]) -> None:
    """Take the damaged shards out of the earlier snapshots, once the newest has whole ones."""
    folder = Folder.existing(store)
    with writer_lock(folder):
        _drop_damaged_indexes(folder)


def concerns_index(problem: str) -> bool:
    """Say whether a problem is one that `--rebuild-index` mends."""
    return ".faiss " in problem


def _restore_newest(folder: Folder) -> None:
    if not passes(partial(Manifest.read, folder, SPARE_COPY)):
        return
    copy = Manifest.read(folder, SPARE_COPY)
    is_newest = copy.number >= max(snapshot_numbers(folder), default=0)
    if is_newest and not passes(partial(Snapshot, folder, copy.number)):
        log.info("restoring snapshot %d from its spare copy", copy.number)
        copy.write(folder, manifest_name(copy.number))


def _has_whole_newest(folder: Folder) -> bool:
    numbers = snapshot_numbers(folder)
    if not numbers or not passes(partial(Snapshot.newest, folder)):
        return False
    return not _has_lost_data(folder, numbers[-1])


def _has_lost_data(folder: Folder, number: int) -> bool:
    """Say whether more is wrong with a snapshot than its index and the logs, which can be made again."""
    problems = snapshot_problems(folder, [number], logs=False)
    return not all(map(concerns_index, problems))


def _drop_damaged_indexes(folder: Folder) -> None:
    for number in _earlier_numbers(folder):
        problems = snapshot_problems(folder, [number], logs=False, to_read=_is_index_file)
        if any(map(concerns_index, problems)):
            snapshot = Snapshot(folder, number)
            snapshot.manifest.drop_index()
            save(snapshot)


def _is_index_file(path: str) -> bool:
    return path.endswith(".faiss")


def _earlier_numbers(folder: Folder) -> list[int]:
    return snapshot_numbers(folder)[:-1]
