"""Giving back the space that no kept snapshot needs."""

import errno
import os
from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.store import delta
from xllexeme.store.folder import Folder
from xllexeme.store.locks import drop_unless_pinned, is_pinned, writer_lock
from xllexeme.store.snapshots import Snapshot, all_snapshots, snapshot_numbers
from xllexeme.store.upkeep.compacting import Compactor
from xllexeme.store.upkeep.orphans import may_have_orphans
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.rewriting import rewrite
from xllexeme.store.upkeep.sweeping import sweep
from xllexeme.store.upkeep.verify import refuse_damage

# A reader of an object store cannot be seen, so a snapshot there stays this long after it was superseded.
REMOTE_GRACE = timedelta(hours=24)


def vacuum(
    store: str | os.PathLike[str], keep: int, drop_vectors: bool = False, compact: bool = False
) -> dict[str, int]:
    """Keep the newest `keep` snapshots and those being read.

    Unused vectors go only with `drop_vectors`. With `compact`, every table is folded into one layer.
    """
    if keep < 1:
        raise UserError(f"--keep must be at least 1, not {keep}")
    folder = Folder.existing(store)
    with writer_lock(folder):
        before = set(snapshot_numbers(folder))
        # Deleting comes before any writing, which a full disk would refuse.
        deleted = _delete_expired(folder, keep)
        _clear_vectors_and_logs(folder)
        compactor = Compactor(folder)
        with _unless_disk_is_full(folder):
            if compactor.renew(compact, drop_vectors):
                deleted |= _delete_expired(folder, keep)
            for snapshot in _idle_holders_of_traces(folder):
                compactor.clear_traces(snapshot)
                deleted |= sweep(folder)
            _clear_vectors_and_logs(folder)
        kept = snapshot_numbers(folder)
    return {
        "snapshots_dropped": len(before - set(kept)),
        "snapshots_kept": len(kept),
        "files_deleted": len(deleted),
        "bytes_freed": sum(deleted.values()),
    }


@contextmanager
def _unless_disk_is_full(folder: Folder) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        sweep(folder)
        log.warning("the disk is too full to compact the tables, so words of deleted text may remain in them")


def _delete_expired(folder: Folder, keep: int) -> dict[str, int]:
    """Check what stays, then drop the other snapshots, sweep, and return the deleted files' sizes."""
    expired = [number for number in _expired(folder, keep) if not is_pinned(folder, number)]
    kept = [number for number in snapshot_numbers(folder) if number not in expired]
    refuse_damage(folder, kept, to_read=_successors(folder, kept, expired))
    for number in expired:
        drop_unless_pinned(folder, number)
    return sweep(folder)


def _successors(folder: Folder, kept: list[int], expired: list[int]) -> set[str]:
    """Return the files that are new in the next kept snapshot after an expired one.

    Only these need be read in full: were one of them damaged, its last sound forerunner would be deleted.
    """
    successors: set[str] = set()
    for number in expired:
        successors |= _files_of(folder, kept[bisect(kept, number)]) - _files_of(folder, number)
    return successors


def _files_of(folder: Folder, number: int) -> set[str]:
    try:
        return set(Snapshot(folder, number).data_files())
    except UserError:  # If it is to be kept, the check names it.
        return set()


def _expired(folder: Folder, keep: int) -> list[int]:
    numbers = snapshot_numbers(folder)
    if not numbers:
        return []
    spared = {*numbers[-keep:], Snapshot.for_reading(folder).manifest.number, *_in_grace(folder)}
    return [number for number in numbers if number not in spared]


def _in_grace(folder: Folder) -> Iterator[int]:
    """Yield the superseded snapshots that an unseen reader may still have open."""
    if folder.remote:
        for number, successor in pairwise(snapshot_numbers(folder)):
            created = datetime.fromisoformat(Snapshot(folder, successor).manifest.created)
            if datetime.now(UTC) - created < REMOTE_GRACE:
                yield number


def _idle_holders_of_traces(folder: Folder) -> Iterator[Snapshot]:
    """Yield the earlier snapshots that hold traces of deleted text, and whose files no reader needs."""
    in_grace = set(_in_grace(folder))
    for snapshot in all_snapshots(folder)[:-1]:
        number = snapshot.manifest.number
        if snapshot.manifest.holds_traces and number not in in_grace and not is_pinned(folder, number):
            yield snapshot


def _clear_vectors_and_logs(folder: Folder) -> None:
    """Clear text that no snapshot holds from its vectors' keys, and from the logs of 0.2.0 or earlier."""
    newest = Snapshot.newest(folder)
    removal = Removal.unfinished(folder)
    versioned = {name for snapshot in all_snapshots(folder) for name in snapshot.manifest.tables}
    logs_hold_words = any(delta.holds_keys(newest.table(name)) for name in versioned)
    if removal or logs_hold_words or may_have_orphans(newest):
        rewrite(folder, removal or Removal())
