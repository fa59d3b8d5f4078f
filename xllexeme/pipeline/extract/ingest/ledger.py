"""Ledgers: documents as rows of keys, by which the stored ones are paired with those just read."""

import posixpath
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import BY_FILE, BY_POSITION, BY_RECORD
from xllexeme.common.columns import in_batches, positions_in
from xllexeme.common.hashing import hash_data, hash_text
from xllexeme.pipeline.extract.ingest.holders import parts_holding
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import collect, spread
from xllexeme.store.identity import identified_documents
from xllexeme.store.parts import Part, Parts, is_present

_KEY = pa.int64()
# A null key pairs with nothing.
LEDGER = pa.schema(
    {
        "part": pa.string(),
        "row": pa.int32(),
        "file": pa.string(),
        "first_year": pa.int32(),
        "last_year": pa.int32(),
        "retained": pa.bool_(),
        "fills_file": pa.bool_(),
        # Of a document that fills its file. Its other keys lack the metadata, which a table may give it.
        "file_metadata": _KEY,
        # The same text, date and metadata: in the same file, in any file, and under any file's name.
        "same_here": _KEY,
        "same": _KEY,
        "renamed": _KEY,
        # The same document in another state: by its name and date in a file, or by its record there.
        "name": _KEY,
        "origin": _KEY,
        # Probably so: by its id alone, or by its place and date. These only tell an edit from a removal.
        "id": _KEY,
        "place": _KEY,
        "id_here": _KEY,
    }
)
_COLUMNS_READ = ["id", "file", "date", "first_year", "last_year", "named_by", "record", "content", "retained"]
_TASK_BYTES = 16 << 20


class Ledgers(NamedTuple):
    """A run's ledgers list the stored documents that it may affect, and the documents that it has read."""

    stored: pa.Table
    read: pa.Table


def gather_ledgers(job: Job, touched: Collection[str], new: list[Part]) -> Ledgers:
    """Describe the documents of the `new` parts, their stored copies, and those of the `touched` files."""
    parts = Parts(job.snapshot)
    new_documents = parts.documents.with_files(part.documents for part in new)
    new_contents = new_documents.read(["content"])["content"].unique()
    affected = job.spark.broadcast((pa.array(touched, pa.string()), new_contents))

    def describe(batch: list[Part]) -> pa.Table:
        files, contents = affected.value
        ledgers = []
        for part in batch:
            documents = identified_documents(parts, part.name)
            is_touched = positions_in(documents["file"], files) >= 0
            is_copy = positions_in(documents["content"], contents) >= 0
            ledgers.append(_ledger(part.name, documents, is_touched | is_copy))
        return pa.concat_tables(ledgers)

    every_part = parts_holding(job.snapshot, touched, new_contents) + new
    batches = in_batches([part.documents.size for part in every_part], _TASK_BYTES, job.slots)
    tasks = spread(job.spark, [every_part[batch] for batch in batches])
    both = pa.concat_tables([LEDGER.empty_table(), *collect("comparing with the store", tasks.map(describe))])
    is_new = positions_in(both["part"], [part.name for part in new]) >= 0
    return Ledgers(stored=both.filter(~is_new), read=both.filter(is_new))


def id_here(file: str, id: str) -> int:
    """Return the key of an id within one file."""
    return hash_text(file, id)


def origin(file: str, record: int | None) -> int | None:
    """Return the key of a record within one file, if the record has a hash."""
    return None if record is None else hash_text(file, record)


def in_files(ledger: pa.Table, files: Collection[str]) -> np.ndarray:
    """Mark the rows of a ledger that belong to these files."""
    return positions_in(ledger["file"], list(files)) >= 0


def files_of(ledger: pa.Table, rows: np.ndarray) -> set[str]:
    """Return the files of the rows that a mask marks or that are given by number."""
    files = ledger["file"].filter(rows) if rows.dtype == bool else ledger["file"].take(rows)
    return set(files.unique().to_pylist())


def _ledger(part: str, documents: pa.Table, is_wanted: np.ndarray) -> pa.Table:
    numbers = np.flatnonzero(is_present(documents) & is_wanted)
    # Converting every record's metadata would cost more than all else here.
    metadata = pc.if_else(pc.equal(documents["named_by"], BY_FILE), documents["metadata"], None)
    rows = documents.select(_COLUMNS_READ).append_column("metadata", metadata).take(numbers).to_pylist()
    entries = [
        row | _keys(row) | {"part": part, "row": number}
        for number, row in zip(numbers.tolist(), rows, strict=True)
    ]
    return pa.Table.from_pylist(entries, LEDGER)


def _keys(row: Mapping[str, Any]) -> dict[str, int | None]:
    """Return the ledger's keys for a row of the documents table."""
    file = row["file"]
    id = row["id"]
    fills_file = row["named_by"] == BY_FILE
    has_name = row["named_by"] != BY_POSITION
    renamed = hash_text(row["content"], row["date"])
    same = hash_text(renamed, posixpath.basename(id)) if fills_file else renamed
    place = hash_text(file, id, row["date"])
    return {
        "fills_file": fills_file,
        "file_metadata": hash_data(sorted(row["metadata"])) if row["metadata"] else 0,
        "same_here": hash_text(file, same),
        "same": same,
        "renamed": renamed,
        "name": place if has_name else None,
        "origin": origin(file, row["record"]),
        "id": hash_text(id) if row["named_by"] == BY_RECORD else None,
        "place": place,
        "id_here": id_here(file, id) if has_name else None,
    }
