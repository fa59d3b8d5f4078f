"""Is a shift more than an accident of which units fell in which period?"""

from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

_FIRST_DRAWS = 256
_ALL_DRAWS = 1024
# This many permutations at or past the observed shift give a p that is close enough.
_PLAIN_HITS = 16
_TAIL_DRAWS = 64


class Test(NamedTuple):
    """A one-sided p, and by how many of their standard deviations the permutations were beaten."""

    p: float
    z: float


class UnitPairs:
    """Summed similarities between the units of two periods, which give the shift of any split of them.

    The first `earlier` rows belong to the earlier period. A unit with usages in both has a row in each.
    """

    def __init__(self, similarity: np.ndarray, sizes: np.ndarray, units: np.ndarray, earlier: int) -> None:
        self._similarity, self._sizes, self._same = similarity, sizes, units[:, None] == units
        self._similarity[self._same] = 0
        self._twins = np.nonzero(np.triu(self._same, 1))
        self.earlier, self.size = earlier, len(sizes)

    def shifts(self, splits: np.ndarray) -> np.ndarray:
        """The shift for each row of `splits`, in which the units called earlier have 1 and the others 0."""
        totals, sizes = self._similarity.sum(1), self._sizes
        within_a = np.einsum("ij,ij->i", splits @ self._similarity, splits).astype(np.float64)
        across = splits @ totals - within_a
        within_b = totals.sum(dtype=np.float64) - 2 * across - within_a
        count_a, squares_a = (splits @ sizes).astype(np.float64), splits @ sizes**2
        count_b, squares_b = sizes.sum() - count_a, (sizes**2).sum() - squares_a
        one, other = self._twins
        together, twin_pairs = splits[:, one] + splits[:, other], sizes[one] * sizes[other]
        twins_b, twins_across, twins_a = ((together == number) @ twin_pairs for number in range(3))
        mean_a = within_a / (count_a**2 - squares_a - 2 * twins_a)
        mean_b = within_b / (count_b**2 - squares_b - 2 * twins_b)
        return (mean_a + mean_b) / 2 - across / (count_a * count_b - twins_across)

    def observed(self) -> float:
        return float(self.shifts((np.arange(self.size) < self.earlier)[None].astype(np.float32))[0])

    def standard_error(self) -> float:
        """Of the observed shift, by leaving out one unit at a time."""
        later = np.arange(self.size) >= self.earlier
        sides = np.stack([~later, later], axis=1).astype(np.float64)
        own, pairs = sides[:, :, None], np.where(self._same, 0, np.outer(self._sizes, self._sizes))
        without = []
        for matrix in (self._similarity, pairs):
            by_side = matrix @ sides
            removed = own * by_side[:, None, :]
            without.append(sides.T @ by_side - removed - removed.transpose(0, 2, 1))
        mean = without[0] / without[1]
        shifts = (mean[:, 0, 0] + mean[:, 1, 1]) / 2 - mean[:, 0, 1]
        return float(np.sqrt(sum(shifts[side].var() * (side.sum() - 1) for side in (~later, later))))

    def random_shifts(self, generator: np.random.Generator, draws: int) -> np.ndarray:
        keys = generator.integers(0, 1 << 32, (draws, self.size), np.uint32)
        # The position in the low bits makes every key distinct.
        keys = (keys << np.uint32(self.size.bit_length())) | np.arange(self.size, dtype=np.uint32)
        bound = np.partition(keys, self.earlier, axis=1)[:, self.earlier, None]
        return self.shifts((keys < bound).astype(np.float32))

    def deviation(self, seed: int, draws: int) -> float:
        """Of the shifts of random splits."""
        return float(self.random_shifts(np.random.default_rng(seed % (1 << 64)), draws).std())

    def all_shifts(self) -> np.ndarray:
        chosen = np.array(list(combinations(range(self.size), self.earlier)))
        splits = np.zeros((len(chosen), self.size), np.float32)
        np.put_along_axis(splits, chosen, 1, axis=1)
        return self.shifts(splits)


def permutation_test(pairs: UnitPairs, seed: int) -> Test:
    observed, splits = pairs.observed(), comb(pairs.size, pairs.earlier)
    # Rounding must not turn a tie into a win.
    bar, generator = observed - 1e-6, np.random.default_rng(seed % (1 << 64))
    if splits <= _ALL_DRAWS:
        shifts = pairs.all_shifts()
        p = max(int((shifts >= bar).sum()), 1) / splits
    else:
        shifts = pairs.random_shifts(generator, _FIRST_DRAWS)
        if (shifts >= bar).sum() < _PLAIN_HITS:
            shifts = np.concatenate([shifts, pairs.random_shifts(generator, _ALL_DRAWS - _FIRST_DRAWS)])
        p = _estimated_p(shifts, bar, splits, 2 * pairs.earlier == pairs.size)
    return Test(p, float((observed - shifts.mean()) / max(shifts.std(), 1e-6)))


def _estimated_p(shifts: np.ndarray, observed: float, splits: int, mirrored: bool) -> float:
    hits = int((shifts >= observed).sum())
    if hits >= _PLAIN_HITS:
        return (hits + 1) / (len(shifts) + 1)
    floor = max((hits + (hits > 0)) / (len(shifts) + 1), (1 + mirrored) / splits, 1e-300)
    return max(tail_probability(shifts, observed), floor)


def tail_probability(shifts: np.ndarray, observed: float) -> float:
    """Continues the largest permuted shifts with an exponential tail.

    A permuted shift is close to a weighted sum of chi-squares, whose tail falls at least that fast.
    """
    largest = np.sort(shifts)[-_TAIL_DRAWS - 1 :]
    excess = max(float((largest[1:] - largest[0]).mean()), 1e-12)
    return _TAIL_DRAWS / len(shifts) * float(np.exp(-(observed - largest[0]) / excess))


def false_discovery_rates(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's q for each p; NaN where p is."""
    q = np.full(len(p), np.nan)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    scaled = p[order] * len(order) / np.arange(1, len(order) + 1)
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q
