"""Which words need a deeper sample before the most changed ones are known."""

from math import ceil, log2
from typing import NamedTuple

import numpy as np

from xllexeme.change.scores import WordChange

# Every word is first scored on so many usages a period.
FIRST_DEPTH = 10
# A word's bound lies so many standard errors above what is expected of it.
_STANDARD_ERRORS = 1.5
_DRAWS = 128


class Forecast(NamedTuple):
    """A word's `change` on its full sample is likely to be `expected`, and could still reach `bound`."""

    expected: float
    bound: float


def looks(sample: int) -> int:
    """Return how often a word can be scored while its depth doubles up to the whole sample."""
    doublings = max(ceil(log2(sample / FIRST_DEPTH)), 0)
    return doublings + 1


def forecast(change: WordChange, share: float, deviations: float, seed: int) -> Forecast:
    """Forecast the `change` of a word in two periods, from the `share` of its sample that is encoded so far.

    `deviations` of the permuted shifts are taken off the shift. It is 0 where words are ranked by shift.
    """
    shift = float(change.shift[0, 1])
    if np.isnan(shift):
        return Forecast(-np.inf, -np.inf)
    if not deviations:
        # A ranking by shift alone is one with too few units, where usages have to stand in for them.
        change = change.by_usage()
    units = change.units_of(0, 1)
    if units is None:
        return Forecast(-np.inf if deviations else shift, np.inf)
    spread = units.plain.deviation(seed, _DRAWS)
    # Permuted shifts spread in inverse proportion to the sample if usages are independent, and less if not.
    expected = shift - deviations * spread * share**0.75
    margin = _STANDARD_ERRORS * units.plain.standard_error() * (1 - share) ** 0.5
    return Forecast(expected, expected + margin)


def worth_deepening(forecasts: dict[str, Forecast], unfinished: set[str], top: int) -> set[str]:
    """Return the unfinished words whose bound reaches the last of the `top` places."""
    expected = sorted((forecast.expected for forecast in forecasts.values()), reverse=True)
    last_place = expected[top - 1] if len(expected) >= top else -np.inf
    return {word for word in unfinished if word in forecasts and forecasts[word].bound >= last_place}
