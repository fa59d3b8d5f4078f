"""The members of zip and tar files, opened in place. Nothing is ever extracted under a member's own name."""

import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO, Any, NamedTuple

from xllexeme.archive.entries import Entry
from xllexeme.archive.formats.cutting import LargeFile, Range, by_parts
from xllexeme.archive.io.streams import seekable
from xllexeme.archive.problems import Unreadable


class Member(NamedTuple):
    """A member is a file within a container."""

    name: str
    size: int
    open: Callable[[], Any]
    # Whether it may give more bytes than it takes up, as a packed, sparse or linked file does.
    expands: bool


class Contents(NamedTuple):
    """The contents of a container are its members, as far as a damaged one goes, and what stopped it."""

    members: list[Member]
    fault: Exception | None = None


@contextmanager
def open_zip(entry: Entry) -> Iterator[Contents]:
    """Yield a zip file's members, which can be opened until the block ends."""
    with entry.open() as packed, seekable(packed) as stream:
        yield Contents(list(_zip_members(stream)))


@contextmanager
def open_tar(entry: Entry) -> Iterator[Contents]:
    """Yield a tar file's members, which can be opened until the block ends."""
    with ExitStack() as stack:
        stream = stack.enter_context(entry.open())
        fault = None
        if not stream.seekable():
            # A table or a METS file may come after the files that it describes, so one pass would not do.
            copy = stack.enter_context(tempfile.TemporaryFile())
            fault = _copy_until_fault(stream, copy)
            stream = copy
        members: list[Member] = []
        try:
            members.extend(_tar_members(stream))
        except tarfile.TarError as error:
            fault = fault or error
        yield Contents(members, fault)


def cut_zip(file: LargeFile) -> list[Range]:
    """Return ranges of a zip file's members."""
    with file.open() as stream:
        return by_parts([member.size for member in _zip_members(stream)], file.piece_bytes)


def cut_tar(file: LargeFile) -> list[Range]:
    """Return ranges of a tar file's members."""
    with file.open() as stream:
        return by_parts([member.size for member in _tar_members(stream)], file.piece_bytes)


def _copy_until_fault(stream: IO[bytes], copy: IO[bytes]) -> Exception | None:
    """Copy what can be read, rewind the copy, and return the damage that ended it early, if any."""
    fault = None
    try:
        shutil.copyfileobj(stream, copy)
    except Unreadable:
        raise
    except Exception as error:
        fault = error
    copy.seek(0)
    return fault


def _zip_members(stream: IO[bytes]) -> Iterator[Member]:
    archive = zipfile.ZipFile(stream)
    for info in archive.infolist():
        if not info.is_dir():
            yield Member(info.filename, info.file_size, partial(archive.open, info), expands=True)


def _tar_members(stream: IO[bytes]) -> Iterator[Member]:
    archive = tarfile.TarFile(fileobj=stream)
    for info in archive:
        if info.isfile() or info.islnk():
            expands = info.issparse() or info.islnk()
            yield Member(info.name, info.size, partial(archive.extractfile, info), expands)
    # tarfile takes a cut or damaged header for the end.
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("the tar file is cut short or damaged")
