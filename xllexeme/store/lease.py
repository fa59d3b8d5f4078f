"""The writer's lock on an object store, which has no locks: a file that its holder keeps rewriting."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import uuid4

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.store.folder import LOCK, Folder

# How often a lease is renewed within the time after which its holder counts as dead.
_RENEWALS = 6


@contextmanager
def lease(folder: Folder, seconds: float) -> Iterator[None]:
    """Hold the store's lease, or raise a UserError if another writer renews it within `seconds`."""
    interval = seconds / _RENEWALS
    _wait_out_holder(folder, interval)
    holder = uuid4().hex
    written = _write(folder, holder)
    # Of two writers that began together, the later write wins.
    time.sleep(interval / 10)
    if _read(folder) != written:
        raise folder.busy()

    stopped = threading.Event()

    def renew() -> None:
        while not stopped.wait(interval):
            with suppress(OSError):
                _write(folder, holder)

    renewing = threading.Thread(target=renew, daemon=True)
    renewing.start()
    try:
        yield
    finally:
        stopped.set()
        renewing.join()
        folder.delete(LOCK)


def _wait_out_holder(folder: Folder, interval: float) -> None:
    seen = _read(folder)
    if seen is None:
        return
    # Watching the lease change needs no agreement between two machines' clocks.
    log.info("another writer's lease is in the store; waiting to see whether it is alive")
    for _ in range(_RENEWALS):
        time.sleep(interval)
        if _read(folder) not in (seen, None):
            raise folder.busy()


def _write(folder: Folder, holder: str) -> bytes:
    # Always of one length, since a reader asks for the size and the content in two requests.
    content = f"{holder} {time.time_ns():020}".encode()
    with folder.writing(LOCK) as sink:
        sink.write(content)
    return content


def _read(folder: Folder) -> bytes | None:
    if not folder.info(LOCK).is_file:
        return None
    try:
        return folder.read(LOCK)
    except (OSError, UserError) as error:
        # Another writer replaced or removed it between the two requests.
        raise folder.busy() from error
