"""How the store uses Parquet: its compression, its statistics and its row groups."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from xllexeme.common.schemas import Layout

# Values in these columns never repeat, so a dictionary only costs time.
_UNIQUE = ("text", "sentence", "wording", "vector", "digest", "passage")


class Located(NamedTuple):
    """The row groups that hold some rows, and where each row stands once only those groups are read."""

    groups: list[int]
    rows: np.ndarray


def writer_options(layout: Layout) -> dict[str, Any]:
    """Return the keywords of the `ParquetWriter` for a table."""
    paths = [_column_path(field) for field in layout.schema]
    return {
        "compression": {path: "none" if path == "vector" else "zstd" for path in paths},
        "use_dictionary": [path for path in paths if path not in _UNIQUE],
        "write_statistics": [layout.key] if layout.key else False,
        "write_page_checksum": True,
    }


def key_ranges(file: pq.ParquetFile) -> list[tuple[str, str]]:
    """Return the lowest and highest key of each row group. The key is a table's first column."""
    ranges = []
    for group in range(file.num_row_groups):
        statistics = file.metadata.row_group(group).column(0).statistics
        ranges.append((statistics.min, statistics.max))
    return ranges


def locate_rows(file: pq.ParquetFile, rows: np.ndarray) -> Located:
    """Find rows by their numbers in the whole file."""
    sizes = np.array([file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)])
    ends = np.cumsum(sizes)
    groups, group_of_row = np.unique(np.searchsorted(ends, rows, "right"), return_inverse=True)
    # For each group that is read, the rows before it that are not.
    skipped = ends[groups] - np.cumsum(sizes[groups])
    return Located(groups.tolist(), rows - skipped[group_of_row])


def _column_path(field: pa.Field) -> str:
    return f"{field.name}.list.element" if pa.types.is_list(field.type) else field.name
