"""The extract stage: the archive to documents, sentences, frequencies and sampled usages."""

from xllexeme.common.hashing import hash_data
from xllexeme.common.progress import log
from xllexeme.contexts import metadata
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.languages import has_lemmas
from xllexeme.contexts.listed_words import parse_listed_words
from xllexeme.contexts.occurrences import ListedWord
from xllexeme.contexts.periods import parse_period, parse_periods
from xllexeme.contexts.segmenting import segmenter
from xllexeme.pipeline.extract.ingest.update import ingest
from xllexeme.pipeline.extract.new_rules import tell_of_new_words
from xllexeme.pipeline.extract.periods import settle_periods, warn_of_unused_documents
from xllexeme.pipeline.extract.sampling.changes import PartChanges
from xllexeme.pipeline.extract.sampling.counting import count_words
from xllexeme.pipeline.extract.sampling.drawing import Source
from xllexeme.pipeline.extract.sampling.extra_cells import extra_cells, rare_cells
from xllexeme.pipeline.extract.sampling.repeats import settle_repeats
from xllexeme.pipeline.extract.sampling.samples import update_samples
from xllexeme.pipeline.extract.sampling.scan import Scan
from xllexeme.pipeline.extract.sampling.vocabulary import choose_cells
from xllexeme.pipeline.extract.years import YearCounts
from xllexeme.pipeline.job import Job, Work
from xllexeme.store.extra_samples import EXTRA, SCORED
from xllexeme.store.parts import Parts, parts_of
from xllexeme.store.snapshots import Snapshot


def extract(job: Job) -> Work:
    """Read the changed files, and bring the counts and samples up to date with them and the settings."""
    settings = job.settings
    snapshot = job.snapshot
    # Every mistake in these settings is to be named before Spark starts.
    analysis = settings.analysis()
    if settings.periods:
        parse_periods(settings.periods)
    metadata.parse_where(settings.where)
    words = settings.listed(settings.words)
    excluded = settings.listed(settings.exclude)
    _check_language(analysis)

    manifest = snapshot.manifest
    covered = parts_of(snapshot)
    earlier_reading = manifest.reading
    earlier_rules = manifest.word_rules
    earlier_samples = snapshot.table("samples")
    work, new_years = ingest(job, analysis)
    manifest.holds_traces |= bool(work.removed or work.replaced)
    if covered and (work.removed or work.replaced or manifest.reading != earlier_reading):
        manifest.last_holders.append(manifest.number)
    basis = basis_of(snapshot, words, excluded)
    if manifest.stages.get("extract") == _key(snapshot, basis):
        return work
    changes = PartChanges.since(snapshot, covered if manifest.bases.get("extract") == basis else None)
    count_and_sample(job, changes, analysis, words, excluded, new_years)
    if covered and manifest.word_rules != earlier_rules:
        tell_of_new_words(earlier_samples, snapshot.table("samples"))
    return work


def count_and_sample(
    job: Job,
    changes: PartChanges,
    analysis: Analysis,
    words: list[str],
    excluded: list[str],
    new_years: YearCounts,
) -> None:
    """Apply the parts that came and went to all of this stage's tables, and record its key."""
    manifest = job.snapshot.manifest
    listed = parse_listed_words(words, analysis) if words else None
    source = count(job, changes, listed, new_years)
    left_out = _left_out(excluded, listed, analysis)
    scored = choose_cells(job, source.scan, left_out)
    update_samples(job, source, SCORED, scored)
    # Last night's deep samples are kept up too, since most of them will be wanted again.
    promises = changes.table("promises").read(ordered=False)
    update_samples(job, source, EXTRA, extra_cells(job, rare_cells(job, scored, left_out), scored, promises))
    manifest.bases["extract"] = basis_of(job.snapshot, words, excluded)
    manifest.stages["extract"] = _key(job.snapshot, manifest.bases["extract"])


def count(job: Job, changes: PartChanges, listed: list[ListedWord] | None, new_years: YearCounts) -> Source:
    """Update all but the usages and samples, and return what those are drawn from."""
    settings = job.settings
    where = metadata.parse_where(settings.where)
    # A part that goes may take a period with it, and must still be counted out of that.
    earlier_periods = [] if changes.is_fresh else list(map(parse_period, job.snapshot.manifest.periods))
    periods = settle_periods(job, where, changes)
    warn_of_unused_documents(new_years, periods)
    scan = Scan(
        Parts(job.snapshot), sorted({*periods, *earlier_periods}), where, settings.unit, settings.seed, listed
    )
    old_remarks = changes.table("remarks")
    flips = settle_repeats(job, scan, changes)
    return Source(scan, changes, flips, count_words(job, scan, changes, flips, old_remarks))


def basis_of(snapshot: Snapshot, words: list[str], excluded: list[str]) -> int:
    """Hash the snapshot's settings and not the job's, since they get the periods if this run chooses them."""
    manifest = snapshot.manifest
    inputs = [manifest.reading, manifest.forgotten]
    return manifest.settings.key("sample", inputs, words=tuple(words), exclude=tuple(excluded))


def _key(snapshot: Snapshot, basis: int) -> int:
    return hash_data(basis, [part.name for part in parts_of(snapshot)])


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
