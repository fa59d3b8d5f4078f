"""Zip and tar files, read in place like folders. Nothing is ever extracted under a member's own name."""

import posixpath
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import IO, Any, NamedTuple

from xllexeme.archive.documents import Rejection
from xllexeme.archive.entries import Entry
from xllexeme.archive.io.kinds import is_hidden, kind_of
from xllexeme.archive.io.streams import seekable
from xllexeme.archive.listing.sorting import select
from xllexeme.archive.metadata.catalog import Catalog, first_row, tables_above
from xllexeme.archive.problems import Unreadable, printable, rejection


class Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], Any]
    # Whether it may give more bytes than it takes up, as a packed, sparse or linked file does.
    expands: bool


def part_sizes(stream: IO[bytes], format: str) -> list[int]:
    """The unpacked size of each member."""
    return [member.size for member in (_zip_members(stream) if format == "zip" else _tar_members(stream))]


def unpack(entry: Entry) -> Iterator[Entry | Rejection]:
    """The entries of a container, each valid until the next is asked for."""
    with ExitStack() as stack:
        members, faults = _members(entry, stack)
        # A name given twice is an update: the later member holds, as it does for tar itself.
        numbers = {
            f"{entry.path}/{name}": n for n, member in enumerate(members) if (name := _visible(member))
        }
        by_path = {path: members[number] for path, number in numbers.items()}
        mine = {path for path, n in numbers.items() if entry.start <= n < (entry.stop or len(members))}

        @contextmanager
        def opener(path: str) -> Iterator[IO[bytes]]:
            with by_path[path].open() as stream:
                yield entry.meter.watch(stream) if by_path[path].expands else stream

        inner = replace(entry, opener=opener, start=0, stop=None)
        selection = select(by_path, inner.read)
        yield from (rejected for rejected in selection.rejections if rejected.file in mine)
        catalogs = {}
        for path in (path for paths in selection.tables.values() for path in paths):
            try:
                with inner.open(path) as stream:
                    catalogs[path] = Catalog(stream, path, entry.options)
            except Exception as error:
                yield from [rejection(path, error)] if path in mine else []
        for path in (path for path in selection.formats if path in mine):
            own = [catalogs[table] for table in tables_above(path, selection.tables) if table in catalogs]
            tables = [*entry.catalogs, *own]
            row = first_row(tables, path) or entry.row
            yield replace(inner, path=path, row=row, catalogs=tables, pages=selection.pages.get(path, ()))
        if faults and entry.stop is None:
            yield rejection(entry.path, faults[0], f"after {len(members)} files")


def _visible(member: Member) -> str:
    """A member's name with forward slashes, or nothing if it is hidden."""
    name = printable(posixpath.normpath(member.name.replace("\\", "/")).lstrip("/"))
    return "" if any(is_hidden(part) and part != ".." for part in name.split("/")) else name


def _members(entry: Entry, stack: ExitStack) -> tuple[list[Member], list[Exception]]:
    """The members, as far as a damaged tar file goes, and what stopped it."""
    stream = stack.enter_context(entry.open())
    if kind_of(entry.path).format == "zip":
        return list(_zip_members(stack.enter_context(seekable(stream)))), []
    members: list[Member] = []
    faults: list[Exception] = []
    if not stream.seekable():
        # A table or a METS file may come after the files that it describes, so one pass would not do.
        packed, stream = stream, stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        try:
            shutil.copyfileobj(packed, stream)
        except Unreadable:
            raise
        except Exception as error:
            faults.append(error)
        stream.seek(0)
    try:
        members.extend(_tar_members(stream))
    except tarfile.TarError as error:
        faults.append(error)
    return members, faults


def _zip_members(stream: IO[bytes]) -> Iterator[Member]:
    archive = zipfile.ZipFile(stream)
    for info in archive.infolist():
        if not info.is_dir():
            yield Member(info.filename, info.file_size, partial(archive.open, info), True)


def _tar_members(stream: IO[bytes]) -> Iterator[Member]:
    archive = tarfile.TarFile(fileobj=stream)
    for info in archive:
        if info.isfile() or info.islnk():
            yield Member(
                info.name, info.size, partial(archive.extractfile, info), info.issparse() or info.islnk()
            )
    # tarfile takes a cut or damaged header for the end.
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("the tar file is cut short or damaged")
