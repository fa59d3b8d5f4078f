"""How a table and its columns are declared."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property

import pyarrow as pa

TEXT = pa.string()
TEXTS = pa.list_(TEXT)
INT = pa.int32()
INTS = pa.list_(INT)
COUNT = pa.int64()
HASH = pa.int64()
SCORE = pa.float64()
NUMBERS = pa.list_(SCORE)
BOOL = pa.bool_()


@dataclass(frozen=True)
class Column:
    """A column of a stored table, as the code and the published schemas both know it."""

    name: str
    type: pa.DataType
    meaning: str
    _: KW_ONLY
    # When the value is null, if it can be.
    null_when: str | None = None
    # For an offset, the text in whose code points it counts.
    offset_in: str | None = None
    # The files of 0.2.0 or earlier may lack it, and it then reads as null.
    added_later: bool = False


REMOVED = Column(
    "removed",
    BOOL,
    "True in a row that only says that its cell is gone, and that lower layers' rows of it no longer count.",
    null_when="The row is an ordinary one.",
    added_later=True,
)


@dataclass(frozen=True, kw_only=True)
class Layout:
    """A table's columns, and how its files are arranged."""

    meaning: str
    columns: tuple[Column, ...]
    # The column that each file is sorted and searched by. It must be the first.
    key: str | None = None
    # The columns that name a cell. A cell's rows in one layer replace its rows in all lower layers. Without
    # them, every layer only adds rows.
    cell: tuple[str, ...] = ()
    # Whether it is also a Delta Lake table, as long as every row of its files counts.
    delta: bool = False
    # The rows of a Parquet row group, which are read at once.
    group_rows: int

    @property
    def stored_columns(self) -> tuple[Column, ...]:
        """The columns of the table's files, which for a table of cells end with `removed`."""
        return (*self.columns, REMOVED) if self.cell else self.columns

    @cached_property
    def schema(self) -> pa.Schema:
        """The Arrow schema of the table's rows."""
        return pa.schema({column.name: column.type for column in self.columns})

    @cached_property
    def stored_schema(self) -> pa.Schema:
        """The Arrow schema with which the table's files are written."""
        return pa.schema({column.name: column.type for column in self.stored_columns})
