"""Giving back the space that no kept snapshot needs."""

import errno
import os
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.store import delta
from xllexeme.store.folder import Folder
from xllexeme.store.locks import drop_unless_pinned, is_pinned, writer_lock
from xllexeme.store.snapshots import Snapshot, snapshot_numbers
from xllexeme.store.upkeep.compacting import compact_vectors
from xllexeme.store.upkeep.orphans import find_orphans
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.rewriting import rewrite
from xllexeme.store.upkeep.sweeping import sweep
from xllexeme.store.upkeep.verify import refuse_damage

# A reader of an object store cannot be seen, so a snapshot there stays this long after it was superseded.
REMOTE_GRACE = timedelta(hours=24)


def vacuum(store: str | os.PathLike[str], keep: int, drop_vectors: bool = False) -> dict[str, int]:
    """Keep the newest `keep` snapshots and those being read. Unused vectors go only with `drop_vectors`."""
    if keep < 1:
        raise UserError(f"--keep must be at least 1, not {keep}")
    folder = Folder.existing(store)
    with writer_lock(folder):
        before = set(snapshot_numbers(folder))
        # Deleting comes before any writing, which a full disk would refuse.
        deleted = _delete_expired(folder, keep)
        _clear_traces(folder)
        has_published = _compact_if_room(folder, drop_vectors)
        if has_published:
            deleted |= _delete_expired(folder, keep)
        kept = snapshot_numbers(folder)
    return {
        "snapshots_dropped": len(before - set(kept)),
        "snapshots_kept": len(kept),
        "files_deleted": len(deleted),
        "bytes_freed": sum(deleted.values()),
    }


def _compact_if_room(folder: Folder, drop_vectors: bool) -> bool:
    try:
        return compact_vectors(folder, drop_vectors)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        log.warning("the disk is too full to merge the files of vectors; the rest is done")
        sweep(folder)
        return False


def _delete_expired(folder: Folder, keep: int) -> dict[str, int]:
    """Check what stays, then drop the other snapshots, sweep, and return the deleted files' sizes."""
    expired = [number for number in _expired(folder, keep) if not is_pinned(folder, number)]
    kept = [number for number in snapshot_numbers(folder) if number not in expired]
    refuse_damage(folder, kept, to_read=_successors(folder, kept, expired))
    for number in expired:
        drop_unless_pinned(folder, number)
    return sweep(folder)


def _successors(folder: Folder, kept: list[int], expired: list[int]) -> set[str]:
    """Return the kept files in whose place an expired snapshot has another.

    Only these need be read in full: were one of them damaged, its last sound forerunner would be deleted.
    """
    needed: set[str] = set()
    for number in kept:
        needed |= _files_of(folder, number)
    successors: set[str] = set()
    for number in expired:
        successors |= needed - _files_of(folder, number)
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
    spared = {*numbers[-keep:], Snapshot.for_reading(folder).manifest.number}
    if folder.remote:
        for number, successor in pairwise(numbers):
            created = datetime.fromisoformat(Snapshot(folder, successor).manifest.created)
            if datetime.now(UTC) - created < REMOTE_GRACE:
                spared.add(number)
    return [number for number in numbers if number not in spared]


def _clear_traces(folder: Folder) -> None:
    """Clear text that no snapshot holds from its vectors' keys, and from the logs of 0.2.0 or earlier."""
    newest = Snapshot.newest(folder)
    removal = Removal.unfinished(folder)
    logs_hold_words = any(delta.holds_keys(newest.table(name)) for name in newest.manifest.tables)
    if removal or logs_hold_words or find_orphans(folder, spare_unpublished=True):
        rewrite(folder, removal or Removal())
