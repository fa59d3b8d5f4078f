"""Which words need a deeper sample before the most changed ones are known."""

from math import ceil, log2
from typing import NamedTuple

import numpy as np

from xllexeme.change.scores import WordChange

FIRST_DEPTH = 10
_STANDARD_ERRORS = 1.5
_DRAWS = 128


class Outlook(NamedTuple):
    """What a word's `change` is likely to be on its full sample, and what it could still be."""

    expected: float
    bound: float


def looks(sample: int) -> int:
    """How often a word can be scored while its sample doubles."""
    return max(ceil(log2(sample / FIRST_DEPTH)), 0) + 1


def outlook(change: WordChange, share: float, deviations: float, seed: int) -> Outlook:
    """For a word in two periods, from the `share` of its sample that is encoded so far."""
    shift = float(change.shift[0, 1])
    if np.isnan(shift):
        return Outlook(-np.inf, -np.inf)
    # A ranking by shift alone is one with too few units, where usages have to stand in for them.
    units = (change if deviations else change.by_usage()).units_of(0, 1)
    if units is None:
        return Outlook(-np.inf if deviations else shift, np.inf)
    spread = units.plain.deviation(seed, _DRAWS)
    # Permuted shifts spread in inverse proportion to the sample if usages are independent, and less if not.
    expected = shift - deviations * spread * share**0.75
    return Outlook(expected, expected + _STANDARD_ERRORS * units.plain.standard_error() * (1 - share) ** 0.5)


def worth_deepening(outlooks: dict[str, Outlook], unfinished: set[str], top: int) -> set[str]:
    """The unfinished words whose bound reaches the last place of the list."""
    expected = sorted((outlook.expected for outlook in outlooks.values()), reverse=True)
    last_place = expected[top - 1] if len(expected) >= top else -np.inf
    return {word for word in unfinished if word in outlooks and outlooks[word].bound >= last_place}
