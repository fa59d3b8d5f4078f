"""One writer at a time, and readers that clean-up can see. No lock outlives its holder."""

import fcntl
import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO
from uuid import uuid4

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.store.folder import LOCK, Folder
from xllexeme.store.snapshots import Snapshot, manifest_name

# An object store has no locks. A writer there keeps rewriting a lease, and is dead if it stops for this long.
LEASE_SECONDS = 30.0
_PIN = ".pin"


@contextmanager
def writer_lock(folder: Folder) -> Iterator[None]:
    with ExitStack() as held:
        if folder.remote:
            held.enter_context(_lease(folder))
        elif not _try_lock(held.enter_context(open(folder.uri(LOCK), "ab"))):
            raise _busy(folder)
        yield


def pin(snapshot: Snapshot) -> IO[bytes] | None:
    """Keep `vacuum` from dropping a local snapshot for as long as the returned file is open."""
    if snapshot.folder.remote:
        return None
    file = open(snapshot.folder.uri(manifest_name(snapshot.manifest.number)), "rb")  # noqa: SIM115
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
            for name in _pinnable(folder, number):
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
    for entry in folder.entries("snapshots"):
        if entry.base_name.endswith(_PIN) and not folder.remote:
            name = f"snapshots/{entry.base_name}"
            if _is_locked(folder, name) and os.stat(entry.path).st_nlink == 1:
                os.truncate(entry.path, 0)
            else:
                folder.delete(name)


def _pinnable(folder: Folder, number: int) -> list[str]:
    name = manifest_name(number)
    names = (f"snapshots/{entry.base_name}" for entry in folder.entries("snapshots"))
    return [*(other for other in names if other.startswith(name) and other.endswith(_PIN)), name]


def _lock_out_readers(folder: Folder, number: int, held: ExitStack) -> bool:
    names = [] if folder.remote else _pinnable(folder, number)
    # An interruption can leave two names for one file, which can be locked only once.
    paths = {os.stat(folder.uri(name)).st_ino: folder.uri(name) for name in names}
    return all(_try_lock(held.enter_context(open(path, "r+b"))) for path in paths.values())


def _is_locked(folder: Folder, name: str) -> bool:
    with open(folder.uri(name), "r+b") as file:
        return not _try_lock(file)


def _try_lock(file: IO[bytes]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def _lease(folder: Folder) -> Iterator[None]:
    beat = LEASE_SECONDS / 6
    if (seen := _holder(folder)) is not None:
        # Watching the lease change needs no agreement between two machines' clocks.
        log.info("another writer's lease is in the store; waiting to see whether it is alive")
        for _ in range(6):
            time.sleep(beat)
            if _holder(folder) not in (seen, None):
                raise _busy(folder)
    name, stopped = uuid4().hex, threading.Event()
    written = _write_lease(folder, name)
    # Of two writers that began together, the later write wins.
    time.sleep(beat / 10)
    if _holder(folder) != written:
        raise _busy(folder)

    def renew() -> None:
        while not stopped.wait(beat):
            with suppress(OSError):
                _write_lease(folder, name)

    renewing = threading.Thread(target=renew, daemon=True)
    renewing.start()
    try:
        yield
    finally:
        stopped.set()
        renewing.join()
        folder.delete(LOCK)


def _write_lease(folder: Folder, name: str) -> bytes:
    # Always of one length, since a reader asks for the size and the content in two requests.
    content = f"{name} {time.time_ns():020}".encode()
    with folder.writing(LOCK) as sink:
        sink.write(content)
    return content


def _holder(folder: Folder) -> bytes | None:
    if not folder.info(LOCK).is_file:
        return None
    try:
        return folder.read(LOCK)
    except (OSError, UserError) as error:
        # Another writer replaced or removed it between the two requests.
        raise _busy(folder) from error


def _busy(folder: Folder) -> UserError:
    return UserError(f"another run is writing to {folder.location}: try again when it has ended")
