"""One writer at a time, and readers that clean-up can see. No lock outlives its holder.

A reader *pins* a snapshot by holding a shared lock on its file.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO
from uuid import uuid4

from xllexeme.common.errors import UserError
from xllexeme.store.folder import LOCK, Folder
from xllexeme.store.lease import lease
from xllexeme.store.snapshots import Snapshot, manifest_name

# A writer on an object store counts as dead if it has not renewed its lease for this long.
LEASE_SECONDS = 30.0
# The ending of the second name that a pinned file gets before it is replaced.
_PIN = ".pin"


@contextmanager
def writer_lock(folder: Folder) -> Iterator[None]:
    """Be the store's only writer, or raise a UserError if there is another."""
    if folder.remote:
        with lease(folder, LEASE_SECONDS):
            yield
    else:
        with open(folder.uri(LOCK), "ab") as file:
            if not _try_lock(file):
                raise folder.busy()
            yield


def pin(snapshot: Snapshot) -> IO[bytes] | None:
    """Keep `vacuum` from dropping a local snapshot for as long as the returned file is open."""
    if snapshot.folder.remote:
        return None
    name = manifest_name(snapshot.manifest.number)
    try:
        file = open(snapshot.folder.uri(name), "rb")  # noqa: SIM115
    except FileNotFoundError as error:
        raise UserError(
            f"{snapshot.folder.uri(name)} has just been dropped by `vacuum`: try again"
        ) from error
    fcntl.flock(file, fcntl.LOCK_SH)
    return file


def is_pinned(folder: Folder, number: int) -> bool:
    """Say whether a reader has this snapshot open."""
    with ExitStack() as held:
        return not _lock_out_readers(folder, number, held)


def drop_unless_pinned(folder: Folder, number: int) -> None:
    """Delete a snapshot's file, unless a reader has it open."""
    with ExitStack() as held:
        if _lock_out_readers(folder, number, held):
            for name in _names_of(folder, number):
                folder.delete(name)


def hand_on_pins(folder: Folder, number: int) -> None:
    """Call this before a snapshot's file is replaced. Readers lock the old one, so it gets a second name."""
    name = manifest_name(number)
    if not folder.remote and _is_locked(folder, name):
        # Where there are no hard links, a reader loses only its protection from `vacuum`.
        with suppress(OSError):
            os.link(folder.uri(name), folder.uri(f"{name}.{uuid4().hex[:8]}{_PIN}"))


def tidy_pins(folder: Folder) -> None:
    """Empty the replaced files that readers still lock, and delete the others."""
    if folder.remote:
        return
    for name in _second_names(folder):
        was_replaced = os.stat(folder.uri(name)).st_nlink == 1
        if was_replaced and _is_locked(folder, name):
            os.truncate(folder.uri(name), 0)
        else:
            folder.delete(name)


def _second_names(folder: Folder) -> list[str]:
    names = (f"snapshots/{entry.base_name}" for entry in folder.entries("snapshots"))
    return [name for name in names if name.endswith(_PIN)]


def _names_of(folder: Folder, number: int) -> list[str]:
    """Return the files by which a reader may have pinned a snapshot, with the current one last."""
    current = manifest_name(number)
    replaced = [name for name in _second_names(folder) if name.startswith(current)]
    return [*replaced, current]


def _lock_out_readers(folder: Folder, number: int, held: ExitStack) -> bool:
    """Try to lock all of a snapshot's files for as long as `held` is open, and say whether that worked."""
    if folder.remote:
        return True
    # An interruption can leave two names for one file, which can be locked only once.
    by_inode = {os.stat(path).st_ino: path for path in map(folder.uri, _names_of(folder, number))}
    return all(_try_lock(held.enter_context(open(path, "r+b"))) for path in by_inode.values())


def _is_locked(folder: Folder, name: str) -> bool:
    with open(folder.uri(name), "r+b") as file:
        return not _try_lock(file)


def _try_lock(file: IO[bytes]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
