"""Keeping the rejections table: what each file lacks now, and what a feed lacked on earlier nights."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from xllexeme.archive.documents import Rejection
from xllexeme.archive.problems import HELD_BACK, IO_ERROR
from xllexeme.common.columns import positions_in, sort_by
from xllexeme.common.schemas import REJECTIONS
from xllexeme.pipeline.extract.ingest.changed_files import Changes
from xllexeme.pipeline.extract.ingest.ledger import id_here
from xllexeme.pipeline.job import Job

Row = dict[str, Any]


def as_rejection(row: Row) -> Rejection:
    """Return the rejection in a row of the table."""
    return Rejection(*(row[name] for name in Rejection._fields))


def record_rejections(
    job: Job, changes: Changes, found: Sequence[tuple[str, Rejection]], read: pa.Table
) -> None:
    """Bring the table up to date with those `found` in each file, and with the ledger of what was `read`.

    Those found while listing have no source, and each listing finds them anew.
    """
    table = job.snapshot.table("rejections")
    earlier = table.read()
    new = [why._asdict() | {"source": source, "retained": False} for source, why in found]
    # No later listing of the archive sees a feed from elsewhere.
    new += [why._asdict() | {"source": None, "retained": bool(changes.prefix)} for why in changes.unlisted]
    open_to_change = positions_in(earlier["source"], [None, *changes.touched]) >= 0
    survivors = _survivors(job, changes, earlier.filter(open_to_change).to_pylist(), new)
    # A record that was sent again in a readable state is no longer missing.
    keys = [id_here(row["source"] or "", row["id"] or row["file"]) for row in survivors]
    is_mended = positions_in(pa.array(keys, pa.int64()), read["id_here"]) >= 0
    blocks = [
        earlier.filter(~open_to_change),
        pa.Table.from_pylist(survivors, REJECTIONS.schema).filter(~is_mended),
        pa.Table.from_pylist(new, REJECTIONS.schema),
    ]
    current = sort_by(pa.concat_tables(blocks), "retained", "file", "reason", "source", "record")
    if not current.equals(earlier):
        job.snapshot.put(table.with_files([table.write(current)]))


def _survivors(job: Job, changes: Changes, earlier: list[Row], new: list[Row]) -> list[Row]:
    """Of the earlier rows of touched files and of listings, those that stay."""
    found_again = set(map(_identity, new))
    survivors = []
    for row in earlier:
        source = row["source"]
        if _identity(row) in found_again or source in changes.gone:
            continue
        if row["retained"] or (job.append and source is None):
            survivors.append(row)
        elif job.append and row["kind"] not in (HELD_BACK, IO_ERROR) and not changes.is_unchanged(source):
            survivors.append(row | {"retained": True})
    return survivors


def _identity(row: Row) -> tuple[Any, ...]:
    if row["source"] is None:
        return (row["file"], row["kind"])
    return (row["source"], row["record"] or (row["file"], row["reason"]))
