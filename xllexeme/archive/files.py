"""A file that is ready to be read, whether it lies in a folder or in a container."""

from collections.abc import Sequence
from typing import NamedTuple

from xllexeme.archive.entries import Entry
from xllexeme.archive.kinds import METADATA, UNNAMED, kind_of
from xllexeme.archive.listing.selection import unsupported
from xllexeme.archive.sniffing import sniff


class File(NamedTuple):
    """A file is an entry of `size` bytes, and the files that it may be a copy of."""

    entry: Entry
    size: int
    originals: Sequence["File"] = ()
    # Whether it is a page that a METS file reads and dates.
    in_issue: bool = False


def format_of(entry: Entry) -> str:
    """Return the key of a file's format. A file is opened only if its name has no extension."""
    format = kind_of(entry.path).format
    if format == METADATA:  # The selection found that it holds texts.
        return "table"
    if format != UNNAMED:
        return format
    with entry.open() as stream:
        sniffed = sniff(stream)
    if sniffed is None:
        raise unsupported()
    return sniffed
