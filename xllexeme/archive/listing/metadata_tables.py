"""The metadata tables of an archive's folders, and the one that the user named."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import IO, NamedTuple

from xllexeme.archive.entries import Entry
from xllexeme.archive.formats.text import names_its_documents
from xllexeme.archive.io.cells import plain
from xllexeme.archive.io.streams import Meter, open_location
from xllexeme.archive.io.tables import opened
from xllexeme.archive.kinds import without_extensions
from xllexeme.archive.listing.companions import described_name
from xllexeme.archive.listing.walking import Walk
from xllexeme.archive.metadata.catalog import Catalog, first_row
from xllexeme.archive.metadata.fields import Fields
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.problems import Skip, skip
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
        self._root = walk.root
        self._options = options
        self._by_folder = by_folder
        self._outside: list[TableFile] = []
        if options.metadata:
            self._by_folder = {}
            self._outside = _named_table(options.metadata)
        elif look_beside and "" not in by_folder:
            self._outside = _tables_beside(walk.root)
        self._inside = {path: _table_file(walk, path) for paths in self._by_folder.values() for path in paths}
        # Those of single files may be thousands, and are not kept.
        shared = [table for path, table in self._inside.items() if not described_name(path)]
        self.catalogs = {table: _load_catalog(table.location, options) for table in (*shared, *self._outside)}
        self.exist = bool(self._inside or self._outside)
        self._has_companions = len(shared) < len(self._inside)
        self._above_folder: dict[str, tuple[TableFile, ...]] = {}

    def above(self, path: str) -> tuple[TableFile, ...]:
        """Return the tables that may describe a file, the nearest first."""
        folder = path.rpartition("/")[0]
        if folder not in self._above_folder:
            inside = [self._inside[table] for table in _in_folders_above(path, self._by_folder)]
            self._above_folder[folder] = (*inside, *self._outside)
        companions = _named_after(path, self._by_folder) if self._has_companions else ()
        return (*(self._inside[table] for table in companions), *self._above_folder[folder])

    def describing(self, path: str, format: str) -> tuple[Fields | None, tuple[TableFile, ...]]:
        """Return a file's row, and the tables that may have rows for the documents in it.

        A file that is one document needs only its row, and is not read again when other rows change.
        """
        above = self.above(path)
        row = first_row(self._loaded(above), f"{self._root}/{path}")
        if any(table not in self.catalogs for table in above):
            return row, above
        if format == "text":
            by_id = tuple(table for table in above if not self.catalogs[table].names_files)
            return row, by_id if by_id and self._names_its_documents(path) else ()
        return row, () if format == "xml" and row else above

    def unmatched_rows(self, formats: dict[str, str]) -> Iterator[Skip]:
        """Yield the rows that name no file, in each table that has no row for some of its files."""
        paths = defaultdict(list)
        for path in formats:
            for table in self.above(path):
                paths[table].append(path)
        for table, catalog in self.catalogs.items():
            # Other files hold documents or members, which the rows may name.
            if all(formats[path] in ("text", "xml") for path in paths[table]):
                names = catalog.unmatched_names(f"{self._root}/{path}" for path in paths[table])
                reason = "rows of a metadata table that name no file, while other files have no row"
                yield from (skip(name, "unmatched_row", reason) for name in names)

    def _loaded(self, tables: Iterable[TableFile]) -> Iterator[Catalog]:
        for table in tables:
            # A fault in one file's own table rejects that file when it is read.
            with suppress(UserError):
                yield self.catalogs.get(table) or _load_catalog(table.location, self._options)

    def _names_its_documents(self, path: str) -> bool:
        location = f"{self._root}/{path}"
        entry = Entry(path, lambda _: open_location(location), self._options, Meter(ratio=1))
        try:
            return names_its_documents(entry)
        except Exception:  # Its reader will name the fault.
            return False


def unmatched_in_container(catalogs: Iterable[Catalog], paths: Collection[str]) -> Iterator[Skip]:
    """Yield the rows that name no member of a zip or tar file, if its members lack rows."""
    reason = "rows of a metadata table that name nothing in a zip or tar file whose members lack rows"
    for catalog in catalogs:
        yield from (skip(name, "unmatched_member_row", reason) for name in catalog.unmatched_names(paths))


def tables_above(path: str, by_folder: dict[str, list[str]]) -> list[str]:
    """Return the tables named after `path`, and those in the folders that hold it, the nearest first."""
    return [*_named_after(path, by_folder), *_in_folders_above(path, by_folder)]


def _named_after(path: str, by_folder: dict[str, list[str]]) -> list[str]:
    return list(filter(described_name, by_folder.get(without_extensions(path), ())))


def _in_folders_above(path: str, by_folder: dict[str, list[str]]) -> list[str]:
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
