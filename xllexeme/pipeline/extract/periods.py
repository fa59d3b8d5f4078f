"""Settling a store's periods, and counting the documents that lie in and out of them."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts import metadata
from xllexeme.contexts.periods import OUTSIDE, SPANNING, Period, choose_width, periods_for, place
from xllexeme.pipeline.extract.sampling.changes import PartChanges
from xllexeme.pipeline.extract.years import YearCounts, count_years, first_and_last_years
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import FEW_DOCUMENTS, collect, spread
from xllexeme.store.parts import Parts, is_present


def settle_periods(job: Job, where: dict[str, list[str]], changes: PartChanges) -> list[Period]:
    """Return the periods, choosing them if the user has not, and record their documents in the snapshot."""
    manifest = job.snapshot.manifest
    years = _survey_documents(job, where, changes)
    firsts, lasts = first_and_last_years(years)
    wanted = job.settings.periods
    if not wanted:
        width = f"{choose_width(firsts.tolist())}y"
        log.info("using --periods %s", width)
        wanted = (width,)
        manifest.settings = replace(manifest.settings, periods=wanted)
    periods = periods_for(wanted, firsts.tolist())
    placed: Counter[int] = Counter()
    for number, documents in zip(place(firsts, lasts, periods).tolist(), years.values(), strict=True):
        placed[number] += documents
    manifest.periods = {period.label: placed[number] for number, period in enumerate(periods)}
    manifest.left_out = {
        "outside_periods": placed[OUTSIDE],
        "spanning_periods": placed[SPANNING],
        "filtered_out": manifest.left_out["filtered_out"],
    }
    filled = [label for label, documents in manifest.periods.items() if documents]
    if len(filled) < 2:
        spanning = f", and {placed[SPANNING]:,} have dates that span periods" if placed[SPANNING] else ""
        raise UserError(
            f"fewer than two periods have documents: they date from {firsts.min()} to {lasts.max()}"
            f"{spanning}. Choose other --periods"
        )
    return periods


def warn_of_unused_documents(new_years: YearCounts, periods: list[Period]) -> None:
    """Warn of new documents that lie in no period. Listed periods can leave every new night out."""
    if not new_years:
        return
    firsts, lasts = first_and_last_years(new_years)
    is_unused = place(firsts, lasts, periods) < 0
    if is_unused.any():
        documents = np.array(list(new_years.values()))
        log.warning(
            "%s new documents, dated %s, are stored but lie in none of the periods (%s to %s): "
            "widen --periods, or give a width such as 10y, which grows with the archive",
            f"{documents[is_unused].sum():,}",
            Period(firsts[is_unused].min(), lasts[is_unused].max()).label,
            periods[0].label,
            periods[-1].label,
        )


class _Survey(NamedTuple):
    """A survey counts the documents that --where keeps by their years, and names the fields of all."""

    years: YearCounts
    in_shared_units: int
    filtered_out: int
    fields: set[str]


def _survey_documents(job: Job, where: dict[str, list[str]], changes: PartChanges) -> YearCounts:
    """Update the snapshot's counts of documents, and check the fields that new settings name."""
    settings = job.settings
    manifest = job.snapshot.manifest
    documents = Parts(job.snapshot).documents

    def survey(part: str) -> _Survey:
        rows = documents.read_file(part)
        kept = rows.filter(metadata.matches(rows, where) & is_present(rows))
        shared = metadata.unit_keys(kept, settings.unit) != kept["document"].to_numpy()
        filtered_out = int(is_present(rows).sum()) - len(kept)
        return _Survey(count_years(kept), int(shared.sum()), filtered_out, metadata.field_names(rows))

    names = [part.name for part in changes.added + changes.removed]
    if sum(part.documents.rows for part in changes.added + changes.removed) <= FEW_DOCUMENTS:
        surveys = list(map(survey, names))
    else:
        surveys = collect("dating", spread(job.spark, names).map(survey))
    if changes.is_fresh:
        manifest.years = []
        manifest.in_shared_units = 0
        manifest.left_out = {"filtered_out": 0}
    years: YearCounts = Counter({(first, last): count for first, last, count in manifest.years})
    for added in surveys[: len(changes.added)]:
        years += added.years
        manifest.in_shared_units += added.in_shared_units
        manifest.left_out["filtered_out"] += added.filtered_out
    for removed in surveys[len(changes.added) :]:
        years -= removed.years
        manifest.in_shared_units -= removed.in_shared_units
        manifest.left_out["filtered_out"] -= removed.filtered_out
    manifest.years = sorted([first, last, count] for (first, last), count in years.items())

    if not years and not manifest.left_out["filtered_out"]:
        raise UserError("every document has been forgotten: add others to the archive, or use --append")
    if changes.is_fresh:
        known = set().union(*(added.fields for added in surveys))
        metadata.check_fields([*where, *filter(None, (settings.unit, settings.language_field))], known)
    if not years:
        raise UserError(f"no document matches --where {' '.join(settings.where)}")
    return years
