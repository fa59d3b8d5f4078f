"""Which parts hold a file's documents, or copies of a document, so that a refresh opens no others."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import in_batches, sort_by
from xllexeme.common.hashing import hash_text
from xllexeme.common.schemas import HOLDERS
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import FEW_DOCUMENTS, Addressed, by_range, collect, regroup, spread
from xllexeme.store.data_files import DataFile
from xllexeme.store.identity import identified_documents
from xllexeme.store.parts import Part, Parts, is_present, parts_of
from xllexeme.store.snapshots import Snapshot

_DOCUMENTS_IN_TASK = 1_000_000


def parts_holding(snapshot: Snapshot, files: Collection[str], contents: pa.Array) -> list[Part]:
    """Return the parts that may have documents of these files or contents. Without the table, all may."""
    if not snapshot.has("holders"):
        return parts_of(snapshot)
    keys = [*map(file_key, files), *contents.to_pylist()]
    names = set(snapshot.table("holders").lookup(keys, ["part"], ordered=False)["part"].unique().to_pylist())
    return [part for part in parts_of(snapshot) if part.name in names]


def record_holders(job: Job, earlier: list[Part]) -> None:
    """Add the rows of the parts that are not among the `earlier` ones."""
    table = job.snapshot.table("holders")
    covered = {part.name for part in earlier} if job.snapshot.has("holders") else set()
    new = [part for part in parts_of(job.snapshot) if part.name not in covered]
    if len(new) == len(parts_of(job.snapshot)):
        table = table.with_files([])
    parts = Parts(job.snapshot)
    sizes = [part.documents.rows for part in new]
    tasks = sum(sizes) // _DOCUMENTS_IN_TASK + 1

    def by_key(batch: list[Part]) -> Addressed:
        rows = pa.concat_tables(_rows(parts, part.name) for part in batch)
        return by_range(rows, rows["key"].to_numpy(), tasks)

    def write(rows: pa.Table) -> DataFile:
        return table.write(sort_by(rows, "key"))

    if not new:
        files = []
    elif sum(sizes) <= FEW_DOCUMENTS:
        files = [write(by_key(new)[0])]
    else:
        batches = [new[batch] for batch in in_batches(sizes, _DOCUMENTS_IN_TASK, job.slots)]
        gathered = regroup(spread(job.spark, batches).map(by_key), tasks).values()
        files = collect("listing documents", gathered.map(write))
    job.snapshot.put(table.with_layer(files))


def _rows(parts: Parts, name: str) -> pa.Table:
    documents = identified_documents(parts, name)
    documents = documents.filter(is_present(documents))
    file_keys = np.array([file_key(file) for file in documents["file"].unique().to_pylist()], np.int64)
    keys = np.union1d(file_keys, documents["content"].to_numpy())
    return pa.table([keys, pa.repeat(name, len(keys))], schema=HOLDERS.schema)


def file_key(file: str) -> int:
    """Return the key under which the table lists a file."""
    return hash_text("holder", file)
