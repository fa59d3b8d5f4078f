"""The writer's lock on an object store, which has no locks: a file that its holder keeps rewriting."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import uuid4

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.store.conditional import unsupported
from xllexeme.store.folder import LOCK, Folder

# How often a lease is renewed within the time after which its holder counts as dead.
_RENEWALS = 6
# The leases that this process has taken, by their store's location.
_taken: dict[str, "_Lease"] = {}


@contextmanager
def lease(folder: Folder, seconds: float) -> Iterator[None]:
    """Hold the store's lease, or raise a UserError if another writer renews it within `seconds`."""
    interval = seconds / _RENEWALS
    own = _Lease(folder)
    own.take(interval)
    stopped = threading.Event()

    def keep_renewing() -> None:
        while not stopped.wait(interval):
            with suppress(OSError, UserError):
                own.renew()

    renewing = threading.Thread(target=keep_renewing, daemon=True)
    renewing.start()
    _taken[folder.location] = own
    try:
        own.check_conditional_writes()
        yield
    finally:
        _taken.pop(folder.location, None)
        stopped.set()
        renewing.join()
        own.release()


def confirm_lease(folder: Folder) -> None:
    """Raise a UserError if this process took the store's lease and another writer has had it since."""
    own = _taken.get(folder.location)
    if own and not own.renew():
        raise UserError(
            f"another writer took over {folder.location} while this one was stalled or cut off: run it again"
        )


class _Lease:
    """One writer's claim. Once it is found lost, the file is another's and is left alone."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._holder = uuid4().hex.encode()
        self._is_lost = False
        self._turn = threading.Lock()

    def take(self, interval: float) -> None:
        if self._create():
            return
        _wait_out_holder(self._folder, interval)
        self._write(self._folder)
        # Of two writers that take over together, the later write wins.
        time.sleep(interval / 10)
        if not self._is_ours():
            raise self._folder.busy()

    def check_conditional_writes(self) -> None:
        """Refuse a server that lets the file be created a second time."""
        with self._turn:
            if self._create():
                raise unsupported(self._folder.location, "the server ignores the condition")

    def renew(self) -> bool:
        with self._turn:
            is_ours = self._is_ours()
            if is_ours:
                self._write(self._folder)
            return is_ours

    def release(self) -> None:
        # A lease that is left behind runs out, so a failure here must not hide how the work went.
        with suppress(OSError, UserError):
            if self._is_ours():
                self._folder.delete(LOCK)

    def _is_ours(self) -> bool:
        if not (_read(self._folder) or b"").startswith(self._holder):
            self._is_lost = True
        return not self._is_lost

    def _create(self) -> bool:
        try:
            self._write(self._folder.create_only())
        except FileExistsError:
            return False
        return True

    def _write(self, folder: Folder) -> None:
        with folder.writing(LOCK) as sink:
            # Always of one length, since a reader asks for the size and the content in two requests.
            sink.write(b"%s %020d" % (self._holder, time.time_ns()))


def _wait_out_holder(folder: Folder, interval: float) -> None:
    # Watching the lease change needs no agreement between two machines' clocks.
    log.info("another writer's lease is in the store; waiting to see whether it is alive")
    try:
        seen = _read(folder)
        for _ in range(_RENEWALS):
            time.sleep(interval)
            if _read(folder) not in (seen, None):
                raise folder.busy()
    except OSError as error:
        # Another writer replaced it between the two requests of a read.
        raise folder.busy() from error


def _read(folder: Folder) -> bytes | None:
    try:
        return folder.read(LOCK)
    except UserError:
        return None
