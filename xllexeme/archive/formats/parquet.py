"""Parquet: one document a row, readable by row groups."""

from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import records
from xllexeme.archive.io.streams import seekable
from xllexeme.archive.metadata.fields import roles
from xllexeme.archive.options import MEGABYTE

_BATCH_BYTES = 4 * MEGABYTE
_BATCH_ROWS = 64


def part_sizes(stream: IO[bytes]) -> list[int]:
    """The unpacked size of each row group."""
    metadata = pq.read_metadata(stream)
    return [metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)]


def read(entry: Entry) -> Iterator[Found]:
    with entry.open() as packed, seekable(packed) as stream:
        file = pq.ParquetFile(stream, buffer_size=MEGABYTE, pre_buffer=False)
        groups = [file.metadata.row_group(group) for group in range(file.num_row_groups)]
        number = sum(group.num_rows for group in groups[: entry.start])
        for index in range(len(groups))[entry.start : entry.stop]:
            entry.meter.add(groups[index].total_byte_size)
            size = _BATCH_BYTES * groups[index].num_rows // max(groups[index].total_byte_size, 1)
            for batch in file.iter_batches(max(1, min(size, _BATCH_ROWS)), [index], use_threads=False):
                # A value that is stored once may stand in every row, which the declared size does not show.
                entry.meter.add(max(0, batch.nbytes - _BATCH_BYTES))
                for record in _readable(entry, batch).to_pylist():
                    fields = records.flatten(record)
                    found = roles(fields, entry.options)
                    if not found.text and not number:
                        raise records.no_text_field(fields)
                    number += 1
                    yield records.document(entry, fields, f"row {number}", not found.date)


def _readable(entry: Entry, batch: pa.RecordBatch) -> pa.RecordBatch:
    """Dates as text, since Python's own stop at the year 1; without images and embeddings."""
    texts = roles(batch.schema.names, entry.options).text
    columns = {}
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        kind = column.type
        is_bytes = pa.types.is_binary(kind) or pa.types.is_large_binary(kind)
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind) or (is_bytes and name in texts):
            columns[name] = column.cast(pa.large_string())
        elif not is_bytes and not (kind.num_fields == 1 and pa.types.is_floating(kind.field(0).type)):
            columns[name] = column
    return pa.RecordBatch.from_pydict(columns)
