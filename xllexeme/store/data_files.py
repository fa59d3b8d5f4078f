"""Reading and writing single Parquet files of a table."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from xllexeme.common.columns import batches
from xllexeme.common.errors import first_line
from xllexeme.common.schemas import LAYOUTS
from xllexeme.store.folder import Folder
from xllexeme.store.parquet import Group, Key, in_whole_groups, locate_rows, row_groups, writer_options

_GROUPS_AT_ONCE = 16
# A part's footer takes megabytes, and a query may open every part.
_MOST_PART_FOOTERS = 16


class DataFile(NamedTuple):
    """A Parquet file, with the lowest and highest key in it if its table has a key.

    A refresh adds files in a new `layer`, and a compaction folds layers together.
    """

    name: str
    rows: int
    size: int
    low: Key | None = None
    high: Key | None = None
    layer: int = 0


class TableFolder:
    """The files in one table's folder. `name` is the table's kind, then a model's fingerprint if any."""

    def __init__(self, folder: Folder, name: str) -> None:
        self.folder = folder
        self.name = name
        self.layout = LAYOUTS[name.partition("-")[0]]
        # These spare reading a footer twice. The first is by name and size, and the second by name.
        self._footers: dict[tuple[str, int], pq.FileMetaData] = {}
        self._groups: dict[str, list[Group]] = {}

    def path(self, name: str) -> str:
        """Return the path within the store of one of the table's files."""
        return f"{self.name}/{name}"

    def write(self, rows: pa.Table | Iterable[pa.Table], name: str | None = None) -> DataFile:
        """Write a file, by default under a new name. Rows must come sorted, and absent columns are null."""
        name = name or new_file_name()
        schema = self.layout.stored_schema
        blocks = [rows] if isinstance(rows, pa.Table) else rows
        completed = (self._completed(block, schema.names).cast(schema) for block in blocks if len(block))
        with (
            self.folder.writing(self.path(name)) as sink,
            pq.ParquetWriter(sink, schema, **writer_options(self.layout)) as writer,
        ):
            for block in in_whole_groups(completed, self.layout.group_rows):
                writer.write_table(block, self.layout.group_rows)
        self._footers.clear()
        return self.describe(name)

    def describe(self, name: str) -> DataFile:
        """Return the entry that a snapshot should have for a file as it is now, in the lowest layer."""
        with self._open(name) as file:
            rows = file.metadata.num_rows
            groups = self._groups_of(name, file) if self.layout.key else []
        size = self.folder.info(self.path(name)).size
        if not groups:
            return DataFile(name, rows, size)
        return DataFile(
            name, rows, size, min(group.low for group in groups), max(group.high for group in groups)
        )

    def empty(self, columns: Sequence[str] | None = None) -> pa.Table:
        """Return no rows, in these columns or in all."""
        return self.layout.stored_schema.empty_table().select(columns or self.layout.schema.names)

    def read_file(
        self, name: str, columns: Sequence[str] | None = None, coded: Sequence[str] = ()
    ) -> pa.Table:
        """Read one file. The strings in the list columns named in `coded` come dictionary-encoded."""
        with self._open(name, coded) as file:
            return self._completed(file.read(columns), columns)

    def take(
        self, name: str, rows: np.ndarray, columns: Sequence[str] | None, coded: Sequence[str] = ()
    ) -> pa.Table:
        """Return rows of one file by number, in the order given."""
        with self._open(name, coded) as file:
            located = locate_rows(file, rows)
            found = self._completed(file.read_row_groups(located.groups, columns), columns)
        is_all_in_order = len(found) == len(rows) and (located.rows == np.arange(len(rows))).all()
        return found if is_all_in_order else found.take(located.rows)

    def groups(self, name: str) -> list[Group]:
        """Return the range of keys and the size of each row group of a file."""
        with self._open(name) as file:
            return self._groups_of(name, file)

    def read_groups(
        self, name: str, numbers: list[int], columns: Sequence[str] | None = None
    ) -> Iterator[pa.Table]:
        """Yield these row groups of a file, a few at a time."""
        with self._open(name) as file:
            for batch in batches(numbers, _GROUPS_AT_ONCE):
                yield self._completed(file.read_row_groups(batch, columns), columns)

    def groups_with(self, file: DataFile, keys: Sequence[Key]) -> list[int]:
        """Return the numbers of a file's row groups that can hold one of these sorted keys."""
        if not file.rows or (file.low is not None and not _holds_any(file.low, file.high, keys)):
            return []
        groups = self.groups(file.name)
        return [number for number, group in enumerate(groups) if _holds_any(group.low, group.high, keys)]

    @contextmanager
    def _open(self, name: str, coded: Sequence[str] = ()) -> Iterator[pq.ParquetFile]:
        try:
            with self.folder.open(self.path(name)) as source:
                # `forget` may rewrite a file while a reader has the store open, which its size shows.
                version = (name, source.size())
                if version not in self._footers:
                    self._groups.pop(name, None)
                file = pq.ParquetFile(
                    source,
                    metadata=self._footers.get(version),
                    read_dictionary=[f"{column}.list.element" for column in coded],
                    page_checksum_verification=True,
                    pre_buffer=self.folder.remote,
                )
                if not self.layout.key and len(self._footers) >= _MOST_PART_FOOTERS:
                    self._footers.clear()
                self._footers[version] = file.metadata
                yield file
        except (pa.ArrowInvalid, OSError) as error:
            raise self.folder.damaged(self.path(name), f"cannot be read ({first_line(error)})") from error

    def _groups_of(self, name: str, file: pq.ParquetFile) -> list[Group]:
        if name not in self._groups:
            self._groups[name] = row_groups(file)
        return self._groups[name]

    def _completed(self, rows: pa.Table, columns: Sequence[str] | None) -> pa.Table:
        """Add, as nulls, the columns that the rows lack, as those of an earlier release do."""
        names = list(self.layout.schema.names if columns is None else columns)
        for name in set(names) - set(rows.column_names):
            field = self.layout.stored_schema.field(name)
            rows = rows.append_column(field, pa.nulls(len(rows), field.type))
        return rows.select(names)


def new_file_name(prefix: str = "part") -> str:
    """Return a name that no other writer will choose."""
    return f"{prefix}-{uuid4().hex[:20]}.parquet"


def _holds_any(low: Any, high: Any, wanted: Sequence[Any]) -> bool:
    first = bisect_left(wanted, low)
    return first < len(wanted) and wanted[first] <= high
