"""The files under a local folder or a prefix of an object store, with their sizes and stamps."""

import os
import posixpath
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from xllexeme.archive.documents import Rejection
from xllexeme.archive.io.file_names import is_hidden
from xllexeme.archive.kinds import METADATA, kind_of
from xllexeme.archive.problems import Unreadable, printable, rejection
from xllexeme.archive.skips import Skips, skipped_file
from xllexeme.common.errors import UserError, first_line
from xllexeme.common.locations import resolve

STORE_MARKER = "xllexeme-store.json"


class FileState(NamedTuple):
    """A file's state is its size in bytes, and a stamp that changes when it is written."""

    size: int
    stamp: str


class Folder(NamedTuple):
    """A folder's path is empty or ends in a slash. `above` has the identities of it and its parents."""

    path: str = ""
    above: frozenset[tuple[int, int]] = frozenset()


class Walk:
    """A walk gathers `files` by their paths under `root`, `rejections` for those out of reach and `skips`."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.files: dict[str, FileState] = {}
        self.rejections: list[Rejection] = []
        self.skips = Skips()

    def kind(self, path: str = "") -> str | None:
        """Return what is at a path: "file", "folder" or None."""
        location = f"{self.root}/{path}" if path else self.root or "/"
        if "://" in location:
            with _listing(location) as (filesystem, inner):
                info = filesystem.get_file_info(inner)
            return {"File": "file", "Directory": "folder"}.get(info.type.name)
        if os.path.isdir(location):
            return "folder"
        return "file" if os.path.exists(location) else None

    def add(self, path: str = "", recursive: bool = True) -> None:
        """Add a file or a folder's files, if there is one."""
        kind = self.kind(path)
        if kind and "://" in self.root:
            self._add_remote(path, kind, recursive)
        elif kind:
            status = os.stat(f"{self.root}/{path}")
            if kind == "file":
                self._add_file(path, status)
                return
            folder = Folder(f"{path}/" if path else "", frozenset([_identity(status)]))
            if recursive:
                self.add_tree(folder)
            else:
                self.add_level(folder)

    def add_tables(self, folder: str) -> None:
        """Add the metadata tables of one folder, without looking at its other files."""
        if "://" in self.root:
            listed = Walk(self.root)
            listed.add(folder, recursive=False)
            for path, state in listed.files.items():
                if kind_of(path).format == METADATA:
                    self.files[path] = state
            return
        with suppress(OSError):
            for name in os.listdir(f"{self.root}/{folder}"):
                if "meta" in name.lower() and kind_of(name).format == METADATA and not is_hidden(name):
                    self.add(posixpath.join(folder, name), recursive=False)

    def add_tree(self, top: Folder) -> None:
        """Add the files in a local folder and in all below it."""
        waiting = [top]
        while waiting:
            waiting += self.add_level(waiting.pop())

    def add_level(self, folder: Folder) -> list[Folder]:
        """Add the files that lie directly in a local folder, and return its subfolders."""
        prefix = folder.path
        try:
            entries = self.entries_in(f"{self.root}/{prefix}")
        except OSError as error:
            self.rejections.append(rejection(prefix or ".", error))
            return []
        if prefix and not entries and os.path.islink(f"{self.root}/{prefix[:-1]}"):
            problem = Unreadable("empty", "links to an empty folder, whose disk may not be mounted")
            self.rejections.append(rejection(prefix, problem))
        if STORE_MARKER in entries:
            self.skips.add(skipped_file(prefix or ".", "store"))
            return []
        subfolders = []
        while entries:
            name, entry = entries.popitem()
            path = prefix + name
            if is_hidden(name):
                self.skips.add(skipped_file(path, "hidden"))
                continue
            try:
                status = entry.stat()
            except OSError as error:
                self.rejections.append(rejection(path, error))
                continue
            if not stat.S_ISDIR(status.st_mode):
                self._add_file(path, status)
            elif _identity(status) in folder.above:
                # A link to a folder above would never end.
                self.skips.add(skipped_file(path, "special"))
            else:
                subfolders.append(Folder(f"{path}/", folder.above | {_identity(status)}))
        return subfolders

    def entries_in(self, location: str) -> dict[str, os.DirEntry[str]]:
        """Return a local folder's entries by name."""
        with os.scandir(location) as scan:
            return {entry.name: entry for entry in scan}

    def _add_file(self, path: str, status: os.stat_result) -> None:
        if not path.isascii() and printable(path) != path:
            self.rejections.append(
                rejection(path, Unreadable("bad_name", "its name is not UTF-8: rename it"))
            )
        elif stat.S_ISREG(status.st_mode):
            stamp = f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"
            self.files[path] = FileState(status.st_size, stamp)
        else:
            self.skips.add(skipped_file(path, "special"))

    def _add_remote(self, path: str, kind: str, recursive: bool) -> None:
        from pyarrow.fs import FileSelector

        with _listing(self.root) as (filesystem, root_path):
            inner = f"{root_path}/{path}".rstrip("/")
            infos = filesystem.get_file_info(
                [inner] if kind == "file" else FileSelector(inner, recursive=recursive)
            )
        stores = tuple(
            file.path.removesuffix(STORE_MARKER) for file in infos if file.base_name == STORE_MARKER
        )
        for file in infos:
            relative = file.path[len(root_path) :].lstrip("/")
            if file.base_name == STORE_MARKER:
                self.skips.add(skipped_file(relative.removesuffix(STORE_MARKER) or ".", "store"))
            if not file.is_file or file.path.startswith(stores):
                continue
            if any(map(is_hidden, relative.split("/"))):
                self.skips.add(skipped_file(relative, "hidden"))
            else:
                self.files[relative] = FileState(file.size, f"{file.size}-{file.mtime_ns}")


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


@contextmanager
def _listing(location: str) -> Iterator[tuple[Any, str]]:
    try:
        yield resolve(location)
    except OSError as error:
        raise UserError(f"cannot list {location}: {first_line(error)}") from error
