"""The metadata tables of an archive's folders, and the one that the user named."""

import posixpath
from functools import lru_cache
from typing import IO, NamedTuple

from xllexeme.archive.io.cells import plain
from xllexeme.archive.io.tables import opened
from xllexeme.archive.kinds import without_extensions
from xllexeme.archive.listing.walking import Walk
from xllexeme.archive.metadata.catalog import Catalog
from xllexeme.archive.options import ReadOptions
from xllexeme.common.errors import UserError


class TableFile(NamedTuple):
    """A table's file is known by its location, and by a stamp that changes with its content."""

    location: str
    stamp: str


class MetadataTables:
    """An archive's tables are each loaded once. A named table replaces those that would be found."""

    def __init__(
        self, walk: Walk, by_folder: dict[str, list[str]], options: ReadOptions, look_beside: bool
    ) -> None:
        self._by_folder = by_folder
        self._outside: list[TableFile] = []
        if options.metadata:
            self._by_folder = {}
            self._outside = _named_table(options.metadata)
        elif look_beside and "" not in by_folder:
            self._outside = _tables_beside(walk.root)
        self._inside = {path: _table_file(walk, path) for paths in self._by_folder.values() for path in paths}
        self.catalogs = {
            table: _load_catalog(table.location, options)
            for table in (*self._inside.values(), *self._outside)
        }
        self._above_folder: dict[str, tuple[TableFile, ...]] = {}

    def above(self, path: str) -> tuple[TableFile, ...]:
        """Return the tables that may describe a file, the nearest first."""
        folder = path.rpartition("/")[0]
        if folder not in self._above_folder:
            inside = [self._inside[table] for table in tables_above(path, self._by_folder)]
            self._above_folder[folder] = (*inside, *self._outside)
        return self._above_folder[folder]


def tables_above(path: str, by_folder: dict[str, list[str]]) -> list[str]:
    """Return the tables in the folders that hold `path`, the nearest first."""
    found: list[str] = []
    while path:
        path = path.rpartition("/")[0]
        found += by_folder.get(path, ())
    return found


def read_catalog(stream: IO[bytes], name: str, options: ReadOptions) -> Catalog:
    """Return a table's rows, which may name files with or without the extension of any format."""
    return Catalog(stream, name, options, without_extensions)


@lru_cache(maxsize=8)
def cached_catalog(table: TableFile, options: ReadOptions) -> Catalog:
    """Return a table that many pieces need, read once by each worker while its stamp stays the same."""
    return _load_catalog(table.location, options)


def _load_catalog(location: str, options: ReadOptions) -> Catalog:
    with opened(location) as stream:
        return read_catalog(stream, location, options)


def _table_file(walk: Walk, path: str) -> TableFile:
    return TableFile(f"{walk.root}/{path}", walk.files[path].stamp)


def _named_table(location: str) -> list[TableFile]:
    if Walk(location).kind() != "file":
        raise UserError(f"--metadata {location}: no such file")
    folder = Walk(posixpath.dirname(location))
    folder.add(posixpath.basename(location))
    return [_table_file(folder, name) for name in folder.files]


def _tables_beside(root: str) -> list[TableFile]:
    parent = Walk(posixpath.dirname(root))
    if parent.root.endswith(":"):  # A bucket lies in no folder.
        return []
    parent.add_tables("")
    # Beside the archive, other-corpus_metadata.csv is somebody else's.
    owners = ("", *map(plain, root.split("/")[-2:]))
    names = [name for name in sorted(parent.files) if plain(name).partition("metadata")[0] in owners]
    return [_table_file(parent, name) for name in names]
