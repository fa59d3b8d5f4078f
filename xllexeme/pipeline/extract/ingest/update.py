"""Bringing the stored documents and sentences up to date with the archive."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from xllexeme.archive.listing.sources import Source
from xllexeme.archive.reading import divide_among_cores, split
from xllexeme.common.columns import in_batches
from xllexeme.common.progress import log
from xllexeme.common.versions import STEPS, version_of
from xllexeme.contexts.analysis import Analysis
from xllexeme.inspection.language import load_meanwhile
from xllexeme.pipeline.extract.ingest import accidents
from xllexeme.pipeline.extract.ingest.changed_files import ChangedFiles, find_changed_files
from xllexeme.pipeline.extract.ingest.fates import Fates, decide
from xllexeme.pipeline.extract.ingest.files_table import record_files
from xllexeme.pipeline.extract.ingest.holders import record_holders
from xllexeme.pipeline.extract.ingest.ledger import LEDGER, gather_ledgers
from xllexeme.pipeline.extract.ingest.listing import Listing, list_files
from xllexeme.pipeline.extract.ingest.part_writer import PartWriter
from xllexeme.pipeline.extract.ingest.reader import Harvest, Reader
from xllexeme.pipeline.extract.ingest.rejections import record_rejections
from xllexeme.pipeline.extract.ingest.revising import revised_parts
from xllexeme.pipeline.extract.years import YearCounts
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.spark.tasks import collect, spread
from xllexeme.settings import Settings
from xllexeme.store.manifest import Manifest
from xllexeme.store.parts import Parts, parts_of, put_parts

if TYPE_CHECKING:
    from xllexeme.dating.placing import Placer

_TASK_BYTES = 16 << 20
# Opening a file costs about as much as reading this many bytes.
_FILE_COST = 1000


def ingest(job: Job, analysis: Analysis) -> tuple[Work, YearCounts]:
    """Read the changed files, and settle what becomes of the stored documents.

    Also count by their years the documents that are added to a store which had some.
    """
    placer = placer_of(job.settings)
    work = Work()
    new_years: YearCounts = Counter()
    for listing in list_files(job):
        more_work, more_years = _ingest_listing(job, listing, analysis, placer)
        work += more_work
        new_years += more_years
    return work, new_years


def _ingest_listing(
    job: Job, listing: Listing, analysis: Analysis, placer: "Placer | None"
) -> tuple[Work, YearCounts]:
    manifest = job.snapshot.manifest
    analysis_key = _analysis_key(job.settings, analysis)
    read_key = read_key_of(job.settings, analysis, placer)
    changed = find_changed_files(job, listing, read_key)
    if not (job.append and manifest.archive):
        manifest.archive = job.archive
    accidents.refuse_vanished_files(job, changed)
    is_outdated = analysis_key != manifest.reading
    if not (changed.to_read or changed.gone or is_outdated):
        record_rejections(job, changed, [], LEDGER.empty_table())
        return Work(), Counter()

    unchanged = sum(map(changed.is_unchanged, changed.to_read))
    if unchanged:
        log.info("reading %s unchanged files again, under new settings or new rules", f"{unchanged:,}")
    # The short form needs it after this stage, and Spark is slow to start.
    load_meanwhile()
    before = accidents.Holdings.of(job.snapshot)
    writer = PartWriter(Parts(job.snapshot), analysis)
    harvest = _read(job, changed, writer, placer)
    if before.documents:
        ledgers = gather_ledgers(job, changed.touched, harvest.parts)
        read = ledgers.read
        fates = decide(job, changed, harvest, ledgers)
    else:
        read = LEDGER.empty_table()
        fates = Fates(work=Work(added=harvest.documents.total()))
    accidents.refuse_rejected_feed(job, harvest, fates)

    # The old table of spellings may be gone, and only documents stored by 0.2.0 or earlier would need it.
    outdated = replace(job.earlier_settings, spellings=None).analysis() if is_outdated else None
    earlier_parts = parts_of(job.snapshot)
    put_parts(job.snapshot, revised_parts(job, writer, harvest.parts, fates, outdated))
    record_holders(job, earlier_parts)
    record_files(job, changed, harvest, fates, read_key)
    record_rejections(job, changed, harvest.rejections + fates.held, read)
    _improve_marks(manifest, harvest)
    manifest.reading = analysis_key
    manifest.word_rules = STEPS["analyse"].method
    accidents.refuse_losses(job, changed, before, fates.work)
    work = fates.work + Work(files_read=len(changed.to_read), forgotten=harvest.forgotten.total())
    return work, fates.new_years


def placer_of(settings: Settings) -> "Placer | None":
    """Load the model of --estimate-dates, if there is one."""
    if not settings.estimate_dates:
        return None
    # It brings much of scipy, which a refresh with nothing new should not wait for.
    from xllexeme.dating.placing import Placer

    return Placer.load(settings.estimate_dates)


def _analysis_key(settings: Settings, analysis: Analysis) -> int:
    may_be_cjk = analysis.language in ("zh", "ja") or analysis.language_field
    return settings.key(
        "analyse",
        version_of("analyse-cjk") if may_be_cjk else None,
        language=analysis.language,
        # A store whose --pos rejected untagged files had only the tags here, and so reads them again.
        pos=analysis.pos and {"tags": analysis.pos},
        spellings=analysis.spellings or None,
    )


def read_key_of(settings: Settings, analysis: Analysis, placer: "Placer | None") -> int:
    """Return the `reading` of the files that are read now."""
    # A document can be rejected under the analysis too, so its file is then read again.
    analysis_key = _analysis_key(settings, analysis)
    return settings.key("read", analysis_key, estimate_dates=placer.fingerprint if placer else None)


def reading_tasks(job: Job, root: str, sources: Iterable[Source]) -> Any:
    """Return an RDD of lists of the sources' pieces."""
    pieces = [piece for source in sources for piece in split(root, source, job.settings)]
    pieces = divide_among_cores(pieces, job.slots)
    batches = in_batches([piece.size + _FILE_COST for piece in pieces], _TASK_BYTES, job.slots)
    return spread(job.spark, [pieces[batch] for batch in batches])


def _read(job: Job, changed: ChangedFiles, writer: PartWriter, placer: "Placer | None") -> Harvest:
    root = changed.listing.root
    forgotten = frozenset(job.snapshot.manifest.forgotten)
    as_forgotten = frozenset(filter(changed.is_unchanged, changed.hidden))
    reader = Reader(root, changed.listing.prefix, job.settings, writer, forgotten, placer, as_forgotten)
    tasks = reading_tasks(job, root, changed.to_read.values())
    harvest = Harvest.joined(collect("reading", tasks.map(reader)))
    job.findings.add(harvest.tally, (found.why for found in harvest.rejections))
    return harvest


def _improve_marks(manifest: Manifest, harvest: Harvest) -> None:
    """Add the new marks of what is forgotten, in place of any made-up id by which 0.2.0 knew it."""
    kept = set(manifest.forgotten) - harvest.better_marks.keys()
    manifest.forgotten = sorted(kept.union(*harvest.better_marks.values()))
