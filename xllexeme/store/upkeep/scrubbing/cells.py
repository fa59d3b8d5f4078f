"""Matching the rows of two tables by their word and period."""

import pyarrow as pa
import pyarrow.compute as pc


def cell_names(rows: pa.Table, period: str = "period") -> pa.ChunkedArray:
    """Return each row's word and period as one text. `period` names the column."""
    return pc.binary_join_element_wise(rows["word"].cast("string"), rows[period].cast("string"), "\0")
