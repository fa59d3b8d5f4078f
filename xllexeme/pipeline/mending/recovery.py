"""Replacing damaged parts by copies of their documents. What has changed in the archive is left to a run."""

from collections import Counter
from collections.abc import Collection

from xllexeme.archive.problems import IO_ERROR
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.pipeline.extract.ingest.changed_files import files_in, held_files
from xllexeme.pipeline.extract.ingest.listing import Listing, is_from_elsewhere, list_files
from xllexeme.pipeline.extract.ingest.part_writer import PartWriter
from xllexeme.pipeline.extract.ingest.reader import Harvest, Reader
from xllexeme.pipeline.extract.ingest.update import placer_of, read_key_of, reading_tasks
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.mending.copies import earlier_parts, feed_listings, remains_of
from xllexeme.pipeline.mending.gathering import Gathering
from xllexeme.pipeline.mending.missing import Missing
from xllexeme.pipeline.mending.records import unstamp
from xllexeme.pipeline.mending.recounting import stored_analysis
from xllexeme.pipeline.spark.tasks import collect
from xllexeme.store.parts import Parts, parts_of, put_parts


def recover_parts(job: Job, unreadable: Collection[str]) -> Counter[str]:
    """Replace the parts that have one of these files, and count by file the documents that are lost."""
    snapshot = job.snapshot
    parts = Parts(snapshot)
    names = {path.partition("/")[2] for path in unreadable}
    every_part = parts_of(snapshot)
    damaged = [part for part in every_part if part.name in names]
    files = files_in(snapshot.table("files").read(ordered=False))
    missing = Missing(snapshot, damaged, unreadable, files)
    writer = PartWriter(parts, stored_analysis(snapshot))
    gathering = Gathering(writer, missing, files, [part for part in every_part if part.name not in names])

    for part in damaged:
        if parts.documents.path(part.name) not in unreadable:
            gathering.take_stored(remains_of(parts, part))
    obstacle = _read_files(job, gathering) if missing.total else None
    for part, earlier in earlier_parts(snapshot, [part.name for part in every_part]):
        if not gathering.lost():
            break
        is_outdated = earlier.manifest.reading != snapshot.manifest.reading
        outdated = stored_analysis(earlier, with_spellings=False) if is_outdated else None
        gathering.take_stored([part], outdated)

    lost = gathering.lost()
    if obstacle and not job.confirm and not all(map(is_from_elsewhere, lost)):
        raise UserError(
            f"{lost.total():,} of its documents must be read from the archive again ({obstacle}). "
            "Make it readable where it was, or add --confirm to go on without them"
        )
    if not gathering.parts:
        raise UserError("none of its documents can be recovered: restore it from a backup")
    put_parts(snapshot, gathering.parts)
    unstamp(snapshot, gathering.uncertain_files())
    return lost


def _read_files(job: Job, gathering: Gathering) -> str | None:
    """Read the files that the documents may be of, and say what kept any of the archive's from being read."""
    wanted = gathering.missing.files
    for listing in feed_listings(job, gathering.files if wanted is None else wanted):
        _read(job, listing, gathering)
    if wanted is not None and all(map(is_from_elsewhere, wanted)):
        return None
    try:
        [listing] = list_files(job)
    except UserError as error:
        return str(error)
    harvest = _read(job, listing, gathering)
    rejections = [*listing.rejections, *(found.why for found in harvest.rejections)]
    return next((f"{why.file}: {why.reason}" for why in rejections if why.kind == IO_ERROR), None)


def _read(job: Job, listing: Listing, gathering: Gathering) -> Harvest:
    missing = gathering.missing
    sources = {
        name: source
        for name, source in listing.sources.items()
        if name in (missing.files if missing.files is not None else gathering.files or listing.sources)
    }
    if not sources:
        return Harvest()
    placer = placer_of(job.settings)
    forgotten = frozenset(job.snapshot.manifest.forgotten)
    reader = Reader(listing.root, listing.prefix, job.settings, gathering.writer, forgotten, placer)
    tasks = reading_tasks(job, listing.root, sources.values())
    harvest = Harvest.joined(collect("reading", tasks.map(reader)))

    doubtful = held_files(job.snapshot) | harvest.undelivered_files()
    stamps = {name: stored.stamp for name, stored in gathering.files.items() if name not in doubtful}
    unchanged = {name for name, source in sources.items() if stamps.get(name) == source.stamp}
    changed = sorted(sources.keys() - unchanged)
    if changed and missing.is_unknown:
        log.warning(
            "taking %d files as they are now, which may be changed, such as %s", len(changed), changed[0]
        )
    read_key = read_key_of(job.settings, gathering.writer.analysis, placer)
    if any(gathering.files[name].reading != read_key for name in unchanged):
        log.warning("some documents were read under newer rules than the rest, which the next run evens out")
    gathering.take_read(harvest.parts, unchanged, read_key)
    return harvest
