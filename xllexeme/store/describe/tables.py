"""A table's declaration as JSON."""

from typing import Any

import pyarrow as pa

from xllexeme.common.schemas import LAYOUTS, Column
from xllexeme.store.folder import FORMAT
from xllexeme.store.tables import VECTORS_PREFIX

_PARQUET_TYPES = {
    pa.bool_(): "BOOLEAN",
    pa.int8(): "INT32",
    pa.int32(): "INT32",
    pa.int64(): "INT64",
    pa.float64(): "DOUBLE",
    pa.binary(): "BYTE_ARRAY",
    pa.string(): "STRING",
}


def describe_table(name: str) -> dict[str, Any]:
    """Return the content of the file that describes one of the `LAYOUTS`."""
    layout = LAYOUTS[name]
    return {
        "table": name,
        "format": FORMAT,
        "folder": f"{VECTORS_PREFIX}FINGERPRINT" if name == "vectors" else name,
        "meaning": layout.meaning,
        "sort_key": layout.key,
        "cell": list(layout.cell),
        "columns": [_describe_column(column) for column in layout.stored_columns],
    }


def _describe_column(column: Column) -> dict[str, Any]:
    described: dict[str, Any] = {
        "name": column.name,
        "meaning": column.meaning,
        "arrow_type": str(column.type),
        "parquet_type": _parquet_type(column.type),
        "nullable": column.null_when is not None,
    }
    if column.null_when:
        described["null_when"] = column.null_when
    if column.offset_in:
        described["offset"] = f"Counts Unicode code points from the start of {column.offset_in}."
    if column.added_later:
        described["added_later"] = True
    return described


def _parquet_type(kind: pa.DataType) -> str:
    if pa.types.is_map(kind):
        return f"MAP<{_parquet_type(kind.key_type)}, {_parquet_type(kind.item_type)}>"
    if pa.types.is_list(kind):
        return f"LIST<{_parquet_type(kind.value_type)}>"
    return _PARQUET_TYPES[kind]
