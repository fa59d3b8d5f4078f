"""Sources to pieces that can be read side by side, and pieces to documents."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import IO, NamedTuple

from xllexeme.archive import twin_containers
from xllexeme.archive.copies import Wording, repeats, wording_of
from xllexeme.archive.documents import Document, Rejection
from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.files import File, format_of
from xllexeme.archive.formats.cutting import LargeFile
from xllexeme.archive.formats.members import Contents
from xllexeme.archive.formats.registry import FORMATS
from xllexeme.archive.io.streams import Meter, open_location
from xllexeme.archive.kinds import kind_of
from xllexeme.archive.listing.metadata_tables import cached_catalog
from xllexeme.archive.listing.sources import Source
from xllexeme.archive.listing.twins import CONTAINERS
from xllexeme.archive.options import MEGABYTE, ReadOptions
from xllexeme.archive.problems import IO_ERROR, Skip, rejection
from xllexeme.archive.skips import COPY, Skips, skipped_file
from xllexeme.common.errors import UserError

PIECE_BYTES = 16 * MEGABYTE
MAX_NESTING = 3
# How many times its size a compressed file is taken to unpack to.
_USUAL_RATIO = 4
_MOST_PORTIONS = 8


class Piece(NamedTuple):
    """A piece is a range of a source's bytes, row groups or members, of about `size` unpacked bytes."""

    source: Source
    size: int
    start: int = 0
    stop: int | None = None
    # Which of how many readers of the same range this is. Each keeps its portion of the documents.
    portion: int = 0
    portions: int = 1


def split(archive: str, source: Source, options: ReadOptions, piece_bytes: int = PIECE_BYTES) -> list[Piece]:
    """Cut a large source into pieces. A compressed stream has to be read from its start, and stays whole."""
    size = unpacked_size(source.path, source.size)
    # Each piece of a container would unpack those that it is compared with.
    if size <= piece_bytes or any(kind_of(file.path).compression for file in (source, *source.originals)):
        return [Piece(source, size)]
    try:
        entry = file_of(archive, source._replace(tables=(), originals=()), options).entry
        cut = FORMATS[format_of(entry)].cut
        if cut is None:
            return [Piece(source, size)]
        opener = partial(open_location, f"{_root(archive, source)}/{source.path}")
        ranges = cut(LargeFile(opener, size, piece_bytes, options))
    except Exception:  # Reading it whole will name the fault.
        return [Piece(source, size)]
    return [Piece(source, part.size, part.start, part.stop) for part in ranges]


def unpacked_size(path: str, size: int) -> int:
    """Estimate what a file of `size` bytes unpacks to."""
    kind = kind_of(path)
    is_packed = kind.compression or (kind.format in FORMATS and FORMATS[kind.format].is_packed)
    return size * _USUAL_RATIO if is_packed else size


