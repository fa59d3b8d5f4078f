"""Ways to cut a large file into ranges that can be read side by side."""

from collections.abc import Callable, Sequence
from typing import IO, NamedTuple

from xllexeme.archive.options import ReadOptions


class LargeFile(NamedTuple):
    """A large file has about `size` unpacked bytes, and is wanted in pieces of about `piece_bytes`."""

    open: Callable[[], IO[bytes]]
    size: int
    piece_bytes: int
    options: ReadOptions


class Range(NamedTuple):
    """A range counts bytes, row groups or members, as its format has it, and holds about `size` bytes."""

    size: int
    start: int = 0
    stop: int | None = None


Cut = Callable[[LargeFile], list[Range]]


def by_bytes(file: LargeFile) -> list[Range]:
    """Return equal ranges of bytes, for a reader that can find the next record from any offset."""
    return [
        Range(min(file.piece_bytes, file.size - start), start, start + file.piece_bytes)
        for start in range(0, file.size, file.piece_bytes)
    ]


def by_parts(part_sizes: Sequence[int], piece_bytes: int) -> list[Range]:
    """Return ranges of whole parts, such as row groups or members. The last range is open-ended."""
    ranges = []
    start = 0
    size = 0
    for stop, part_size in enumerate(part_sizes, 1):
        size += part_size
        if size >= piece_bytes and stop < len(part_sizes):
            ranges.append(Range(size, start, stop))
            start = stop
            size = 0
    return [*ranges, Range(size, start)]
