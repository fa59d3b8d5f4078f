"""Bringing the stored documents and sentences up to date with the archive."""

from collections import Counter
from dataclasses import fields

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.archive.documents import Rejection
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.problems import IO_ERROR
from xllexeme.archive.reading import share_out, split
from xllexeme.columns import positions_in, sort_by
from xllexeme.contexts.analysis import Analysis
from xllexeme.hashing import hash_text
from xllexeme.pipeline.changes import Changes, Holdings, find_changes, refuse_accidents
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.reader import Harvest, Reader
from xllexeme.pipeline.tasks import collect, in_batches, spread
from xllexeme.schemas.tables import FILES, REJECTIONS
from xllexeme.store.parts import Part, Parts, parts_of, put_parts

_TASK_BYTES = 16 << 20
# Opening a file costs about as much as reading this many bytes.
_FILE_COST = 1000
_SMALL_PART = 2 << 20
_SMALL_PARTS_TOLERATED = 8


def ingest(job: Job, analysis: Analysis) -> None:
    snapshot = job.snapshot
    options = {field.name: getattr(job.settings, field.name) for field in fields(ReadOptions)}
    # Defaults are left out, so that a later release can add a setting without rereading every archive.
    chosen = [(name, value) for name, value in options.items() if value != getattr(ReadOptions, name)]
    placer = None
    if job.settings.estimate_dates:
        from xllexeme.dating.placing import Placer

        placer = Placer.load(job.settings.estimate_dates)
        chosen.append(("estimate_dates", placer.fingerprint))
    reading = hash_text(chosen, *vars(analysis).values())
    changes = find_changes(job, reading)
    if not (changes.to_read or changes.stale):
        _record_rejections(job, changes, [])
        return
    before, same_reading = Holdings.of(job), reading == snapshot.manifest.reading
    reader = Reader(
        changes.root,
        changes.prefix,
        ReadOptions(**options),
        analysis,
        Parts(snapshot),
        frozenset(snapshot.manifest.forgotten),
        placer,
    )
    pieces = [piece for source in changes.to_read for piece in split(changes.root, source, job.settings)]
    pieces = share_out(pieces, job.slots)
    batches = in_batches([piece.size + _FILE_COST for piece in pieces], _TASK_BYTES, job.slots)
    harvests = collect("reading", spread(job.spark, [pieces[batch] for batch in batches]).map(reader))
    new = [part for harvest in harvests for part in harvest.parts]
    put_parts(snapshot, (_remaining_parts(job, changes.stale, new) if same_reading else []) + new)
    _record_files(job, changes, harvests)
    _record_rejections(job, changes, harvests)
    refuse_accidents(before, Holdings.of(job), job.confirm)
    snapshot.manifest.reading, job.files_read = reading, len(changes.to_read)


def _remaining_parts(job: Job, stale: set[str], new: list[Part]) -> list[Part]:
    """The earlier parts without the documents of stale files. Small parts are merged on the way."""
    parts, earlier = Parts(job.snapshot), parts_of(job.snapshot)
    small = [part for part in earlier if part.sentences.size < _SMALL_PART]
    small = small if len(small) > _SMALL_PARTS_TOLERATED else []
    if not (stale or small):
        return earlier
    groups = [
        small[batch] for batch in in_batches([part.sentences.size for part in small], 8 * _SMALL_PART, 1)
    ]
    groups += [[part] for part in earlier if part not in small]
    # A feed may reuse a file's name for new texts, so --append replaces only documents that come again.
    columns = ["file", "id", "date"] if job.append else ["file"]
    if job.append:
        dropped = _names(parts.documents.with_files(part.documents for part in new).read(columns), columns)
    shared = job.spark.broadcast(dropped if job.append else pa.array(list(stale), pa.string()))

    def keep(documents: pa.Table) -> np.ndarray:
        return positions_in(_names(documents, columns), shared.value) < 0

    merged = collect(
        "dropping old documents", spread(job.spark, groups).map(lambda own: parts.merge(own, keep))
    )
    return [part for part in merged if part]


def _names(documents: pa.Table, columns: list[str]) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*(documents[column] for column in columns), "\0")


def _record_files(job: Job, changes: Changes, harvests: list[Harvest]) -> None:
    documents: Counter[str] = Counter()
    for harvest in harvests:
        documents.update(harvest.documents)
    names = [changes.prefix + source.path for source in changes.to_read]
    # A file that the system failed to deliver gets no stamp, so that the next run tries it again.
    failed = {file for harvest in harvests for file, why in harvest.rejections if why.kind == IO_ERROR}
    stamps = [
        "" if name in failed else source.stamp for name, source in zip(names, changes.to_read, strict=True)
    ]
    unknown = [None] * len(names)
    columns = [names, stamps, [documents[name] for name in names], unknown, unknown]
    read = pa.table(columns, schema=FILES.schema)
    table = job.snapshot.table("files")
    earlier = table.read()
    kept = earlier.filter(positions_in(earlier["file"], list(changes.stale)) < 0)
    job.snapshot.put(table.with_files([table.write([kept, read])]))


def _record_rejections(job: Job, changes: Changes, harvests: list[Harvest]) -> None:
    """Those found while listing have no source, and each full listing finds them anew."""
    table = job.snapshot.table("rejections")
    earlier = table.read()
    found: list[tuple[str | None, Rejection]] = [(None, rejection) for rejection in changes.unlisted]
    found += [own for harvest in harvests for own in harvest.rejections]
    rows = pa.Table.from_pylist(
        [{"source": source, **why._asdict()} for source, why in found], REJECTIONS.schema
    )
    outdated = earlier["source"].is_null().to_numpy()
    if job.append:
        outdated = outdated & (positions_in(earlier["file"], rows["file"]) >= 0)
    outdated = outdated | (positions_in(earlier["source"], list(changes.stale)) >= 0)
    current = sort_by(pa.concat_tables([earlier.filter(~outdated), rows]), "file", "reason")
    if not current.equals(earlier):
        job.snapshot.put(table.with_files([table.write(current)]))
