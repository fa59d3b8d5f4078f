"""The members of zip and tar files, opened in place. Nothing is ever extracted under a member's own name."""

import shutil
import struct
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO, Any, NamedTuple

from xllexeme.archive.entries import Entry
from xllexeme.archive.formats.cutting import LargeFile, Range, by_parts
from xllexeme.archive.io.streams import seekable
from xllexeme.archive.problems import Unreadable

_UTF8_FLAG = 0x800
# Some programs repeat a name as UTF-8 in an extra field of this type.
_UNICODE_PATH = 0x7075


class Member(NamedTuple):
    """A member is a file within a container."""

    name: str
    size: int
    open: Callable[[], Any]
    # Whether it may give more bytes than it takes up, as a packed, sparse or linked file does.
    expands: bool
    # The bytes of a name in an unknown code page, of which `name` is only a first reading.
    undecoded_name: bytes = b""
    # Whether it is a symbolic link, a pipe or a device, and has no content.
    is_special: bool = False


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
            fault = copy_until_fault(stream, copy)
            stream = copy
        members: list[Member] = []
        try:
            members.extend(tar_members(stream))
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
        return by_parts([member.size for member in tar_members(stream)], file.piece_bytes)


def copy_until_fault(stream: IO[bytes], copy: IO[bytes]) -> Exception | None:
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
            member = Member(info.filename, info.file_size, partial(archive.open, info), expands=True)
            is_decoded = info.flag_bits & _UTF8_FLAG or info.orig_filename.isascii()
            yield member if is_decoded else _named(member, _zip_name(info))


def _zip_name(info: zipfile.ZipInfo) -> bytes:
    """Return the bytes of a name that is not marked as UTF-8, or of its repetition in an extra field."""
    name = info.orig_filename.encode("cp437")
    # The field has a version, the checksum of the name that it stands for, and then the new name.
    start = info.extra.find(struct.pack("<BI", 1, zlib.crc32(name)))
    if start >= 4:
        kind, size = struct.unpack_from("<HH", info.extra, start - 4)
        if kind == _UNICODE_PATH:
            return info.extra[start + 5 : start + size] or name
    return name


def _named(member: Member, name: bytes) -> Member:
    """Give a member a name in bytes. Many programs write UTF-8 without saying so."""
    try:
        return member._replace(name=name.decode())
    except UnicodeError:
        return member._replace(name=name.decode("cp437"), undecoded_name=name)


def _tar_member(archive: tarfile.TarFile, info: tarfile.TarInfo) -> Member:
    expands = info.issparse() or info.islnk()
    is_special = not (info.isfile() or info.islnk())
    member = Member(info.name, info.size, partial(archive.extractfile, info), expands, is_special=is_special)
    if info.name.isascii():
        return member
    return _named(member, info.name.encode(errors="surrogateescape"))


def tar_members(stream: IO[bytes]) -> Iterator[Member]:
    """Yield the members from the stream's position on, and raise a TarError where it is damaged."""
    archive = tarfile.TarFile(fileobj=stream, encoding="utf-8")
    for info in archive:
        if not info.isdir():
            yield _tar_member(archive, info)
    # tarfile takes a cut or damaged header for the end.
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("the tar file is cut short or damaged")
