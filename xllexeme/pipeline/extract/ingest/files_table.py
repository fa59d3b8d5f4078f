"""Keeping the files table, by which the next run knows what it need not read."""

import pyarrow as pa

from xllexeme.common.columns import is_among
from xllexeme.common.schemas import FILES
from xllexeme.pipeline.extract.ingest.changed_files import ChangedFiles, StoredFile, files_in
from xllexeme.pipeline.extract.ingest.fates import Fates
from xllexeme.pipeline.extract.ingest.reader import Harvest
from xllexeme.pipeline.job import Job
from xllexeme.store.identity import hidden_name


def record_files(job: Job, changed: ChangedFiles, harvest: Harvest, fates: Fates, read_key: int) -> None:
    """Write the rows of the files that were read, and take out those of the files that are gone."""
    table = job.snapshot.table("files")
    files = files_in(table.lookup(fates.to_read_again - changed.gone, ordered=False))
    for name, source in changed.to_read.items():
        was_fed = name in changed.stored and bool(changed.stored[name].fed)
        files[name] = StoredFile(source.stamp, harvest.documents[name], read_key, job.append or was_fed)
    # Without a stamp, the next run reads a file again.
    for name in (harvest.undelivered_files() | fates.to_read_again) & files.keys():
        files[name] = files[name]._replace(stamp="")
    hidden = _files_to_hide(harvest)
    names = [hidden_name(name) if name in hidden else name for name in files]
    columns = {column: [getattr(known, column) for known in files.values()] for column in StoredFile._fields}
    rows = pa.table({"file": names} | columns, schema=FILES.schema)
    earlier_names = {hidden_name(name) if name in changed.hidden else name for name in changed.touched}
    removed = pa.table({"file": pa.array(earlier_names - set(names), pa.string())})
    if len(rows) + len(removed) > table.rows / 2:
        # Where most has changed, one whole layer is better than two.
        kept = table.read(ordered=False)
        kept = kept.filter(~is_among(kept["file"], [*names, *earlier_names]))
        job.snapshot.put(table.with_files(table.write_cells(pa.concat_tables([kept, rows]))))
    else:
        job.snapshot.put(table.updated(rows, removed))


def _files_to_hide(harvest: Harvest) -> set[str]:
    """Return the files that hold only forgotten documents, and whose names must not be stored."""
    with_rejections = {found.source for found in harvest.rejections}
    return harvest.forgotten.keys() - harvest.documents - with_rejections
