"""A large file of records with most of them dropped, so that its reader gets further in the time."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

from xllexeme.archive.entries import Entry
from xllexeme.archive.io.file_names import extensions_of, without_compression
from xllexeme.archive.options import MEGABYTE
from xllexeme.inspection.sampling.bzip2 import has_windows, windows
from xllexeme.inspection.sampling.coverage import Coverage

BLOCK = 1 << 16
# A run is about a block long. The more files there are, the fewer runs each gives.
MOST_RUNS = 96
_FEWEST_RUNS = 8
# A stream that has to be read through would otherwise end with nothing seen but its head.
_LONGEST_GAP = 8 * MEGABYTE
_BETWEEN_OBJECTS = re.compile(rb"\}\r?\n(?=\{)")
_LINE_END = re.compile(rb"\n")
# A record begins where one of these ends.
_BOUNDARIES = {
    "jsonl": _BETWEEN_OBJECTS,
    "json": _BETWEEN_OBJECTS,
    "table": _LINE_END,
    "conllu": re.compile(rb"\n(?=# newdoc)"),
    "vertical": re.compile(rb"\n(?=<(?:text|doc|document|article|speech)[ >])"),
    "warc": re.compile(rb"\r\n\r\n(?=WARC/1\.[01]\r\n)"),
}


class Blocks(io.RawIOBase):
    """Blocks of bytes from an iterator read as a stream."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = filter(None, blocks)
        self._rest = b""

    def readable(self) -> bool:
        """Say that the stream can be read."""
        return True

    def readinto(self, buffer: Any) -> int:
        """Fill the buffer from the next block, and return how many bytes that gave."""
        block = self._rest or next(self._blocks, b"")
        size = min(len(block), len(buffer))
        buffer[:size] = block[:size]
        self._rest = block[size:]
        return size


def can_be_thinned(entry: Entry, format: str) -> bool:
    """Say whether the start of a record can be found anywhere in a file's bytes."""
    extensions = extensions_of(entry.path)
    if format == "table" and not (extensions and extensions.content in ("csv", "tsv", "tab")):
        return False
    return format in _BOUNDARIES and b"\0" not in "\n".encode(entry.options.encoding)


def thinned(entry: Entry, format: str, size: int, coverage: Coverage) -> Entry:
    """Return an entry for runs of records from all over a file of about `size` unpacked bytes."""

    @contextmanager
    def opener(_: str) -> Iterator[IO[bytes]]:
        if format != "table" and has_windows(entry):
            yield io.BufferedReader(Blocks(_whole_records(windows(entry), format)), BLOCK)
            return
        with entry.open() as stream:
            gap = size // max(MOST_RUNS // coverage.listed, _FEWEST_RUNS) - BLOCK
            yield io.BufferedReader(Blocks(_runs(stream, format, gap, coverage)), BLOCK)

    return replace(entry, path=without_compression(entry.path), opener=opener)


def _whole_records(stretches: Iterator[bytes], format: str) -> Iterator[bytes]:
    """Yield the first whole records of each stretch. The first stretch is the start of the file."""
    boundary = _BOUNDARIES[format]
    for number, stretch in enumerate(stretches):
        first = boundary.search(stretch)
        start = first.end() if first and number else 0
        if last := boundary.search(stretch, start + BLOCK):
            yield stretch[start : last.end()]


def _runs(stream: IO[bytes], format: str, gap: int, coverage: Coverage) -> Iterator[bytes]:
    # A line end within quotation marks ends no row, so a table's marks have to be counted.
    is_table = format == "table"
    can_jump = stream.seekable() and not is_table
    if not can_jump:
        gap = min(gap, _LONGEST_GAP)
    is_kept = True
    to_go = 2 * BLOCK
    quotes = 0
    while block := stream.read(BLOCK):
        to_go -= len(block)
        boundary = _boundary(block, format, quotes) if to_go <= 0 else None
        if is_table:
            quotes += _quotes_in(block)
        if boundary is not None:
            yield block[:boundary] if is_kept else block[boundary:]
            is_kept = not is_kept
            to_go = BLOCK if is_kept else gap
        elif is_kept:
            yield block
        if not is_kept and coverage.seconds_left < 0:
            return
        if not is_kept and can_jump and to_go > 0:
            stream.seek(to_go, io.SEEK_CUR)
            to_go = 0


def _boundary(block: bytes, format: str, quotes: int) -> int | None:
    """Return where the first record begins in a block that has this many quotation marks before it."""
    counted = 0
    for match in _BOUNDARIES[format].finditer(block):
        if format == "table":
            quotes += _quotes_in(block[counted : match.end()])
            counted = match.end()
        if quotes % 2 == 0:
            return match.end()
    return None


def _quotes_in(data: bytes) -> int:
    quotes = data.count(b'"')
    return quotes - data.count(b'\\"') if quotes and b"\\" in data else quotes
