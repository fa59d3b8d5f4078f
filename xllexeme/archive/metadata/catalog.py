"""Metadata tables: the row that describes a file or a document."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import IO

from xllexeme.archive.io.kinds import without_extensions
from xllexeme.archive.io.tables import opened, parse_table, records
from xllexeme.archive.metadata.fields import FILE, ID, header_names, matching, roles
from xllexeme.archive.options import ReadOptions

Fields = dict[str, str]
# Stands in a row for the rival dates of a file that the table lists twice. No column has an empty name.
CONFLICT = ""
_ABSOLUTE = re.compile(r"/|[a-z]:/|\w+://|\.\./")


class Catalog:
    """The rows of one table, by the file or document that each names."""

    def __init__(self, stream: IO[bytes], name: str, options: ReadOptions) -> None:
        table = parse_table(stream, name, options.encoding, header_names(options))
        rows = list(records(table))
        self.dates = roles(table.columns, options).date
        named = matching(table.columns, (), options.id_field) + matching(table.columns, FILE + ID)
        with_extension = (
            [c for c, cell in rows[0].items() if without_extensions(cell) != cell] if rows else []
        )
        keys = list(dict.fromkeys([*named, *with_extension])) or table.columns[:1]
        self.indexes: list[dict[str, Fields]] = [{} for _ in keys]
        for record in rows:
            row = {column: value for column, cell in record.items() if (value := cell.strip())}
            for column, index in zip(keys, self.indexes, strict=True):
                if column in row:
                    self._add(index, _key(row[column]), row)

    def _add(self, index: dict[str, Fields], key: str, row: Fields) -> None:
        # A path on somebody else's machine can only be matched by its end.
        parts = key.split("/")
        for depth in range(len(parts) if _ABSOLUTE.match(key) else 1):
            name = "/".join(parts[depth:])
            first = index.setdefault(name, row)
            if first is not row and (
                rival := next((d for d in self.dates if first.get(d) != row.get(d)), None)
            ):
                index[name] = first | {CONFLICT: f"{first.get(rival)!r} and {row.get(rival)!r}"}

    def row_of_file(self, path: str) -> Fields | None:
        """The row that names the longest end of `path`, with or without its extension."""
        key = _key(path)
        while key:
            if row := self._row(key):
                return row
            key = key.partition("/")[2]
        return None

    def row_of_id(self, id: str) -> Fields | None:
        return self._row(_key(id))

    def _row(self, key: str) -> Fields | None:
        for index in self.indexes:
            # A spreadsheet turns 007 into 7.
            if row := index.get(key) or (key.isdigit() and index.get(key.lstrip("0"))):
                return row
        return None


def _key(name: str) -> str:
    name = unicodedata.normalize("NFC", name).lower().replace("\\", "/")
    return without_extensions(name.removeprefix("./"))


def first_row(catalogs: Iterable[Catalog], path: str) -> Fields | None:
    return next(filter(None, (catalog.row_of_file(path) for catalog in catalogs)), None)


def tables_above(path: str, by_folder: dict[str, list[str]]) -> Sequence[str]:
    """The tables in the folders that hold `path`, the nearest first."""
    found: list[str] = []
    while path:
        path = path.rpartition("/")[0]
        found += by_folder.get(path, ())
    return found


def load_catalog(location: str, options: ReadOptions) -> Catalog:
    with opened(location) as stream:
        return Catalog(stream, location, options)


@lru_cache(maxsize=8)
def cached_catalog(location: str, stamp: str, options: ReadOptions) -> Catalog:
    """A table that many pieces need, read once by each worker for as long as its stamp stays the same."""
    return load_catalog(location, options)
