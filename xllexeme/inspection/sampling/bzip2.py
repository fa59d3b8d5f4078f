"""Blocks from all over a bzip2 file. It is too slow to be read through, but each block stands alone."""

import bz2
import io
from collections.abc import Iterator
from contextlib import suppress

from xllexeme.archive.entries import Entry
from xllexeme.archive.kinds import kind_of
from xllexeme.archive.options import MEGABYTE
from xllexeme.inspection.sampling.order import spread

# No block is larger, packed or, as a rule, unpacked.
WINDOW_BYTES = MEGABYTE
_MOST_WINDOWS = 48
_BLOCK_MAGIC = 0x314159265359
_STEP = 1 << 16


def has_windows(entry: Entry) -> bool:
    """Say whether a file is bzip2, and large enough to be entered at several places."""
    if kind_of(entry.path).compression != "bz2":
        return False
    with entry.opener(entry.path) as packed:
        return packed.seekable() and packed.seek(0, io.SEEK_END) > 8 * WINDOW_BYTES


def windows(entry: Entry) -> Iterator[bytes]:
    """Yield stretches of unpacked bytes that begin and end anywhere. The first is the file's start."""
    with entry.opener(entry.path) as packed:
        size = packed.seek(0, io.SEEK_END)
        count = min(size // WINDOW_BYTES, _MOST_WINDOWS)
        for number in spread(range(count)):
            packed.seek(number * (size - WINDOW_BYTES) // (count - 1))
            yield _unpacked(_from_first_block(packed.read(2 * WINDOW_BYTES)))


def _from_first_block(data: bytes) -> bytes:
    """Return the data from its first block on, moved to the start of a byte. Blocks begin at any bit."""
    starts = []
    for shift in range(8):
        # Whatever the shift, the magic number fills five whole bytes.
        whole_bytes = (_BLOCK_MAGIC << (8 - shift)).to_bytes(7)[1:6]
        if (position := data.find(whole_bytes, 1)) > 0:
            starts.append((position - 1, shift))
    if not starts:
        return b""
    start, shift = min(starts)
    rest = data[start:]
    return (int.from_bytes(rest) << shift).to_bytes(len(rest) + 1)[1:]


def _unpacked(blocks: bytes) -> bytes:
    decompressor = bz2.BZ2Decompressor()
    unpacked = bytearray()
    # The checksum at the end of a stream covers blocks that were not read.
    with suppress(OSError, EOFError):
        chunk = decompressor.decompress(b"BZh9" + blocks, _STEP)
        while chunk:
            unpacked += chunk
            if len(unpacked) >= WINDOW_BYTES * 3 // 4:
                break
            chunk = decompressor.decompress(b"", _STEP)
    return bytes(unpacked)
