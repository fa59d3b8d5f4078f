"""Parquet: one document a row, readable by row groups. Arrow is imported late, since listing needs none."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import records
from xllexeme.archive.formats.cutting import LargeFile, Range, by_parts
from xllexeme.archive.formats.nesting import records_in
from xllexeme.archive.formats.rows import Rows
from xllexeme.archive.io.streams import seekable
from xllexeme.archive.metadata.fields import roles
from xllexeme.archive.options import MEGABYTE

if TYPE_CHECKING:
    import pyarrow as pa
    import pyarrow.parquet as pq

_BATCH_BYTES = 4 * MEGABYTE
_BATCH_ROWS = 64


def cut(file: LargeFile) -> list[Range]:
    """Return ranges of row groups."""
    import pyarrow.parquet as pq

    with file.open() as stream:
        metadata = pq.read_metadata(stream)
    sizes = [metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)]
    return by_parts(sizes, file.piece_bytes)


def read(entry: Entry) -> Iterator[Found]:
    """Yield a document or a rejection for each row in the entry's range of row groups."""
    import pyarrow.parquet as pq

    with entry.open() as packed, seekable(packed) as stream:
        # Spark's INT96 timestamps would overflow as nanoseconds, which end at the year 1677.
        file = pq.ParquetFile(
            stream, buffer_size=MEGABYTE, pre_buffer=False, coerce_int96_timestamp_unit="us"
        )
        groups = range(file.num_row_groups)
        first_rows = (row for group in groups for row in _rows(entry, file, group))
        sample = records.sampled(record.fields for row in first_rows for record in row)
        if sample and not any(roles(fields, entry.options).text for fields in sample):
            if not entry.start:
                raise records.no_text_field(sample)
            return
        rows = Rows(entry, sample)
        number = sum(file.metadata.row_group(group).num_rows for group in groups[: entry.start])
        for group in groups[entry.start : entry.stop]:
            for row in _rows(entry, file, group):
                number += 1
                yield from rows.documents(row, f"row {number}")


def _rows(entry: Entry, file: "pq.ParquetFile", group: int) -> Iterator[list[records.Record]]:
    int96 = {column.path for column in file.schema if column.physical_type == "INT96"}
    declared = file.metadata.row_group(group)
    entry.meter.add(declared.total_byte_size)
    rows_that_fit = _BATCH_BYTES * declared.num_rows // max(declared.total_byte_size, 1)
    batch_rows = max(1, min(rows_that_fit, _BATCH_ROWS))
    for batch in file.iter_batches(batch_rows, [group], use_threads=False):
        # A value that is stored once may stand in every row, which the declared size does not show.
        entry.meter.add(max(0, batch.nbytes - _BATCH_BYTES))
        for row in _readable(entry, batch, int96).to_pylist():
            yield records_in(row, entry.options)


def _readable(entry: Entry, batch: "pa.RecordBatch", int96: set[str]) -> "pa.RecordBatch":
    """Drop images and embeddings, and turn dates into text, since Python's own stop at the year 1."""
    import pyarrow as pa
    import pyarrow.compute as pc

    texts = roles(batch.schema.names, entry.options).text
    columns = {}
    for name, column in zip(batch.schema.names, batch.columns, strict=True):
        kind = column.type
        is_bytes = pa.types.is_binary(kind) or pa.types.is_large_binary(kind)
        is_embedding = kind.num_fields == 1 and pa.types.is_floating(kind.field(0).type)
        if name in int96 and pa.types.is_timestamp(kind):
            # They count nanoseconds, and a row's hash has them so.
            columns[name] = pc.replace_substring_regex(column.cast(pa.large_string()), r"\.\d{6}", r"\0000")
        elif pa.types.is_timestamp(kind) or pa.types.is_date(kind) or (is_bytes and name in texts):
            columns[name] = column.cast(pa.large_string())
        elif not is_bytes and not is_embedding:
            columns[name] = column
    return pa.RecordBatch.from_pydict(columns)
