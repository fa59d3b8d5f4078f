"""Making the extract stage's tables again from the stored sentences, without listing the archive."""

from collections import Counter
from dataclasses import replace

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.listed_words import parse_listed_words
from xllexeme.pipeline.extract.sampling.changes import PartChanges
from xllexeme.pipeline.extract.stage import basis_of, count, count_and_sample
from xllexeme.pipeline.job import Job
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.derived import drop_lookups

# The tables that `recount` makes.
COUNTED = ("wordings", "remarks", "postings", "frequencies", "vocabulary")


def recount(job: Job) -> None:
    """Make the COUNTED tables anew, and leave the usages and samples as they are."""
    snapshot = job.snapshot
    words = _counted_words(job)
    if not _lists_are_unchanged(job):
        snapshot.manifest.bases.pop("extract", None)
    try:
        listed = parse_listed_words(words, stored_analysis(job.snapshot)) if words else None
    except UserError:
        if not snapshot.has("frequencies"):
            raise
        _recount_without_spellings(job, words)
    else:
        count(job, PartChanges.since(snapshot, None), listed, Counter())


def resample(job: Job) -> None:
    """Make the COUNTED tables, the usages and the samples anew."""
    settings = job.settings
    words = _counted_words(job)
    excluded = settings.listed(settings.exclude)
    if excluded != list(settings.exclude) and not _lists_are_unchanged(job):
        log.warning("leaving out the words that %s lists now", settings.exclude[0])
    analysis = stored_analysis(job.snapshot, with_spellings=bool(words or excluded))
    count_and_sample(job, PartChanges.since(job.snapshot, None), analysis, words, excluded, Counter())


def stored_analysis(snapshot: Snapshot, with_spellings: bool = True) -> Analysis:
    """Return the analysis that names words as the snapshot's sentences do."""
    manifest = snapshot.manifest
    settings = manifest.settings if with_spellings else replace(manifest.settings, spellings=None)
    return replace(settings.analysis(), former_rules=manifest.has_former_words)


def _counted_words(job: Job) -> list[str]:
    """Return the entries of --words as they were counted. Their file may have been edited, or be gone."""
    settings = job.settings
    if _lists_are_unchanged(job) or _entries(job, settings.words) == list(settings.words):
        return settings.listed(settings.words)
    if job.snapshot.has("frequencies"):
        return job.snapshot.table("frequencies").read(["word"])["word"].unique().to_pylist()
    log.warning("counting the words that %s lists now", settings.words[0])
    return settings.listed(settings.words)


def _lists_are_unchanged(job: Job) -> bool:
    words = _entries(job, job.settings.words)
    excluded = _entries(job, job.settings.exclude)
    if words is None or excluded is None:
        return False
    return basis_of(job.snapshot, words, excluded) == job.snapshot.manifest.bases.get("extract")


def _entries(job: Job, setting: tuple[str, ...]) -> list[str] | None:
    try:
        return job.settings.listed(setting)
    except UserError:
        return None


def _recount_without_spellings(job: Job, words: list[str]) -> None:
    """Count listed words although the table of spellings is gone. That is right unless it respelled one."""
    snapshot = job.snapshot
    stored = snapshot.table("frequencies")
    listed = parse_listed_words(words, stored_analysis(snapshot, with_spellings=False))
    count(job, PartChanges.since(snapshot, None), listed, Counter())
    columns = ["word", "period", "count"]
    if not snapshot.table("frequencies").read(columns).equals(stored.read(columns)):
        log.warning("without %s the words cannot be counted again: the next run does", job.settings.spellings)
        snapshot.put(stored)
        snapshot.drop("vocabulary")
        drop_lookups(snapshot)
