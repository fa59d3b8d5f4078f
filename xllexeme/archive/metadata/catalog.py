"""Metadata tables: the row that describes a file or a document."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import IO

from xllexeme.archive.io.tables import parse_table, records
from xllexeme.archive.metadata.fields import FILE, ID, Fields, header_names, matching, roles
from xllexeme.archive.options import ReadOptions

# Stands in a row for the rival dates of a file that the table lists twice. No column has an empty name.
CONFLICT = ""
_ABSOLUTE = re.compile(r"/|[a-z]:/|\w+://|\.\./")


class Catalog:
    """A catalog holds the rows of one table, by the file or document that each names.

    It is given `without_extensions` because only the formats, which depend on it, know what an extension is.
    """

    def __init__(
        self, stream: IO[bytes], name: str, options: ReadOptions, without_extensions: Callable[[str], str]
    ) -> None:
        self._without_extensions = without_extensions
        table = parse_table(stream, name, options.encoding, header_names(options))
        rows = list(records(table))
        self._date_columns = roles(table.columns, options).date
        key_columns = self._key_columns(table.columns, rows[0] if rows else {}, options)
        # Otherwise its rows have only ids, and may describe the documents within a file.
        self.names_files = bool(matching(key_columns, FILE))
        self._id_columns = matching(key_columns, ID)
        self._indexes: dict[str, dict[str, Fields]] = {column: {} for column in key_columns}
        for record in rows:
            row = {column: cell.strip() for column, cell in record.items() if cell.strip()}
            for column, index in self._indexes.items():
                if column in row:
                    self._add(index, self._key(row[column]), row)

    def row_of_file(self, path: str) -> Fields | None:
        """Return the row that names the longest end of `path`, with or without its extension."""
        key = self._key(path)
        while key:
            if row := self._row(key):
                return row
            key = key.partition("/")[2]
        return None

    def row_of_id(self, id: str) -> Fields | None:
        """Return the row that names the whole of a document's id."""
        return self._row(self._key(id))

    def unmatched_names(self, paths: Iterable[str]) -> list[str]:
        """Return the names in the rows that describe none of these files, if some of them have no row."""
        rows = [self.row_of_file(path) for path in paths]
        if all(rows) or not (self.names_files or any(rows)):
            return []
        column = next(iter(matching(self._indexes, FILE) or self._indexes))
        matched = {row.get(column) for row in rows if row}
        return sorted({row[column] for row in self._indexes[column].values() if column in row} - matched)

    def _key_columns(self, columns: list[str], first: Fields, options: ReadOptions) -> list[str]:
        """Return the columns that may name files or documents, going by their names and the first row."""
        chosen = matching(columns, (), options.id_field)
        usual = matching(columns, FILE + ID)
        with_extension = [column for column, cell in first.items() if self._without_extensions(cell) != cell]
        return [*chosen, *usual, *with_extension] or columns[:1]

    def _add(self, index: dict[str, Fields], key: str, row: Fields) -> None:
        names = [key]
        if _ABSOLUTE.match(key):
            # A path on somebody else's machine can only be matched by its end.
            parts = key.split("/")
            names = ["/".join(parts[depth:]) for depth in range(len(parts))]
        for name in names:
            first = index.setdefault(name, row)
            if first is row:
                continue
            if any(first.get(column) != row.get(column) for column in self._id_columns):
                # The rows describe parts of what `name` names, and only what they agree on is true of all.
                shared = {column: cell for column, cell in first.items() if row.get(column, cell) == cell}
                index[name] = shared
            for column in self._date_columns:
                if first.get(column) != row.get(column) and CONFLICT not in first:
                    index[name] = index[name] | {CONFLICT: f"{first.get(column)!r} and {row.get(column)!r}"}
                    break

    def _row(self, key: str) -> Fields | None:
        for index in self._indexes.values():
            row = index.get(key)
            if not row and key.isdigit():
                # A spreadsheet turns 007 into 7.
                row = index.get(key.lstrip("0"))
            if row:
                return row
        return None

    def _key(self, name: str) -> str:
        name = unicodedata.normalize("NFC", name).lower().replace("\\", "/")
        return self._without_extensions(name.removeprefix("./"))


def first_row(catalogs: Iterable[Catalog], path: str) -> Fields | None:
    """Return the row for a file from the first catalog that has one."""
    for catalog in catalogs:
        if row := catalog.row_of_file(path):
            return row
    return None
