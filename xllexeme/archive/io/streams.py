"""Bytes from a location, unpacked and decoded within the limits."""

import bz2
import gzip
import io
import lzma
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from xllexeme.archive.options import MEGABYTE, codec
from xllexeme.archive.problems import Unreadable, too_large, undecodable
from xllexeme.common.locations import resolve

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BUFFER = 1 << 16
# Any file may unpack to this much, however well it is compressed.
FREE_BYTES = 100 * MEGABYTE
# What a line counts for besides its length, so that a file of nothing but line ends is refused soon.
_LINE_BYTES = 32


def _zstd(stream: IO[bytes]) -> Any:
    # Reddit's dumps are made with `zstd --long=31`, which is beyond the decoder's default.
    return zstd.open(stream, options={zstd.DecompressionParameter.window_log_max: 31})


DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "gz": gzip.open,
    "bz2": bz2.open,
    "xz": lzma.open,
    "zst": _zstd,
    "zstd": _zstd,
}


def open_location(location: str) -> IO[bytes]:
    """Open a local file or an object in a store, buffered and seekable."""
    if "://" not in location:
        return open(location, "rb", buffering=BUFFER)

    filesystem, path = resolve(location)
    return io.BufferedReader(filesystem.open_input_file(path), 4 * MEGABYTE)


class Meter:
    """A meter compares what one file unpacks to, through all its layers, with how much of it was read."""

    def __init__(self, ratio: int) -> None:
        self.ratio = ratio
        self.packed: IO[bytes] | None = None
        self.reached = 0
        self.unpacked = 0

    def add(self, size: int) -> None:
        """Count `size` more unpacked bytes, and refuse the file once it is over the ratio."""
        self.unpacked += size
        if self.packed and not self.packed.closed:
            self.reached = max(self.reached, self.packed.tell())
        if self.unpacked > FREE_BYTES + self.ratio * self.reached:
            raise Unreadable(
                "too_large", f"unpacks to over {self.ratio} times its size: see --max-unpack-ratio"
            )

    def watch(self, stream: IO[bytes]) -> IO[bytes]:
        """Return a stream that counts what is read through it."""
        return io.BufferedReader(_Metered(stream, self), BUFFER)


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], meter: Meter) -> None:
        # read1 hands over what came before a damaged block; read would drop it.
        self.take = stream.read1 if isinstance(stream, io.BufferedIOBase) else stream.read
        self.meter = meter

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.take(min(len(buffer), MEGABYTE))
        self.meter.add(len(data) + _LINE_BYTES * data.count(b"\n"))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """Yield the stream itself or, if it only runs forwards, a copy in a temporary file."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


def read_whole(stream: IO[bytes], limit: int) -> bytes:
    """Return the rest of a stream, and refuse it as soon as it is over `limit` bytes."""
    chunks = []
    size = 0
    while chunk := stream.read(4 * BUFFER):
        chunks.append(chunk)
        size += len(chunk)
        if size > limit:
            raise too_large(limit)
    return b"".join(chunks)


def decode(data: bytes, encoding: str) -> str:
    """Return a file's text, and refuse bytes that are plainly in another encoding."""
    text = data.decode(codec(encoding))
    # UTF-16 without a byte-order mark is valid UTF-8, full of NULs.
    if "\0" in text[:2]:
        raise undecodable()
    return text


def text_lines(stream: IO[bytes], encoding: str, limit: int) -> Iterator[str]:
    """Yield decoded lines, each ending in a line feed whatever the file's line ends are."""
    text = io.TextIOWrapper(stream, codec(encoding))
    line = text.readline(limit + 1)
    if "\0" in line[:2]:
        raise undecodable()
    while line:
        if len(line) > limit:
            raise too_large(limit)
        yield line
        line = text.readline(limit + 1)
