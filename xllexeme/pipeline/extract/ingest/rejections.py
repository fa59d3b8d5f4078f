"""Keeping the rejections table: what each file lacks now, and what a feed lacked on earlier nights."""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from xllexeme.archive.documents import Rejection
from xllexeme.archive.problems import HELD_BACK, IO_ERROR
from xllexeme.common.columns import positions_in, sort_by
from xllexeme.common.schemas import REJECTIONS
from xllexeme.pipeline.extract.ingest.changed_files import ChangedFiles
from xllexeme.pipeline.extract.ingest.ledger import id_here
from xllexeme.pipeline.extract.ingest.reader import Rejected
from xllexeme.pipeline.job import Job


class _Row(NamedTuple):
    """A row has no source if a listing found it, and is `retained` if no run will find it again."""

    source: str | None
    why: Rejection
    retained: bool

    @property
    def identity(self) -> tuple[object, ...]:
        """The identity is the same whenever a run finds the same fault."""
        if self.source is None:
            return (self.why.file, self.why.kind)
        return (self.source, self.why.record or (self.why.file, self.why.reason))


def rejections_in(table: pa.Table) -> list[Rejected]:
    """Return some rows of the rejections table as reading gave them."""
    return [Rejected(row.source or "", row.why) for row in _rows(table)]


def record_rejections(job: Job, changed: ChangedFiles, found: Sequence[Rejected], read: pa.Table) -> None:
    """Bring the table up to date with those `found` in each file, and with the ledger of what was `read`."""
    table = job.snapshot.table("rejections")
    earlier = table.read()
    new = [_Row(source, why, retained=False) for source, why in found]
    # Each listing finds its own rejections anew, but no later listing sees a feed from elsewhere.
    new += [_Row(None, why, retained=bool(changed.listing.prefix)) for why in changed.unlisted]
    is_reviewed = positions_in(earlier["source"], [None, *changed.touched]) >= 0
    survivors = _survivors(job, changed, _rows(earlier.filter(is_reviewed)), new)
    # A record that was sent again in a readable state is no longer missing.
    keys = [id_here(row.source or "", row.why.id or row.why.file) for row in survivors]
    is_mended = positions_in(pa.array(keys, pa.int64()), read["id_here"]) >= 0
    blocks = [earlier.filter(~is_reviewed), _table(survivors).filter(~is_mended), _table(new)]
    current = sort_by(pa.concat_tables(blocks), "retained", "file", "reason", "source", "record")
    if not current.equals(earlier):
        job.snapshot.put(table.with_files([table.write(current)]))


def _survivors(job: Job, changed: ChangedFiles, earlier: list[_Row], new: list[_Row]) -> list[_Row]:
    """Return those of the earlier rows of touched files and of listings that stay."""
    found_again = {row.identity for row in new}
    survivors = []
    for row in earlier:
        if row.identity in found_again or row.source in changed.gone:
            continue
        if row.retained:
            survivors.append(row)
        elif not job.append:
            continue
        elif row.source is None:
            survivors.append(row)
        elif row.why.kind not in (HELD_BACK, IO_ERROR) and not changed.is_unchanged(row.source):
            survivors.append(row._replace(retained=True))
    return survivors


def _rows(table: pa.Table) -> list[_Row]:
    rows = []
    for row in table.to_pylist():
        why = Rejection(*(row[name] for name in Rejection._fields))
        rows.append(_Row(row["source"], why, row["retained"]))
    return rows


def _table(rows: list[_Row]) -> pa.Table:
    columns = [row.why._asdict() | {"source": row.source, "retained": row.retained} for row in rows]
    return pa.Table.from_pylist(columns, REJECTIONS.schema)
