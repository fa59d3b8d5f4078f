"""Making the files and rejections tables again. A file without a stamp is read by the next run."""

from collections.abc import Collection, Iterator
from contextlib import suppress

import pyarrow as pa

from xllexeme.common.columns import is_among, sort_by, with_column
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.common.schemas import FILES, REJECTIONS
from xllexeme.pipeline.extract.ingest.changed_files import StoredFile, files_in
from xllexeme.pipeline.extract.ingest.listing import is_from_elsewhere
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.mending.comparing import Agreement, Stock, compare_archive, take_stock
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.fallback import earlier_snapshots


def unstamp(snapshot: Snapshot, files: Collection[str]) -> None:
    """Have the next run read these files again."""
    table = snapshot.table("files")
    rows = table.lookup(files)
    if len(rows):
        snapshot.put(table.updated(with_column(rows, "stamp", pa.repeat("", len(rows)))))


def restore_records(job: Job) -> None:
    """Write both tables from the stored documents, the archive, and what is left of the two."""
    snapshot = job.snapshot
    stock = take_stock(job)
    try:
        agreement = compare_archive(job, stock)
    except UserError as error:
        log.warning("the next run reads every file again and lists what it rejects, because %s", error)
        agreement = Agreement({}, [])
    rejections = _last_sound(snapshot, "rejections")
    recorded = files_in(_last_sound(snapshot, "files"))
    if snapshot.has("files"):
        files = {
            name: row if is_from_elsewhere(name) else row._replace(stamp="") for name, row in recorded.items()
        }
    else:
        sources = rejections["source"].drop_null().to_pylist()
        names = {*stock.documents, *stock.with_retained, *stock.unmarked, *sources}
        files = {
            name: StoredFile("", stock.documents[name], None, _fed(name, stock, recorded)) for name in names
        }
    for name, row in agreement.files.items():
        files[name] = row._replace(fed=files[name].fed if name in files else False)

    table = snapshot.table("files")
    rows = pa.Table.from_pylist(
        [{"file": name, **row._asdict()} for name, row in files.items()], FILES.schema
    )
    snapshot.put(table.with_files(table.write_cells(rows)))
    table = snapshot.table("rejections")
    snapshot.put(table.with_files([table.write(_rejections(rejections, agreement, files))]))


def _fed(name: str, stock: Stock, recorded: dict[str, StoredFile]) -> bool | None:
    """In doubt a file counts as a feed, so that no run drops unasked what has been overwritten in it."""
    if name in stock.unmarked:
        return None
    return name in stock.with_retained or name not in recorded or bool(recorded[name].fed)


def _rejections(earlier: pa.Table, agreement: Agreement, files: Collection[str]) -> pa.Table:
    """Return the rejections that were found again, and those of the earlier ones that could not be."""
    is_retained = earlier["retained"].fill_null(False).to_numpy()
    is_current = is_among(earlier["source"], [None, *files])
    reviewed = [None, *agreement.files] if agreement.files else []
    kept = earlier.filter(is_current & (is_retained | ~is_among(earlier["source"], reviewed)))
    found = [
        why._asdict() | {"source": source or None, "retained": False} for source, why in agreement.rejections
    ]
    rows = pa.concat_tables([kept, pa.Table.from_pylist(found, REJECTIONS.schema)])
    return sort_by(rows, "retained", "file", "reason", "source", "record")


def _last_sound(snapshot: Snapshot, name: str) -> pa.Table:
    """Read a table of this snapshot, or else of the newest earlier one in which it can be read."""
    for holder in _from_newest(snapshot):
        if holder.has(name):
            with suppress(UserError):
                return holder.table(name).read()
    return snapshot.table(name).empty()


def _from_newest(snapshot: Snapshot) -> Iterator[Snapshot]:
    yield snapshot
    yield from earlier_snapshots(snapshot)
