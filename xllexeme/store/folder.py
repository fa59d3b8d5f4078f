"""The store's folder, on a disk or an object store."""

import errno
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

import pyarrow as pa
from pyarrow import fs

from xllexeme.common.errors import UserError
from xllexeme.common.locations import absolute, is_remote, resolve
from xllexeme.store.conditional import put_if_absent

FORMAT = 3
MARKER = "xllexeme-store.json"
LOCK = "writer.lock"
PARTIAL = ".partial"
SEE_VERIFY = ": see `xllexeme verify`"


@dataclass(frozen=True)
class Folder:
    """A store's place, whose methods take paths within the store as names.

    It holds no connection, so it can be sent to executors.
    """

    location: str
    # Whether a write may take the place of a file that is there.
    overwrites: bool = True

    @classmethod
    def at(cls, location: str | os.PathLike[str]) -> "Folder":
        """Return the folder at a path or URI, whether or not a store is there."""
        return cls(absolute(location))

    @classmethod
    def existing(cls, location: str | os.PathLike[str]) -> "Folder":
        """Return the folder of a store, or raise a UserError if there is none."""
        folder = cls.at(location)
        if not folder.is_store():
            raise folder.absent()
        return folder

    def absent(self) -> UserError:
        """Return the error for a place that has no store."""
        if self.has_store_files():
            return self.damaged(MARKER, "is missing")
        return UserError(f"there is no store at {self.location}: make one with `xllexeme run`")

    def busy(self) -> UserError:
        """Return the error for a store that another writer holds."""
        return UserError(f"another run is writing to {self.location}: try again when it has ended")

    def has_store_files(self) -> bool:
        """Say whether this is a store, or was one until it lost its marker."""
        return self.info(MARKER).is_file or self.info(f"sentences/_delta_log/{0:020}.json").is_file

    @property
    def remote(self) -> bool:
        """Whether the store is on an object store, which has neither locks nor renaming."""
        return is_remote(self.location)

    @property
    def format(self) -> int:
        """The version of the format that the store's marker states."""
        marker = self.read_json(MARKER)
        version = marker.get("format") if isinstance(marker, dict) else None
        if type(version) is not int or version < 1:
            raise self.damaged(MARKER, "is damaged")
        return version

    def is_store(self) -> bool:
        """Say whether a store is here, and refuse one that is too new to read."""
        if not self.info(MARKER).is_file:
            return False
        found = self.format
        if found > FORMAT:
            raise UserError(
                f"{self.location} has format {found} and this release reads {FORMAT}: upgrade xllexeme"
            )
        return True

    def create(self) -> None:
        """Make the store if there is none, but never in a place that holds something else."""
        if self.is_store():
            return
        if self.has_store_files():
            raise self.absent()
        if self.info("").is_file or any(not _is_litter(entry.base_name) for entry in self.entries("")):
            raise UserError(f"{self.location} is not a store and not empty: give --store a new folder")
        self.mark()

    def mark(self) -> None:
        """Write the marker that makes the folder a store of this release's format."""
        self.write_json(MARKER, {"format": FORMAT})

    @contextmanager
    def upgrading(self) -> Iterator[None]:
        """Mark the store as of this format for a write. If that fails, earlier releases can still open it."""
        earlier = self.format
        if earlier < FORMAT:
            self.mark()
        try:
            yield
        except OSError as error:
            # A file that exists is another run's, which needs the new mark too.
            if earlier < FORMAT and not isinstance(error, FileExistsError):
                self.write_json(MARKER, {"format": earlier})
            raise

    def remove_if_unused(self) -> None:
        """Leave nothing behind of a first run that failed before it wrote anything."""
        if not self.remote and {entry.base_name for entry in self.entries("")} == {MARKER, LOCK}:
            self.delete(MARKER)
            self.delete(LOCK)

    def uri(self, name: str) -> str:
        """Return the whole path or URI of something in the store."""
        return f"{self.location}/{name}" if name else self.location

    def info(self, name: str) -> fs.FileInfo:
        """Return the type, size and time of an entry, which need not exist."""
        filesystem, path = resolve(self.uri(name))
        return filesystem.get_file_info(path)

    def entries(self, name: str) -> list[fs.FileInfo]:
        """List a folder of the store. A missing one is empty."""
        filesystem, path = resolve(self.uri(name))
        return filesystem.get_file_info(fs.FileSelector(path, allow_not_found=True))

    def open(self, name: str) -> pa.NativeFile:
        """Open a file for reading. A missing one counts as damage."""
        filesystem, path = resolve(self.uri(name))
        try:
            return filesystem.open_input_file(path)
        except FileNotFoundError as error:
            raise self.damaged(name, "is missing") from error

    def damaged(self, name: str, problem: str) -> UserError:
        """Return the error that names a file, what is wrong with it, and `verify`."""
        return UserError(f"{self.uri(name)} {problem}{SEE_VERIFY}")

    def read(self, name: str) -> bytes:
        """Return a file's whole content."""
        with self.open(name) as source:
            return source.read()

    def read_json(self, name: str) -> Any:
        """Return a file's parsed content. One that is not JSON counts as damage."""
        content = self.read(name)
        try:
            return json.loads(content)
        except (ValueError, RecursionError) as error:
            raise self.damaged(name, "is damaged") from error

    def create_only(self) -> "Folder":
        """Return this folder for writes that raise FileExistsError if the file is there.

        The test and the write are one step, so of several writers exactly one succeeds.
        """
        return replace(self, overwrites=False)

    @contextmanager
    def writing(self, name: str) -> Iterator[pa.NativeFile]:
        """Yield a file to write. It appears whole, and survives a power cut, or does not appear."""
        if self.remote:
            # Closing an upload publishes it, whole or not, so it starts only once all is there.
            buffer = pa.BufferOutputStream()
            yield buffer
            self._upload(name, buffer.getvalue())
            return
        path = self.uri(name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        partial = f"{path}.{uuid4().hex[:8]}{PARTIAL}"
        try:
            with pa.OSFile(partial, "wb") as sink:
                yield sink
                os.fsync(sink.fileno())
            if self.overwrites:
                os.replace(partial, path)
            else:
                _link_if_absent(partial, path)
        finally:
            with suppress(FileNotFoundError):
                os.remove(partial)

    def _upload(self, name: str, content: pa.Buffer) -> None:
        if self.overwrites:
            filesystem, path = resolve(self.uri(name))
            with filesystem.open_output_stream(path, compression=None) as upload:
                upload.write(content)
            return
        written = content.to_pybytes()
        # A request whose answer was lost is sent again, and then finds its own file.
        if not put_if_absent(self.uri(name), written) and self.read(name) != written:
            raise _exists(self.uri(name))

    def write_json(self, name: str, content: Any) -> None:
        """Write plain data as a file that appears whole."""
        with self.writing(name) as sink:
            sink.write(json.dumps(content, ensure_ascii=False, indent=1).encode())

    def delete(self, name: str) -> None:
        """Delete a file if it is there."""
        filesystem, path = resolve(self.uri(name))
        with suppress(FileNotFoundError):
            filesystem.delete_file(path)


def _link_if_absent(partial: str, path: str) -> None:
    try:
        os.link(partial, path)
    except OSError:
        if os.path.lexists(path):
            raise _exists(path) from None
        # This file system has no hard links. The writer's lock keeps others out between the two steps.
        os.replace(partial, path)


def _exists(path: str) -> FileExistsError:
    return FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path)


def _is_litter(name: str) -> bool:
    return name in (".DS_Store", "lost+found") or (name.startswith(MARKER) and name.endswith(PARTIAL))
