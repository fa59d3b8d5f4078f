"""How the store uses Parquet: its compression, its statistics and its row groups."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from xllexeme.common.schemas import Layout

# Values in these columns seldom repeat in a row group, so a dictionary only costs time.
_UNIQUE = (
    *("text", "key", "sentence", "wording", "vector", "digest", "passage", "cutoff"),
    *("row", "sentence_row", "document_row"),
)
# These mostly rise, so their differences are small.
_RISING = ("offset", "starts.list.element", "reading_starts.list.element", "usage_rows.list.element")


class Located(NamedTuple):
    """The row groups that hold some rows, and where each row stands once only those groups are read."""

    groups: list[int]
    rows: np.ndarray


def writer_options(layout: Layout) -> dict[str, Any]:
    """Return the keywords of the `ParquetWriter` for a table."""
    paths = [_column_path(field) for field in layout.stored_schema]
    return {
        "compression": {path: "none" if path == "vector" else "zstd" for path in paths},
        "use_dictionary": [path for path in paths if path not in _UNIQUE + _RISING],
        "column_encoding": {path: "DELTA_BINARY_PACKED" for path in paths if path in _RISING},
        "write_statistics": [layout.key] if layout.key else False,
        "write_page_checksum": True,
    }


def in_whole_groups(blocks: Iterable[pa.Table], group_rows: int) -> Iterator[pa.Table]:
    """Yield the same rows in blocks that fill their row groups, but for the last."""
    rest = None
    for block in blocks:
        rows = block if rest is None else pa.concat_tables([rest, block])
        whole = len(rows) - len(rows) % group_rows
        if whole:
            yield rows[:whole]
        rest = rows[whole:]
    if rest is not None and len(rest):
        yield rest


def group_bounds(file: pq.ParquetFile) -> np.ndarray:
    """Return the row at which each row group begins, and then the end of the last."""
    metadata = file.metadata
    return np.cumsum([0, *(metadata.row_group(group).num_rows for group in range(file.num_row_groups))])


def locate_rows(file: pq.ParquetFile, rows: np.ndarray) -> Located:
    """Find rows by their numbers in the whole file."""
    bounds = group_bounds(file)
    sizes = np.diff(bounds)
    ends = bounds[1:]
    groups, group_of_row = np.unique(np.searchsorted(ends, rows, "right"), return_inverse=True)
    # For each group that is read, the rows before it that are not.
    skipped = ends[groups] - np.cumsum(sizes[groups])
    return Located(groups.tolist(), rows - skipped[group_of_row])


def _column_path(field: pa.Field) -> str:
    return f"{field.name}.list.element" if pa.types.is_list(field.type) else field.name
