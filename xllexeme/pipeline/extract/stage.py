"""The extract stage: the archive to documents, sentences, frequencies and sampled usages."""

from collections import Counter
from dataclasses import replace

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts import metadata
from xllexeme.contexts.analysis import Analysis
from xllexeme.contexts.languages import has_lemmas
from xllexeme.contexts.occurrences import parse_targets
from xllexeme.contexts.periods import (
    OUTSIDE,
    SPANNING,
    Period,
    choose_width,
    parse_periods,
    periods_for,
    place,
)
from xllexeme.contexts.segmenting import segmenter
from xllexeme.pipeline.extract.ingest.update import ingest
from xllexeme.pipeline.extract.sample import draw_samples
from xllexeme.pipeline.extract.scan import Scan
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.spark.tasks import collect, spread
from xllexeme.store.parts import Parts, document_count, is_present, parts_of


def extract(job: Job) -> Work:
    settings, analysis = job.settings, job.settings.analysis()
    if settings.periods:
        parse_periods(settings.periods)
    where = metadata.parse_where(settings.where)
    words, excluded = settings.listed(settings.words), settings.listed(settings.exclude)
    _check_language(analysis)
    work, new_years = ingest(job, analysis)
    manifest = job.snapshot.manifest

    def key() -> int:
        """Take the snapshot's settings, which get the periods if this run chooses them."""
        stored = [[part.name for part in parts_of(job.snapshot)], manifest.forgotten]
        return manifest.settings.key("sample", stored, words=tuple(words), exclude=tuple(excluded))

    if manifest.stages.get("extract") == key():
        return work
    periods = _survey(job, where)
    _warn_of_unused_documents(new_years, periods)
    targets = parse_targets(words, analysis) if words else None
    scan = Scan(Parts(job.snapshot), periods, where, settings.unit, settings.seed, targets)
    left_out = {
        target.steps[0].word for target in parse_targets(excluded, analysis) if len(target.steps) == 1
    }
    if targets:
        left_out = {
            *excluded,
            *(t.name for t in targets if len(t.steps) == 1 and t.steps[0].word in left_out),
        }
    draw_samples(job, scan, left_out)
    manifest.stages["extract"] = key()
    return work


def _check_language(analysis: Analysis) -> None:
    segmenter(analysis.language)
    if (
        analysis.match != "form"
        and not has_lemmas(analysis.language)
        and analysis.language not in ("zh", "ja")
    ):
        log.info("there is no lemmatiser for %s: words count by their forms", analysis.language)


def _survey(job: Job, where: dict[str, list[str]]) -> list[Period]:
    """Settle the periods, and count the documents in and out of them."""
    documents = Parts(job.snapshot).documents

    def count(name: str) -> tuple[Counter[tuple[int, int]], set[str]]:
        rows = documents.read_file(name)
        kept = rows.filter(metadata.matches(rows, where) & is_present(rows))
        years = zip(kept["first_year"].to_pylist(), kept["last_year"].to_pylist(), strict=True)
        return Counter(years), metadata.field_names(rows)

    dates: Counter[tuple[int, int]] = Counter()
    known: set[str] = set()
    for own, names in collect(
        "dating", spread(job.spark, [p.name for p in parts_of(job.snapshot)]).map(count)
    ):
        dates.update(own)
        known |= names
    settings, manifest = job.settings, job.snapshot.manifest
    metadata.check_fields([*where, *filter(None, (settings.unit, settings.language_field))], known)
    if not dates:
        raise UserError(f"no document matches --where {' '.join(settings.where)}")
    firsts, lasts = np.array(list(dates)).T
    if not settings.periods:
        chosen = (f"{choose_width(firsts.tolist())}y",)
        settings = manifest.settings = replace(manifest.settings, periods=chosen)
        log.info("using --periods %s", settings.periods[0])
    periods = periods_for(settings.periods, firsts.tolist())
    placed: Counter[int] = Counter()
    for number, documents_there in zip(place(firsts, lasts, periods).tolist(), dates.values(), strict=True):
        placed[number] += documents_there
    manifest.periods = {period.label: placed[number] for number, period in enumerate(periods)}
    manifest.left_out = {
        "outside_periods": placed[OUTSIDE],
        "spanning_periods": placed[SPANNING],
        "filtered_out": document_count(job.snapshot) - dates.total(),
    }
    if sum(map(bool, manifest.periods.values())) < 2:
        spanning = f", and {placed[SPANNING]:,} have dates that span periods" if placed[SPANNING] else ""
        raise UserError(
            f"fewer than two periods have documents: they date from {firsts.min()} to {lasts.max()}"
            f"{spanning}. Choose other --periods"
        )
    return periods


def _warn_of_unused_documents(years: Counter[tuple[int, int]], periods: list[Period]) -> None:
    """Periods of a given width grow with the archive, but listed ones can leave every new night out."""
    if not years:
        return
    firsts, lasts = np.array(list(years)).T
    unused = place(firsts, lasts, periods) < 0
    if unused.any():
        log.warning(
            "%s new documents, dated %s, are stored but lie in none of the periods (%s to %s): "
            "widen --periods, or give a width such as 10y, which grows with the archive",
            f"{np.array(list(years.values()))[unused].sum():,}",
            Period(firsts[unused].min(), lasts[unused].max()).label,
            periods[0].label,
            periods[-1].label,
        )
