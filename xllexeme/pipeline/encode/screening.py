"""Screening: a cheap model ranks every word, and the main model confirms those that could lead its list."""

from copy import copy

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.screening import LOOK_ALIKE_SHARE, candidate_counts, is_exhausted
from xllexeme.common.columns import is_among, with_column
from xllexeme.pipeline.encode.new_vectors import encode_missing
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.score import update_scores
from xllexeme.queries.ranker import Ranker

# The length of the list, unless --top gives one.
PLACES = 50


def screen(job: Job, samples: pa.Table) -> tuple[pa.Table, Work]:
    """Mark the confirmed words in samples that have none, and which the first model has encoded.

    The scores go into the snapshot as they are made, so neither the score stage nor a refresh repeats them.
    """
    places = job.settings.top or PLACES
    main_model = job.snapshot.manifest.models[1]
    work = update_scores(job, samples)
    candidates = _candidates(job)
    done = 0
    for count in candidate_counts(places, len(candidates)):
        work += encode_missing(
            job, main_model, samples.filter(is_among(samples["word"], candidates[done:count]))
        )
        samples = with_column(samples, "confirmed", is_among(samples["word"], candidates[:count]))
        work += update_scores(job, samples)
        done = count
        leaders = _ranking(_ranker(job))["word"][:places].to_pylist()
        if is_exhausted(candidates[:count], leaders):
            break
    return samples, work


def _candidates(job: Job) -> list[str]:
    """Return the words in the first model's order, with its look-alikes lowered less than `top` does."""
    ranker = _ranker(job)
    rows = _ranking(ranker)
    if not ranker.discounted:
        return rows["word"].to_pylist()
    ranker.discounted = False
    for measure in ("change", "shift"):
        is_lowered = pc.and_(rows["flag"].is_valid(), pc.greater(rows[measure], 0))
        lowered = pc.if_else(is_lowered, pc.multiply(rows[measure], LOOK_ALIKE_SHARE), rows[measure])
        rows = with_column(rows, measure, lowered)
    return ranker.ordered(rows)["word"].to_pylist()


def _ranker(job: Job) -> Ranker:
    # A query keeps what it has read of a snapshot, and this one is still changing.
    snapshot = copy(job.snapshot)
    return Ranker(snapshot, list(snapshot.manifest.periods), "change", discounted=not job.settings.words)


def _ranking(ranker: Ranker) -> pa.Table:
    return ranker.on_word_pairs(ranker.coverage.word_pairs())
