"""Reading and writing a table's Parquet files."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from xllexeme.common.columns import batches
from xllexeme.common.errors import first_line
from xllexeme.common.schemas import LAYOUTS
from xllexeme.store.folder import Folder
from xllexeme.store.parquet import key_ranges, locate_rows, writer_options

# A table of vectors is named by this and its model's fingerprint.
VECTORS_PREFIX = "vectors-"
_GROUPS_AT_ONCE = 16


class DataFile(NamedTuple):
    """A Parquet file, with the lowest and highest key in it if its table has a key."""

    name: str
    rows: int
    size: int
    low: str | None = None
    high: str | None = None


class Table:
    """Some files of one table. `name` is the table's folder: its kind, then a model's fingerprint if any."""

    def __init__(self, folder: Folder, name: str, files: Iterable[DataFile] = ()) -> None:
        self.folder = folder
        self.name = name
        self.files = sorted(files, key=lambda file: (file.low or "", file.name))
        self.layout = LAYOUTS[name.partition("-")[0]]
        # These spare reading a footer twice. The first is by name and size, and the second by name.
        self._footers: dict[tuple[str, int], pq.FileMetaData] = {}
        self._key_ranges: dict[str, list[tuple[str, str]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # Executors get no footers.
        return Table, (self.folder, self.name, self.files)

    @property
    def rows(self) -> int:
        """The number of rows in all files."""
        return sum(file.rows for file in self.files)

    def with_files(self, files: Iterable[DataFile]) -> "Table":
        """Return the same table with other files."""
        return Table(self.folder, self.name, files)

    def path(self, name: str) -> str:
        """Return the path within the store of one of the table's files."""
        return f"{self.name}/{name}"

    def write(self, rows: pa.Table | Iterable[pa.Table], name: str | None = None) -> DataFile:
        """Write a file, by default under a new name. Rows must come sorted by the table's key."""
        name = name or new_file_name()
        schema = self.layout.schema
        blocks = [rows] if isinstance(rows, pa.Table) else rows
        with (
            self.folder.writing(self.path(name)) as sink,
            pq.ParquetWriter(sink, schema, **writer_options(self.layout)) as writer,
        ):
            for block in blocks:
                if len(block):
                    writer.write_table(block.select(schema.names).cast(schema), self.layout.group_rows)
        self._footers.clear()
        return self.describe(name)

    def describe(self, name: str) -> DataFile:
        """Return the entry that a snapshot should have for a file as it is now."""
        with self._open(name) as file:
            rows = file.metadata.num_rows
            ranges = self._ranges_of(name, file) if self.layout.key else []
        size = self.folder.info(self.path(name)).size
        if not ranges:
            return DataFile(name, rows, size)
        low, _ = ranges[0]
        _, high = ranges[-1]
        return DataFile(name, rows, size, low, high)

    def empty(self, columns: Sequence[str] | None = None) -> pa.Table:
        """Return no rows, in these columns or in all."""
        return self.layout.schema.empty_table().select(columns or self.layout.schema.names)

    def read_file(
        self, name: str, columns: Sequence[str] | None = None, coded: Sequence[str] = ()
    ) -> pa.Table:
        """Read one file. The strings in the list columns named in `coded` come dictionary-encoded."""
        with self._open(name, read_dictionary=[f"{column}.list.element" for column in coded]) as file:
            return self._completed(file.read(columns), columns)

    def read(self, columns: Sequence[str] | None = None) -> pa.Table:
        """Read all files as one table."""
        return self._joined([self.read_file(file.name, columns) for file in self.files], columns)

    def lookup(self, keys: Iterable[str], columns: Sequence[str] | None = None) -> pa.Table:
        """Return the rows with these keys. `columns` must include the table's key."""
        wanted = pa.array(set(keys), pa.string())
        blocks = self.blocks(wanted.to_pylist(), columns)
        found = [rows.filter(pc.is_in(rows[self.layout.key], wanted)) for rows in blocks]
        return self._joined(found, columns)

    def blocks(self, keys: Iterable[str], columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """Yield the row groups that can hold these keys, a few at a time."""
        wanted = sorted(keys)
        for data_file in self.files:
            if not data_file.rows or not _holds_any(data_file.low, data_file.high, wanted):
                continue
            with self._open(data_file.name) as file:
                ranges = self._ranges_of(data_file.name, file)
                groups = [group for group, (low, high) in enumerate(ranges) if _holds_any(low, high, wanted)]
                for batch in batches(groups, _GROUPS_AT_ONCE):
                    yield self._completed(file.read_row_groups(batch, columns), columns)

    def take(self, name: str, rows: np.ndarray, columns: Sequence[str] | None) -> pa.Table:
        """Return rows of one file by number, in the order given."""
        with self._open(name) as file:
            located = locate_rows(file, rows)
            found = self._completed(file.read_row_groups(located.groups, columns), columns)
            return found.take(located.rows)

    @contextmanager
    def _open(self, name: str, **options: Any) -> Iterator[pq.ParquetFile]:
        options |= {"page_checksum_verification": True, "pre_buffer": self.folder.remote}
        try:
            with self.folder.open(self.path(name)) as source:
                # `forget` may rewrite a file while a reader has the store open, which its size shows.
                version = (name, source.size())
                if version not in self._footers:
                    self._key_ranges.pop(name, None)
                file = pq.ParquetFile(source, metadata=self._footers.get(version), **options)
                self._footers[version] = file.metadata
                yield file
        except (pa.ArrowInvalid, OSError) as error:
            raise self.folder.damaged(self.path(name), f"cannot be read ({first_line(error)})") from error

    def _ranges_of(self, name: str, file: pq.ParquetFile) -> list[tuple[str, str]]:
        if name not in self._key_ranges:
            self._key_ranges[name] = key_ranges(file)
        return self._key_ranges[name]

    def _completed(self, rows: pa.Table, columns: Sequence[str] | None) -> pa.Table:
        """Add, as nulls, the columns that a file of an earlier release lacks."""
        schema = self.layout.schema
        names = list(schema.names if columns is None else columns)
        for name in set(names) - set(rows.column_names):
            field = schema.field(name)
            rows = rows.append_column(field, pa.nulls(len(rows), field.type))
        return rows.select(names)

    def _joined(self, blocks: list[pa.Table], columns: Sequence[str] | None) -> pa.Table:
        return pa.concat_tables(blocks) if blocks else self.empty(columns)


def new_file_name(prefix: str = "part") -> str:
    """Return a name that no other writer will choose."""
    return f"{prefix}-{uuid4().hex[:20]}.parquet"


def _holds_any(low: Any, high: Any, wanted: list[str]) -> bool:
    first = bisect_left(wanted, low)
    return first < len(wanted) and wanted[first] <= high
