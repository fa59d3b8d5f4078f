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

from xllexeme.common.errors import first_line
from xllexeme.common.schemas import LAYOUTS
from xllexeme.store.folder import Folder

# Values in these columns never repeat, so a dictionary only costs time.
_UNIQUE = ("text", "sentence", "wording", "vector", "digest", "passage")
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
        self.folder, self.name = folder, name
        self.files = sorted(files, key=lambda file: (file.low or "", file.name))
        self.layout = LAYOUTS[name.partition("-")[0]]
        self._footers: dict[tuple[str, int], pq.FileMetaData] = {}
        self._bounds: dict[str, list[tuple[str, str]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self.folder, self.name, self.files)

    @property
    def rows(self) -> int:
        return sum(file.rows for file in self.files)

    def with_files(self, files: Iterable[DataFile]) -> "Table":
        return Table(self.folder, self.name, files)

    def write(self, rows: pa.Table | Iterable[pa.Table], name: str | None = None) -> DataFile:
        """Write a new file. Rows must come sorted by the table's key."""
        name, schema, key = name or new_file_name(), self.layout.schema, self.layout.key
        paths = {f.name: f"{f.name}.list.element" if pa.types.is_list(f.type) else f.name for f in schema}
        options = {
            "compression": {path: "none" if path == "vector" else "zstd" for path in paths.values()},
            "use_dictionary": [path for path in paths.values() if path not in _UNIQUE],
            "write_statistics": [key] if key else False,
            "write_page_checksum": True,
        }
        with (
            self.folder.writing(f"{self.name}/{name}") as sink,
            pq.ParquetWriter(sink, schema, **options) as out,
        ):
            for block in [rows] if isinstance(rows, pa.Table) else rows:
                if len(block):
                    out.write_table(block.select(schema.names).cast(schema), self.layout.group_rows)
        self._footers.clear()
        return self.describe(name)

    def describe(self, name: str) -> DataFile:
        with self.open(name) as file:
            rows = file.metadata.num_rows
            bounds = self._group_bounds(name, file) if self.layout.key else []
        low, high = (bounds[0][0], bounds[-1][1]) if bounds else (None, None)
        return DataFile(name, rows, self.folder.info(f"{self.name}/{name}").size, low, high)

    @contextmanager
    def open(self, name: str, **options: Any) -> Iterator[pq.ParquetFile]:
        path = f"{self.name}/{name}"
        try:
            with self.folder.open(path) as source:
                options |= {"page_checksum_verification": True, "pre_buffer": self.folder.remote}
                # `forget` may rewrite a file while a reader has the store open.
                if (key := (name, source.size())) not in self._footers:
                    self._bounds.pop(name, None)
                file = pq.ParquetFile(source, metadata=self._footers.get(key), **options)
                self._footers[key] = file.metadata
                yield file
        except (pa.ArrowInvalid, OSError) as error:
            raise self.folder.damaged(path, f"cannot be read ({first_line(error)})") from error

    def read_file(
        self, name: str, columns: Sequence[str] | None = None, coded: Sequence[str] = ()
    ) -> pa.Table:
        """One file. The strings in the list columns named in `coded` come dictionary-encoded."""
        with self.open(name, read_dictionary=[f"{column}.list.element" for column in coded]) as file:
            return self._completed(file.read(columns), columns)

    def read(self, columns: Sequence[str] | None = None) -> pa.Table:
        return self._joined([self.read_file(file.name, columns) for file in self.files], columns)

    def lookup(self, keys: Iterable[str], columns: Sequence[str] | None = None) -> pa.Table:
        """The rows with these keys."""
        wanted = pa.array(set(keys), pa.string())
        blocks = self.blocks(wanted.to_pylist(), columns)
        return self._joined(
            [rows.filter(pc.is_in(rows[self.layout.key], wanted)) for rows in blocks], columns
        )

    def blocks(self, keys: Iterable[str], columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """The row groups that can hold these keys, a few at a time."""
        wanted = sorted(keys)
        for data_file in self.files:
            if not data_file.rows or not _holds_any(data_file.low, data_file.high, wanted):
                continue
            with self.open(data_file.name) as file:
                bounds = self._group_bounds(data_file.name, file)
                groups = [group for group, (low, high) in enumerate(bounds) if _holds_any(low, high, wanted)]
                for first in range(0, len(groups), _GROUPS_AT_ONCE):
                    rows = file.read_row_groups(groups[first : first + _GROUPS_AT_ONCE], columns)
                    yield self._completed(rows, columns)

    def take(self, name: str, rows: np.ndarray, columns: Sequence[str] | None) -> pa.Table:
        """Rows of one file by number, in the order given."""
        with self.open(name) as file:
            sizes = np.array(
                [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
            )
            ends = np.cumsum(sizes)
            groups, group_of_row = np.unique(np.searchsorted(ends, rows, "right"), return_inverse=True)
            skipped = ends[groups] - np.cumsum(sizes[groups])
            found = self._completed(file.read_row_groups(groups.tolist(), columns), columns)
            return found.take(rows - skipped[group_of_row])

    def _group_bounds(self, name: str, file: pq.ParquetFile) -> list[tuple[str, str]]:
        if name not in self._bounds:
            groups = (file.metadata.row_group(group) for group in range(file.num_row_groups))
            statistics = (group.column(0).statistics for group in groups)
            self._bounds[name] = [(found.min, found.max) for found in statistics]
        return self._bounds[name]

    def _completed(self, rows: pa.Table, columns: Sequence[str] | None) -> pa.Table:
        """A file of an earlier format lacks some columns, which read as null."""
        schema = self.layout.schema
        names = list(schema.names if columns is None else columns)
        for name in set(names) - set(rows.column_names):
            rows = rows.append_column(schema.field(name), pa.nulls(len(rows), schema.field(name).type))
        return rows.select(names)

    def _joined(self, blocks: list[pa.Table], columns: Sequence[str] | None) -> pa.Table:
        schema = self.layout.schema
        return pa.concat_tables(blocks) if blocks else schema.empty_table().select(columns or schema.names)


def new_file_name(prefix: str = "part") -> str:
    return f"{prefix}-{uuid4().hex[:20]}.parquet"


def _holds_any(low: Any, high: Any, wanted: list[str]) -> bool:
    first = bisect_left(wanted, low)
    return first < len(wanted) and wanted[first] <= high
