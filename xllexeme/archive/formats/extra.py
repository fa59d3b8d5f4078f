"""Formats whose libraries come with the extra `documents`."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.problems import IO_ERROR

NEEDS_EXTRA = "needs the extra `documents`: pip install 'xllexeme[documents]'"

Read = Callable[[Entry], Iterator[Found]]


def needing(libraries: tuple[str, ...], read: Read) -> Read:
    """Return a reader that rejects each file for as long as one of these libraries is missing."""

    def read_if_installed(entry: Entry) -> Iterator[Found]:
        if all(map(find_spec, libraries)):
            yield from read(entry)
        else:
            # The fault is the system's, so a store keeps what it has of the file and tries it again.
            yield entry.reject(IO_ERROR, NEEDS_EXTRA)

    return read_if_installed
