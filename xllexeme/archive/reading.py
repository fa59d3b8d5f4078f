"""Sources to pieces that can be read side by side, and pieces to documents."""

import posixpath
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import IO, NamedTuple

from xllexeme.archive import containers
from xllexeme.archive.documents import Document, Rejection
from xllexeme.archive.entries import Entry
from xllexeme.archive.io.kinds import CONTAINERS, kind_of
from xllexeme.archive.io.streams import Meter, open_location
from xllexeme.archive.listing.sources import Source
from xllexeme.archive.metadata.catalog import cached_catalog
from xllexeme.archive.options import MEGABYTE, ReadOptions, is_utf8
from xllexeme.archive.problems import IO_ERROR, rejection
from xllexeme.common.errors import UserError

PIECE_BYTES = 16 * MEGABYTE
MAX_NESTING = 3
_USUAL_RATIO = 4
_MOST_SHARES = 8


class Piece(NamedTuple):
    """A part of a source, of about `size` unpacked bytes: a range of its bytes, row groups or members."""

    source: Source
    size: int
    start: int = 0
    stop: int | None = None
    # Which of how many readers of the same range this is. Each keeps its share of the documents.
    share: int = 0
    shares: int = 1


def split(archive: str, source: Source, options: ReadOptions, piece_bytes: int = PIECE_BYTES) -> list[Piece]:
    """Cut a large source into pieces. A compressed stream has to be read from its start, and stays whole."""
    format, compression = kind_of(source.path)
    size = source.size * (_USUAL_RATIO if compression or format in ("zip", "parquet") else 1)
    if compression or size <= piece_bytes:
        return [Piece(source, size)]
    if format == "jsonl" and is_utf8(options.encoding):
        starts = range(0, size, piece_bytes)
        return [Piece(source, min(piece_bytes, size - at), at, at + piece_bytes) for at in starts]
    if format not in (*CONTAINERS, "parquet"):
        return [Piece(source, size)]
    try:
        with open_location(f"{_root(archive, source)}/{source.path}") as stream:
            sizes = _part_sizes(stream, format)
    except Exception:  # Reading it whole will name the fault.
        return [Piece(source, size)]
    pieces, start, size = [], 0, 0
    for stop, part in enumerate(sizes, 1):
        size += part
        if size >= piece_bytes and stop < len(sizes):
            pieces.append(Piece(source, size, start, stop))
            start, size = stop, 0
    return [*pieces, Piece(source, size, start)]


def share_out(pieces: Sequence[Piece], cores: int) -> list[Piece]:
    """Let several cores read a piece that could not be cut and would keep the others waiting.

    Each reads all of it, which costs little beside analysing the text.
    """
    fair = max(sum(piece.size for piece in pieces) // cores, 2 * PIECE_BYTES)
    counts = (max(1, min(round(piece.size / fair), _MOST_SHARES)) for piece in pieces)
    return [
        piece._replace(size=piece.size // count, share=share, shares=count) if count > 1 else piece
        for piece, count in zip(pieces, counts, strict=True)
        for share in range(count)
    ]


def read(
    archive: str, piece: Piece, options: ReadOptions, forgiven: Sequence[str] = ()
) -> Iterator[Document | Rejection]:
    """Every document of a piece, kept or rejected. A bad file is a rejection, never an error.

    A document whose fault is among the `forgiven`, no_date or bad_date, is kept as UNDATED.
    """
    source = piece.source
    meter = Meter(options.max_unpack_ratio)

    def opener(path: str) -> IO[bytes]:
        meter.packed = open_location(f"{_root(archive, source)}/{path}")
        return meter.packed

    try:
        catalogs = [cached_catalog(location, stamp, options) for location, stamp in source.tables]
    except UserError as error:  # The table was sound when the archive was listed.
        return iter([Rejection(source.path, IO_ERROR, str(error))])
    entry = Entry(
        source.path, opener, options, meter, source.row or {}, catalogs, source.pages, piece.start, piece.stop
    )
    entry.forgiven = forgiven
    return _read(entry, 0) if piece.shares == 1 else _share(_read(entry, 0), piece)


def _share(everything: Iterator[Document | Rejection], piece: Piece) -> Iterator[Document | Rejection]:
    for number, found in enumerate(everything):
        is_own_fault = isinstance(found, Rejection) and found.kind == IO_ERROR
        if is_own_fault or number % piece.shares == piece.share:
            yield found


def _read(entry: Entry, depth: int) -> Iterator[Document | Rejection]:
    format = kind_of(entry.path).format
    # Outside the `try`, since a missing library is no fault of the file.
    reader = None if format in CONTAINERS else import_module(f"xllexeme.archive.formats.{format}")
    count = 0
    try:
        if reader:
            for found in reader.read(entry):
                count += 1
                yield found
        elif depth == MAX_NESTING:
            yield entry.reject("too_deep", f"lies within {MAX_NESTING} other zip or tar files: unpack it")
        else:
            for member in containers.unpack(entry):
                yield from _read(member, depth + 1) if isinstance(member, Entry) else [member]
    except Exception as error:  # Each library has errors of its own for a damaged file.
        yield rejection(entry.path, error, f"the rest, after {count} documents" if count else "")


def _root(archive: str, source: Source) -> str:
    return posixpath.dirname(archive) if source.alone else archive


def _part_sizes(stream: IO[bytes], format: str) -> list[int]:
    if format in CONTAINERS:
        return containers.part_sizes(stream, format)
    from xllexeme.archive.formats import parquet

    return parquet.part_sizes(stream)
