"""Keeping the files table, by which the next run knows what it need not read."""

import pyarrow as pa

from xllexeme.common.schemas import FILES
from xllexeme.pipeline.extract.ingest.changed_files import ChangedFiles, StoredFile
from xllexeme.pipeline.extract.ingest.fates import Fates
from xllexeme.pipeline.extract.ingest.reader import Harvest
from xllexeme.pipeline.job import Job
from xllexeme.store.identity import hidden_name


def record_files(job: Job, changed: ChangedFiles, harvest: Harvest, fates: Fates, read_key: int) -> None:
    """Write the table anew, with the files that were read and without those that are gone."""
    files = {name: known for name, known in changed.stored.items() if name not in changed.gone}
    for name, source in changed.to_read.items():
        was_fed = name in files and bool(files[name].fed)
        files[name] = StoredFile(source.stamp, harvest.documents[name], read_key, job.append or was_fed)
    # Without a stamp, the next run reads a file again.
    for name in (harvest.undelivered_files() | fates.to_read_again) & files.keys():
        files[name] = files[name]._replace(stamp="")
    hidden = _files_to_hide(changed, harvest)
    columns = {"file": [hidden_name(name) if name in hidden else name for name in files]}
    for column in StoredFile._fields:
        columns[column] = [getattr(known, column) for known in files.values()]
    table = job.snapshot.table("files")
    job.snapshot.put(table.with_files([table.write(pa.table(columns, schema=FILES.schema))]))


def _files_to_hide(changed: ChangedFiles, harvest: Harvest) -> set[str]:
    """Return the files that hold only forgotten documents, and whose names must not be stored."""
    with_rejections = {found.source for found in harvest.rejections}
    only_forgotten = harvest.forgotten.keys() - harvest.documents - with_rejections
    return (changed.hidden - changed.touched) | only_forgotten
