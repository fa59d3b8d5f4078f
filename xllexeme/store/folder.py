"""The store's folder, on a disk or an object store."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import pyarrow as pa
from pyarrow import fs

from xllexeme.common.errors import UserError
from xllexeme.common.locations import absolute, is_remote, resolve

FORMAT = 2
MARKER = "xllexeme-store.json"
LOCK = "writer.lock"
PARTIAL = ".partial"
SEE_VERIFY = ": see `xllexeme verify`"


@dataclass(frozen=True)
class Folder:
    """Names are paths within the store. It holds no connection, so it can be sent to executors."""

    location: str

    @classmethod
    def at(cls, location: str | os.PathLike[str]) -> "Folder":
        return cls(absolute(location))

    @classmethod
    def existing(cls, location: str | os.PathLike[str]) -> "Folder":
        folder = cls.at(location)
        if not folder.is_store():
            raise folder.absent()
        return folder

    def absent(self) -> UserError:
        """Return the error for a place that has no store."""
        if self.has_store_files():
            return self.damaged(MARKER, "is missing")
        return UserError(f"there is no store at {self.location}: make one with `xllexeme run`")

    def has_store_files(self) -> bool:
        """Say whether this is a store, or was one until it lost its marker."""
        return self.info(MARKER).is_file or self.info(f"sentences/_delta_log/{0:020}.json").is_file

    @property
    def remote(self) -> bool:
        return is_remote(self.location)

    @property
    def format(self) -> int:
        marker = self.read_json(MARKER)
        if not isinstance(marker, dict) or type(marker.get("format")) is not int or marker["format"] < 1:
            raise self.damaged(MARKER, "is damaged")
        return marker["format"]

    def is_store(self) -> bool:
        if not self.info(MARKER).is_file:
            return False
        if (found := self.format) > FORMAT:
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
        self.write_json(MARKER, {"format": FORMAT})

    def remove_if_unused(self) -> None:
        """A first run that failed before it wrote anything leaves nothing behind."""
        if not self.remote and {entry.base_name for entry in self.entries("")} == {MARKER, LOCK}:
            self.delete(MARKER)
            self.delete(LOCK)

    def uri(self, name: str) -> str:
        return f"{self.location}/{name}" if name else self.location

    def info(self, name: str) -> fs.FileInfo:
        filesystem, path = resolve(self.uri(name))
        return filesystem.get_file_info(path)

    def entries(self, name: str) -> list[fs.FileInfo]:
        filesystem, path = resolve(self.uri(name))
        return filesystem.get_file_info(fs.FileSelector(path, allow_not_found=True))

    def open(self, name: str) -> pa.NativeFile:
        filesystem, path = resolve(self.uri(name))
        try:
            return filesystem.open_input_file(path)
        except FileNotFoundError as error:
            raise self.damaged(name, "is missing") from error

    def damaged(self, name: str, problem: str) -> UserError:
        return UserError(f"{self.uri(name)} {problem}{SEE_VERIFY}")

    def read(self, name: str) -> bytes:
        with self.open(name) as source:
            return source.read()

    def read_json(self, name: str) -> Any:
        content = self.read(name)
        try:
            return json.loads(content)
        except (ValueError, RecursionError) as error:
            raise self.damaged(name, "is damaged") from error

    @contextmanager
    def writing(self, name: str) -> Iterator[pa.NativeFile]:
        """A file that appears whole, and survives a power cut, or does not appear."""
        filesystem, path = resolve(self.uri(name))
        if self.remote:
            # Closing an upload publishes it, whole or not, so it starts only once all is there.
            buffer = pa.BufferOutputStream()
            yield buffer
            with filesystem.open_output_stream(path, compression=None) as upload:
                upload.write(buffer.getvalue())
            return
        os.makedirs(os.path.dirname(path), exist_ok=True)
        partial = f"{path}.{uuid4().hex[:8]}{PARTIAL}"
        try:
            with pa.OSFile(partial, "wb") as sink:
                yield sink
                os.fsync(sink.fileno())
            os.replace(partial, path)
        finally:
            with suppress(FileNotFoundError):
                os.remove(partial)

    def write_json(self, name: str, content: Any) -> None:
        with self.writing(name) as sink:
            sink.write(json.dumps(content, ensure_ascii=False, indent=1).encode())

    def delete(self, name: str) -> None:
        filesystem, path = resolve(self.uri(name))
        with suppress(FileNotFoundError):
            filesystem.delete_file(path)


def _is_litter(name: str) -> bool:
    return name in (".DS_Store", "lost+found") or (name.startswith(MARKER) and name.endswith(PARTIAL))
