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


@dataclass(frozen=True, kw_only=True)
class Layout:
    """A table's columns, and how its files are arranged."""

    meaning: str
    columns: tuple[Column, ...]
    # The column that each file is sorted and searched by. It must be the first.
    key: str | None = None
    # The rows of a Parquet row group, which are read at once.
    group_rows: int

    @cached_property
    def schema(self) -> pa.Schema:
        """The Arrow schema with which the table's files are written."""
        return pa.schema({column.name: column.type for column in self.columns})
