"""Reading and writing single Parquet files of a table."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple
from uuid import uuid4

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from xllexeme.common.columns import batches, completed
from xllexeme.common.errors import first_line
from xllexeme.common.schemas import LAYOUTS
from xllexeme.common.threads import works_alone
from xllexeme.store.folder import Folder
from xllexeme.store.key_ranges import Group, GroupRanges, Key, holds_any, row_groups
from xllexeme.store.parquet import group_bounds, in_whole_groups, locate_rows, writer_options

_GROUPS_AT_ONCE = 16
# A part's footer takes megabytes, and a query may open every part.
_MOST_PART_FOOTERS = 32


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

    def may_hold(self, keys: Sequence[Key]) -> bool:
        """Say whether one of these sorted keys lies within the file's range."""
        return self.rows > 0 and (self.low is None or holds_any(self.low, self.high, keys))


class TableFolder:
    """The files in one table's folder. `name` is the table's kind, then a model's fingerprint if any."""

    def __init__(self, folder: Folder, name: str) -> None:
        self.folder = folder
        self.name = name
        self.layout = LAYOUTS[name.partition("-")[0]]
        # These spare reading a footer twice. The first is by name and size, and the second by name.
        self._footers: dict[tuple[str, int], pq.FileMetaData] = {}
        self._groups: dict[str, GroupRanges] = {}

    def path(self, name: str) -> str:
        """Return the path within the store of one of the table's files."""
        return f"{self.name}/{name}"

    def write(self, rows: pa.Table | Iterable[pa.Table], name: str | None = None) -> DataFile:
        """Write a file, by default under a new name. Rows must come sorted, and absent columns are null."""
        name = name or new_file_name()
        schema = self.layout.stored_schema
        blocks = [rows] if isinstance(rows, pa.Table) else rows
        stored = (completed(block, schema).cast(schema) for block in blocks if len(block))
        with (
            self.folder.writing(self.path(name)) as sink,
            pq.ParquetWriter(sink, schema, **writer_options(self.layout)) as writer,
        ):
            for block in in_whole_groups(stored, self.layout.group_rows):
                writer.write_table(block, self.layout.group_rows)
        self._footers.clear()
        return self.describe(name)

    def describe(self, name: str) -> DataFile:
        """Return the entry that a snapshot should have for a file as it is now, in the lowest layer."""
        with self._open(name) as file:
            rows = file.metadata.num_rows
            groups = self._groups_of(name, file).groups if self.layout.key else []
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
            return self._completed(file.read(columns, use_threads=works_alone()), columns)

    def take(
        self, name: str, rows: np.ndarray, columns: Sequence[str] | None, coded: Sequence[str] = ()
    ) -> pa.Table:
        """Return rows of one file by number, in the order given."""
        with self._open(name, coded) as file:
            located = locate_rows(file, rows)
            found = self._completed(file.read_row_groups(located.groups, columns, works_alone()), columns)
        is_all_in_order = len(found) == len(rows) and (located.rows == np.arange(len(rows))).all()
        return found if is_all_in_order else found.take(located.rows)

    def take_by_group(
        self, name: str, rows: np.ndarray, columns: Sequence[str]
    ) -> Iterator[tuple[np.ndarray, pa.Table]]:
        """Yield the numbers and the content of some sorted rows of one file, a row group at a time."""
        with self._open(name) as file:
            bounds = group_bounds(file)
            edges = np.searchsorted(rows, bounds)
            for number in np.flatnonzero(np.diff(edges)).tolist():
                wanted = rows[edges[number] : edges[number + 1]]
                found = self._completed(file.read_row_group(number, columns, works_alone()), columns)
                yield wanted, found if len(found) == len(wanted) else found.take(wanted - bounds[number])

    def groups(self, name: str) -> list[Group]:
        """Return the range of keys and the size of each row group of a file."""
        with self._open(name) as file:
            return self._groups_of(name, file).groups

    def read_groups(
        self, name: str, numbers: list[int], columns: Sequence[str] | None = None
    ) -> Iterator[pa.Table]:
        """Yield these row groups of a file, a few at a time."""
        with self._open(name) as file:
            for batch in batches(numbers, _GROUPS_AT_ONCE):
                yield self._completed(file.read_row_groups(batch, columns, works_alone()), columns)

    def groups_with(self, file: DataFile, keys: Sequence[Key]) -> list[int]:
        """Return the numbers of a file's row groups that can hold one of these sorted keys."""
        if not file.may_hold(keys):
            return []
        with self._open(file.name) as opened:
            return self._groups_of(file.name, opened).holding(keys)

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
                self._footers[version] = file.metadata
                if not self.layout.key:
                    self._forget_old_footers()
                yield file
        except (pa.ArrowInvalid, OSError) as error:
            raise self.folder.damaged(self.path(name), f"cannot be read ({first_line(error)})") from error

    def _forget_old_footers(self) -> None:
        # Another thread may be doing the same.
        for version in list(self._footers)[:-_MOST_PART_FOOTERS]:
            self._footers.pop(version, None)

    def _groups_of(self, name: str, file: pq.ParquetFile) -> GroupRanges:
        ranges = self._groups.get(name) or GroupRanges(row_groups(file))
        self._groups[name] = ranges
        return ranges

    def _completed(self, rows: pa.Table, columns: Sequence[str] | None) -> pa.Table:
        """Add, as nulls, the columns that the rows lack, as those of an earlier release do."""
        names = list(self.layout.schema.names if columns is None else columns)
        if rows.schema.names == names:
            return rows
        return completed(rows, pa.schema(map(self.layout.stored_schema.field, names)))


def new_file_name(prefix: str = "part") -> str:
    """Return a name that no other writer will choose."""
    return f"{prefix}-{uuid4().hex[:20]}.parquet"
