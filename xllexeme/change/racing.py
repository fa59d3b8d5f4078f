"""Which words need a deeper sample before the most changed ones are known."""

from math import ceil, log2
from typing import NamedTuple

import numpy as np

from xllexeme.change.scores import WordChange
from xllexeme.change.significance import permutation_test
from xllexeme.change.weighing import HIGHEST_BAR, bar_of, credence, size_of_change

# Every word is first scored on so many usages a period.
FIRST_DEPTH = 10
# A word's bound lies so many standard errors above what is expected of it.
_STANDARD_ERRORS = 1.5


class Forecast(NamedTuple):
    """A word's score on its full sample is likely to be `expected`, and could still reach `bound`.

    Neither allows for doubt: `p` is that of the usages so far, and 0 where words are ranked by shift.
    """

    expected: float
    bound: float
    p: float = 0.0


def looks(sample: int) -> int:
    """Return how often a word can be scored while its depth doubles up to the whole sample."""
    doublings = max(ceil(log2(sample / FIRST_DEPTH)), 0)
    return doublings + 1


def forecast(change: WordChange, share: float, seed: int) -> Forecast:
    """Forecast the `change` of a word in two periods, from the `share` of its sample that is encoded."""
    units = change.units_of(0, 1)
    if units is None:
        return Forecast(-np.inf, np.inf, p=np.nan)
    shift = change.shift[0, 1]
    apd = change.apd[0, 1]
    whole_counts = change.counts / share
    margin = _margin(share)
    p = permutation_test(units.damped, seed).p
    at_best = size_of_change(
        shift + margin * units.plain.standard_error(), apd + margin * _apd_error(change), *whole_counts
    )
    # A word that stops here must not take a place with the score of its small sample.
    if_stopped = size_of_change(shift, apd, *change.counts) * credence(p, HIGHEST_BAR)
    return Forecast(float(size_of_change(shift, apd, *whole_counts)), float(max(at_best, if_stopped)), p)


def forecast_shift(change: WordChange, share: float) -> Forecast:
    """Forecast the shift, for a ranking with too few units to test. Usages have to stand in for them."""
    shift = float(change.shift[0, 1])
    if np.isnan(shift):
        return Forecast(-np.inf, -np.inf)
    units = change.by_usage().units_of(0, 1)
    if units is None:
        return Forecast(shift, np.inf)
    return Forecast(shift, shift + _margin(share) * units.plain.standard_error())


def worth_deepening(forecasts: dict[str, Forecast], unfinished: set[str], top: int) -> set[str]:
    """Return the unfinished words whose bound reaches the last of the `top` places."""
    bar = bar_of(np.array([seen.p for seen in forecasts.values()]))
    scores = [seen.expected * credence(seen.p, bar) for seen in forecasts.values() if not np.isnan(seen.p)]
    last_place = sorted(scores)[-top] if len(scores) >= top else -np.inf
    return {word for word in unfinished if word in forecasts and forecasts[word].bound >= last_place}


def _margin(share: float) -> float:
    """Return by how many standard errors the rest of a sample could raise a score."""
    return _STANDARD_ERRORS * (1 - share) ** 0.5


def _apd_error(change: WordChange) -> float:
    """Return the standard error of `apd`, from how the units differ in their distance to the other period."""
    blocks = change.blocks
    variance = 0.0
    for period, other_mean in enumerate(change.means[::-1]):
        in_period = blocks.periods == period
        residuals = blocks.sums[in_period] @ other_mean - blocks.sizes[in_period] * (1 - change.apd[0, 1])
        variance += residuals.var(ddof=1) * len(residuals) / change.counts[period] ** 2
    return variance**0.5
