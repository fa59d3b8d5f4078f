"""A profile's `scores`: one row with the computed measures, the intervals and the verdict."""

from typing import Any

from xllexeme.change.clustered_pair import ClusteredPair
from xllexeme.change.intervals import intervals
from xllexeme.change.measures import COMPUTED, compute_measures
from xllexeme.change.senses.trends import Trends
from xllexeme.common.hashing import hash_text
from xllexeme.queries.any_word import Sample
from xllexeme.queries.profile.verdict import Finding

# This is a row of the scores table, by its columns.
ScoreRow = dict[str, Any]


def judged(sample: Sample, row: ScoreRow, seed: int) -> dict[str, Any]:
    """Return the row with all that its two periods show. A word that is not scored may lack one of them."""
    word = sample.word
    periods = (row["period_a"], row["period_b"])
    if not word.is_in(periods):
        return row | _without_a_period(periods, word.held)
    in_pair = word.usages_in(periods)
    pair = ClusteredPair(word.change.only(in_pair), sample.numbers[in_pair])
    bounds = intervals(pair.change, pair.clusters, hash_text(seed, word.word), row["change"])
    shown = sample.shown
    finding = Finding(periods, pair.change, sample.ids[pair.clusters], row["q"], shown.names, shown.dismissed)
    return {
        **row,
        **compute_measures(pair),
        "intervals": bounds,
        **finding.trends._asdict(),
        "changed": finding.changed,
        "verdict": finding.verdict,
        "summary": finding.summary,
    }


def _without_a_period(periods: tuple[str, str], held: list[str]) -> dict[str, Any]:
    lacking = " or ".join(period for period in periods if period not in held)
    return {
        **dict.fromkeys(COMPUTED),
        "intervals": {},
        **Trends([], [], [], [])._asdict(),
        "changed": None,
        "verdict": "untested",
        "summary": f"the word does not occur in {lacking}, so there is nothing to compare",
    }
