"""Bringing the stored documents and sentences up to date with the archive."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

import pyarrow as pa

from xllexeme.archive.problems import IO_ERROR
from xllexeme.archive.reading import share_out, split
from xllexeme.common.columns import positions_in
from xllexeme.common.schemas import FILES
from xllexeme.common.versions import version_of
from xllexeme.contexts.analysis import Analysis
from xllexeme.pipeline.extract.ingest.accidents import (
    Holdings,
    refuse_losses,
    refuse_rejected_feed,
    refuse_vanished_files,
)
from xllexeme.pipeline.extract.ingest.changed_files import Changes, StoredFile, find_changes
from xllexeme.pipeline.extract.ingest.fates import Fates, decide
from xllexeme.pipeline.extract.ingest.ledger import LEDGER, ledger_of
from xllexeme.pipeline.extract.ingest.part_writer import PartWriter
from xllexeme.pipeline.extract.ingest.reader import Harvest, Reader
from xllexeme.pipeline.extract.ingest.rejections import record_rejections
from xllexeme.pipeline.extract.ingest.revising import revised_parts
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.spark.tasks import collect, in_batches, spread
from xllexeme.settings import Settings
from xllexeme.store.identity import hidden_name, identified_documents
from xllexeme.store.parts import Parts, parts_of, put_parts

if TYPE_CHECKING:
    from xllexeme.dating.placing import Placer

_TASK_BYTES = 16 << 20
# Opening a file costs about as much as reading this many bytes.
_FILE_COST = 1000


def ingest(job: Job, analysis: Analysis) -> tuple[Work, Counter[tuple[int, int]]]:
    """Read the files that changed, and settle what becomes of the stored documents.

    Also count the first and last years of the documents that are added to a store which had some.
    """
    snapshot = job.snapshot
    placer = _placer(job.settings)
    analysing = _analysis_key(job.settings, analysis)
    # A document can be rejected under the analysis too, so its file is then read again.
    reading = job.settings.key("read", analysing, estimate_dates=placer and placer.fingerprint)
    changes = find_changes(job, reading)
    refuse_vanished_files(job, changes)
    is_outdated = analysing != snapshot.manifest.reading
    if not (changes.to_read or changes.gone or is_outdated):
        record_rejections(job, changes, [], LEDGER.empty_table())
        return Work(), Counter()

    before = Holdings.of(snapshot)
    writer = PartWriter(Parts(snapshot), analysis)
    harvest = _read(job, changes, writer, placer)
    if before.documents:
        stored, read = _ledgers(job, changes, harvest)
        fates = decide(job, changes, harvest, stored, read)
    else:
        read = LEDGER.empty_table()
        fates = Fates(work=Work(added=harvest.documents.total()))
    refuse_rejected_feed(job, harvest, fates)

    # The old table of spellings may be gone, and only documents stored by 0.2.0 or earlier would need it.
    earlier = replace(job.earlier_settings, spellings=None).analysis() if is_outdated else None
    put_parts(snapshot, revised_parts(job, writer, harvest.parts, fates, earlier))
    _record_files(job, changes, harvest, fates, reading)
    record_rejections(job, changes, harvest.rejections + fates.held, read)
    forgotten = set(snapshot.manifest.forgotten) - harvest.better_marks.keys()
    snapshot.manifest.forgotten = sorted(forgotten.union(*harvest.better_marks.values()))
    snapshot.manifest.reading = analysing
    refuse_losses(job, changes, before, fates.work)
    work = fates.work + Work(files_read=len(changes.to_read), forgotten=harvest.forgotten.total())
    return work, fates.new_years


def _placer(settings: Settings) -> "Placer | None":
    if not settings.estimate_dates:
        return None
    from xllexeme.dating.placing import Placer

    return Placer.load(settings.estimate_dates)


def _analysis_key(settings: Settings, analysis: Analysis) -> int:
    may_be_cjk = analysis.language in ("zh", "ja") or analysis.language_field
    return settings.key(
        "analyse",
        version_of("analyse-cjk") if may_be_cjk else None,
        language=analysis.language,
        pos=analysis.pos,
        spellings=analysis.spellings or None,
    )


def _read(job: Job, changes: Changes, writer: PartWriter, placer: "Placer | None") -> Harvest:
    sources = changes.to_read.values()
    pieces = [piece for source in sources for piece in split(changes.root, source, job.settings)]
    pieces = share_out(pieces, job.slots)
    batches = in_batches([piece.size + _FILE_COST for piece in pieces], _TASK_BYTES, job.slots)
    forgotten = frozenset(job.snapshot.manifest.forgotten)
    reader = Reader(changes.root, changes.prefix, job.settings, writer, forgotten, placer)
    tasks = spread(job.spark, [pieces[batch] for batch in batches])
    return Harvest.joined(collect("reading", tasks.map(reader)))


def _ledgers(job: Job, changes: Changes, harvest: Harvest) -> tuple[pa.Table, pa.Table]:
    """That of the stored documents which this run may affect, and that of the documents just read."""
    parts = Parts(job.snapshot)
    contents = parts.documents.with_files(part.documents for part in harvest.parts).read(["content"])
    affected = job.spark.broadcast((pa.array(changes.touched, pa.string()), contents["content"].unique()))
    new = [part.name for part in harvest.parts]

    def describe(names: list[str]) -> pa.Table:
        files, copied = affected.value
        ledgers = []
        for name in names:
            documents = identified_documents(parts, name)
            wanted = positions_in(documents["file"], files) >= 0
            wanted |= positions_in(documents["content"], copied) >= 0
            ledgers.append(ledger_of(name, documents, wanted))
        return pa.concat_tables(ledgers)

    every = parts_of(job.snapshot) + harvest.parts
    batches = in_batches([part.documents.size for part in every], _TASK_BYTES, job.slots)
    tasks = spread(job.spark, [[part.name for part in every[batch]] for batch in batches])
    both = pa.concat_tables(collect("comparing with the store", tasks.map(describe)))
    is_new = positions_in(both["part"], new) >= 0
    return both.filter(~is_new), both.filter(is_new)


def _record_files(job: Job, changes: Changes, harvest: Harvest, fates: Fates, reading: int) -> None:
    files = {name: known for name, known in changes.stored.items() if name not in changes.gone}
    for name, source in changes.to_read.items():
        fed = job.append or bool(name in files and files[name].fed)
        files[name] = StoredFile(source.stamp, harvest.documents[name], reading, fed)
    # Without a stamp, the next run reads a file again.
    failed = {file for file, why in harvest.rejections if why.kind == IO_ERROR}
    for name in (failed | fates.to_read_again) & files.keys():
        files[name] = files[name]._replace(stamp="")
    rejected = {file for file, _ in harvest.rejections}
    secret = (changes.hidden - changes.touched) | (harvest.forgotten.keys() - harvest.documents - rejected)
    names = [hidden_name(name) if name in secret else name for name in files]
    table = job.snapshot.table("files")
    rows = pa.table([names, *map(list, zip(*files.values(), strict=True))], schema=FILES.schema)
    job.snapshot.put(table.with_files([table.write(rows)]))