def divide_among_cores(pieces: Sequence[Piece], cores: int) -> list[Piece]:
    """Let several cores read a piece that could not be cut and would keep the others waiting.

    Each reads all of it, which costs little beside analysing the text.
    """
    fair_size = max(sum(piece.size for piece in pieces) // cores, 2 * PIECE_BYTES)
    divided = []
    for piece in pieces:
        count = min(round(piece.size / fair_size), _MOST_PORTIONS)
        if count <= 1:
            divided.append(piece)
            continue
        for portion in range(count):
            divided.append(piece._replace(size=piece.size // count, portion=portion, portions=count))
    return divided


def read(
    archive: str, piece: Piece, options: ReadOptions, forgiven: Sequence[str] = (), skips: Skips | None = None
) -> Iterator[Document | Rejection]:
    """Return every document of a piece, kept or rejected. A bad file is a rejection, never an error.

    A document whose fault is among the `forgiven`, no_date or bad_date, is kept as UNDATED. What is left out
    on purpose is only counted, in `skips`.
    """
    try:
        file = file_of(archive, piece.source, options, forgiven)
    except UserError as error:  # The table was sound when the archive was listed.
        return iter([Rejection(piece.source.path, IO_ERROR, str(error))])
    file.entry.start = piece.start
    file.entry.stop = piece.stop
    everything = read_file(file)
    if piece.portions > 1:
        everything = _portion(everything, piece)
    return _without_skips(everything, Skips() if skips is None else skips)


def file_of(archive: str, source: Source, options: ReadOptions, forgiven: Sequence[str] = ()) -> File:
    """Return a source ready to be read, with its tables loaded."""
    meter = Meter(options.max_unpack_ratio)

    def opener(path: str) -> IO[bytes]:
        meter.packed = open_location(f"{_root(archive, source)}/{path}")
        return meter.packed

    entry = Entry(
        source.path,
        opener,
        options,
        meter,
        row=source.row or {},
        catalogs=[cached_catalog(table, options) for table in source.tables],
        pages=source.pages,
        forgiven=forgiven,
        is_numbered=source.is_numbered,
    )
    originals = [file_of(archive, original, options) for original in source.originals]
    return File(entry, source.size, originals, source.in_issue)


def read_file(file: File, depth: int = 0) -> Iterator[Found]:
    """Yield the documents, rejections and skips of a file that lies within `depth` containers."""
    if not is_copy(file, depth):
        yield from _read(file, depth)
    elif not file.entry.start:
        yield skipped_file(file.entry.path, COPY)


def _without_skips(everything: Iterator[Found], skips: Skips) -> Iterator[Found]:
    for found in everything:
        if isinstance(found, Skip):
            skips.add(found)
        else:
            yield found


def _portion(everything: Iterator[Found], piece: Piece) -> Iterator[Found]:
    for number, found in enumerate(everything):
        # The other readers of this range may not meet the same fault of the system.
        is_io_error = isinstance(found, Rejection) and found.kind == IO_ERROR
        if is_io_error or number % piece.portions == piece.portion:
            yield found


def is_copy(file: File, depth: int) -> bool:
    """Say whether a file's text is that of one which is preferred to it, and which will be kept."""
    # Containers are compared member by member.
    if not file.originals or kind_of(file.entry.path).format in CONTAINERS:
        return False

    def wording(of: File) -> Wording:
        entry = replace(of.entry, start=0, stop=None, forgiven=("no_date", "bad_date"))
        return wording_of(_read(File(entry, of.size), depth))

    copy = wording(file)
    for original in file.originals:
        theirs = wording(original)
        will_be_kept = theirs.is_dated or original.in_issue or "no_date" in file.entry.forgiven
        if (will_be_kept or not copy.is_dated) and repeats(copy, theirs):
            return True
    return False


def _read(file: File, depth: int) -> Iterator[Found]:
    entry = file.entry
    is_empty = True
    documents = 0
    try:
        key = format_of(entry)
        for found in _read_as(key, file, depth):
            is_empty = False
            if not isinstance(found, Skip):
                documents += 1
            if isinstance(found, Document) and not found.format:
                found.format = key
            yield found
        if is_empty and not (entry.start or entry.stop):
            yield skipped_file(entry.path, "no_documents")
    except ImportError:  # A missing library is no fault of the file.
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        is_partly_read = documents and FORMATS[key].read
        yield rejection(entry.path, error, f"the rest, after {documents} documents" if is_partly_read else "")


def _read_as(key: str, file: File, depth: int) -> Iterator[Found]:
    entry = file.entry
    format = FORMATS[key]
    if format.read:
        yield from format.read(entry)
    elif depth == MAX_NESTING:
        yield entry.reject("too_deep", f"lies within {MAX_NESTING} other zip or tar files: unpack it")
    else:
        with twin_containers.opened(file, _open_members) as members:
            for member in members:
                if isinstance(member, File):
                    yield from read_file(member, depth + 1)
                else:
                    yield member


def _open_members(entry: Entry) -> AbstractContextManager[Contents]:
    open_members = FORMATS[format_of(entry)].open_members
    assert open_members, "a format without a reader is a container"
    return open_members(entry)


def _root(archive: str, source: Source) -> str:
    return posixpath.dirname(archive) if source.alone else archive
