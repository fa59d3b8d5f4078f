"""The extract stage: the archive to documents, sentences, frequencies and sampled usages."""

from xllexeme.common.progress import log
from xllexeme.contexts import metadata
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.languages import has_lemmas
from xllexeme.contexts.occurrences import ListedWord, parse_listed_words
from xllexeme.contexts.periods import parse_periods
from xllexeme.contexts.segmenting import segmenter
from xllexeme.pipeline.extract.ingest.update import ingest
from xllexeme.pipeline.extract.periods import settle_periods, warn_of_unused_documents
from xllexeme.pipeline.extract.sample import draw_samples
from xllexeme.pipeline.extract.scan import Scan
from xllexeme.pipeline.job import Job, Work
from xllexeme.store.parts import Parts, parts_of
from xllexeme.store.snapshots import Snapshot


def extract(job: Job) -> Work:
    """Read the changed files, and draw the samples again if the documents or their settings are new."""
    settings = job.settings
    snapshot = job.snapshot
    # Every mistake in these settings is to be named before Spark starts.
    analysis = settings.analysis()
    if settings.periods:
        parse_periods(settings.periods)
    where = metadata.parse_where(settings.where)
    words = settings.listed(settings.words)
    excluded = settings.listed(settings.exclude)
    _check_language(analysis)

    work, new_years = ingest(job, analysis)
    if snapshot.manifest.stages.get("extract") == _key(snapshot, words, excluded):
        return work
    periods = settle_periods(job, where)
    warn_of_unused_documents(new_years, periods)
    listed = parse_listed_words(words, analysis) if words else None
    scan = Scan(Parts(snapshot), periods, where, settings.unit, settings.seed, listed)
    draw_samples(job, scan, _left_out(excluded, listed, analysis))
    snapshot.manifest.stages["extract"] = _key(snapshot, words, excluded)
    return work


def _key(snapshot: Snapshot, words: list[str], excluded: list[str]) -> int:
    """Hash the snapshot's settings and not the job's, since they get the periods if this run chooses them."""
    manifest = snapshot.manifest
    stored = [[part.name for part in parts_of(snapshot)], manifest.forgotten]
    return manifest.settings.key("sample", stored, words=tuple(words), exclude=tuple(excluded))


def _check_language(analysis: Analysis) -> None:
    segmenter(analysis.language)
    if analysis.match == "form" or analysis.language in ("zh", "ja"):
        return
    if not has_lemmas(analysis.language):
        log.info("there is no lemmatiser for %s: words count by their forms", analysis.language)


def _left_out(excluded: list[str], listed: list[ListedWord] | None, analysis: Analysis) -> set[str]:
    """Return the excluded words by the names under which they are counted."""
    stored_as = {_single_word(entry) for entry in parse_listed_words(excluded, analysis)}
    words = {word for word in stored_as if word is not None}
    if not listed:
        return words
    # A listed word is counted under the user's spelling of it.
    return {*excluded, *(entry.name for entry in listed if _single_word(entry) in words)}


def _single_word(entry: ListedWord) -> str | None:
    """Return a list's entry as the store spells it, or None for a phrase."""
    return entry.steps[0].word if len(entry.steps) == 1 else None
