"""One word's scores for every pair of periods, from sums of its vectors."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from xllexeme.change.significance import permutation_test
from xllexeme.change.units import Units

# With fewer units in a period, leaving one unit's pairs out leaves too little to compare or permute.
MIN_UNITS = 3
DEVIATIONS = 3
_DRAWS = 64


class PairScores(NamedTuple):
    """A score that cannot be had is None."""

    n_a: int
    n_b: int
    apd: float
    prt: float
    shift: float | None
    change: float | None = None
    p: float | None = None


class Blocks(NamedTuple):
    """For each unit in each period: its unit vectors' sum, their number, the period and the unit."""

    sums: np.ndarray
    sizes: np.ndarray
    periods: np.ndarray
    units: np.ndarray
    of_usage: np.ndarray


class WordChange:
    """The usages of one word. Periods are numbered from 0, and each has at least one usage."""

    def __init__(self, vectors: np.ndarray, periods: np.ndarray, units: np.ndarray) -> None:
        vectors = np.asarray(vectors, np.float32)
        self._vectors, self.periods, self.units = vectors, np.asarray(periods), np.asarray(units)
        self._scale = 1 / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), np.float32(1e-30))
        self.counts = np.bincount(self.periods)
        members = (self.periods == np.arange(len(self.counts))[:, None]).astype(np.float32)
        sums = (np.vstack([members * self._scale, members]) @ vectors).astype(np.float64)
        unit_sums, raw_sums = np.split(sums, 2)
        self.means = unit_sums / self.counts[:, None]
        self._similarity = unit_sums @ unit_sums.T
        # The mean of the cosines of all pairs is the product of the mean unit vectors.
        self.apd = 1 - self._similarity / np.outer(self.counts, self.counts)
        directions = raw_sums / np.maximum(np.linalg.norm(raw_sums, axis=1, keepdims=True), 1e-30)
        self.prt = np.maximum(1 - directions @ directions.T, 0)

    @cached_property
    def shift(self) -> np.ndarray:
        """The distance between two periods minus that within them; NaN where a period has a single usage."""
        sums, sizes, periods, units, _ = self.blocks
        width = len(self.counts)
        same_similarity = np.diag(np.bincount(periods, np.einsum("ij,ij->i", sums, sums, dtype=np.float64)))
        same_pairs = np.diag(np.bincount(periods, sizes**2))
        for unit in np.flatnonzero(np.bincount(units) > 1):
            own = np.flatnonzero(units == unit)
            cells, across = np.ix_(periods[own], periods[own]), 1 - np.eye(len(own))
            same_similarity[cells] += across * (sums[own] @ sums[own].T)
            same_pairs[cells] += across * np.outer(sizes[own], sizes[own])
        pairs, itself = np.outer(self.counts, self.counts), np.diag(self.counts)
        with np.errstate(divide="ignore", invalid="ignore"):
            apart = _shift((self._similarity - same_similarity) / (pairs - same_pairs))
            together = _shift((self._similarity - itself) / np.where(pairs > itself, pairs - itself, np.nan))
        enough = np.bincount(periods, minlength=width) >= MIN_UNITS
        return np.where(np.outer(enough, enough), apart, together)

    @cached_property
    def directions(self) -> np.ndarray:
        """The unit vectors."""
        return self._vectors * self._scale[:, None]

    def only(self, usages: np.ndarray) -> "WordChange":
        """The marked usages, with their periods numbered anew."""
        if usages.all():
            return self
        periods = np.unique(self.periods[usages], return_inverse=True)[1]
        return WordChange(self._vectors[usages], periods, self.units[usages])

    def by_usage(self) -> "WordChange":
        """The same usages, each as a unit of its own."""
        return WordChange(self._vectors, self.periods, np.arange(len(self.units)))

    def units_of(self, a: int, b: int) -> Units | None:
        """What a test of the two periods needs, or None if either has too few units."""
        sums, sizes, periods, units, _ = self.blocks
        earlier, later = np.flatnonzero(periods == a), np.flatnonzero(periods == b)
        if min(len(earlier), len(later)) < MIN_UNITS:
            return None
        both = np.concatenate([earlier, later])
        return Units(sums[both], sizes[both], units[both], len(earlier))

    def scores(self, a: int, b: int, seed: int | None) -> PairScores:
        """The scores of two periods. With a seed they are also tested."""
        shift = float(self.shift[a, b])
        plain = (int(self.counts[a]), int(self.counts[b]), float(self.apd[a, b]), float(self.prt[a, b]))
        if seed is None or (units := self.units_of(a, b)) is None:
            return PairScores(*plain, None if np.isnan(shift) else shift)
        p, z = permutation_test(units.damped, seed)
        if z > DEVIATIONS and shift > 0:
            return PairScores(*plain, shift, shift * (1 - DEVIATIONS / z), p)
        # Below zero, words stand in the order of how much evidence they lack.
        deviation = units.plain.deviation(seed, _DRAWS)
        return PairScores(*plain, shift, min(shift, 0) - deviation * max(DEVIATIONS - z, 0), p)

    @cached_property
    def blocks(self) -> Blocks:
        units = _numbered(self.units)
        blocks = _numbered(self.periods * len(units) + units)
        firsts = np.unique(blocks, return_index=True)[1]
        sums = csr_array((self._scale, (blocks, np.arange(len(blocks))))) @ self._vectors
        return Blocks(
            sums, np.bincount(blocks).astype(np.float64), self.periods[firsts], units[firsts], blocks
        )


def compare(
    earlier: np.ndarray,
    later: np.ndarray,
    units: Sequence[object] | None = None,
    seed: int | None = 0,
) -> PairScores:
    """Score two sets of vectors. `units` names each vector's unit; by default each is its own."""
    periods = np.repeat([0, 1], [len(earlier), len(later)])
    named = np.arange(len(periods)) if units is None else np.asarray(units)
    return WordChange(np.concatenate([earlier, later]), periods, named).scores(0, 1, seed)


def _shift(mean_similarity: np.ndarray) -> np.ndarray:
    within = np.diag(mean_similarity)
    return (within[:, None] + within) / 2 - mean_similarity


def _numbered(labels: np.ndarray) -> np.ndarray:
    """Labels as numbers in order of first appearance, so that no result depends on what a unit is called."""
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[inverse]
