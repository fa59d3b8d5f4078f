"""Whether a shift is more than an accident of which units fell in which period."""

from math import comb
from typing import NamedTuple

import numpy as np

from xllexeme.change.splits import UnitPairs, generator_of

_FIRST_DRAWS = 256
_ALL_DRAWS = 1024
# This many permutations at or past the observed shift give a p that is close enough.
_PLAIN_HITS = 16
_TAIL_DRAWS = 64


class Significance(NamedTuple):
    """`p` is one-sided, and `z` says by how many standard deviations the permutations were beaten."""

    p: float
    z: float


def permutation_test(pairs: UnitPairs, seed: int) -> Significance:
    """Compare the observed shift with that of every split of the units, or of random ones among many."""
    observed = pairs.observed()
    # Rounding must not turn a tie into a win.
    bar = observed - 1e-6
    splits = comb(pairs.size, pairs.earlier)
    if splits <= _ALL_DRAWS:
        shifts = pairs.all_shifts()
        p = max(_hits(shifts, bar), 1) / splits
    else:
        generator = generator_of(seed)
        shifts = pairs.random_shifts(generator, _FIRST_DRAWS)
        if _hits(shifts, bar) < _PLAIN_HITS:
            shifts = np.concatenate([shifts, pairs.random_shifts(generator, _ALL_DRAWS - _FIRST_DRAWS)])
        # With as many units on each side, the observed split has a mirror image that ties with it.
        ties = 2 if 2 * pairs.earlier == pairs.size else 1
        p = _estimated_p(shifts, bar, least=ties / splits)
    z = (observed - shifts.mean()) / max(shifts.std(), 1e-6)
    return Significance(p, float(z))


def tail_probability(shifts: np.ndarray, observed: float) -> float:
    """Estimate p by continuing the largest permuted shifts with an exponential tail.

    A permuted shift is close to a weighted sum of chi-squares, whose tail falls at least that fast.
    """
    largest = np.sort(shifts)[-_TAIL_DRAWS - 1 :]
    threshold = largest[0]
    excess = max(float((largest[1:] - threshold).mean()), 1e-12)
    return _TAIL_DRAWS / len(shifts) * float(np.exp(-(observed - threshold) / excess))


def false_discovery_rates(p: np.ndarray) -> np.ndarray:
    """Return Benjamini and Hochberg's q for each p, and NaN where p is.

    SciPy has this too, but `top` must not wait for its import.
    """
    tested = np.count_nonzero(~np.isnan(p))
    order = np.argsort(p)[:tested]
    scaled = p[order] * len(order) / np.arange(1, len(order) + 1)
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q


def _hits(shifts: np.ndarray, bar: float) -> int:
    return int((shifts >= bar).sum())


def _estimated_p(shifts: np.ndarray, bar: float, least: float) -> float:
    """Count p if enough shifts reach the bar. Else take the tail's, but no less than the draws allow."""
    hits = _hits(shifts, bar)
    counted = (hits + 1) / (len(shifts) + 1)
    if hits >= _PLAIN_HITS:
        return counted
    floor = max(counted if hits else 0, least, 1e-300)
    return max(tail_probability(shifts, bar), floor)
