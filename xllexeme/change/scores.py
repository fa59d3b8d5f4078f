"""One word's scores for every pair of periods, from sums of its vectors."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from xllexeme.change.significance import permutation_test
from xllexeme.change.thresholds import MIN_UNITS, SIGNIFICANT
from xllexeme.change.unit_sums import UnitSums
from xllexeme.change.weighing import credence, size_of_change

# With more periods, a sparse product is the quicker way to their sums.
_FEW_PERIODS = 40


class PairScores(NamedTuple):
    """These are a word's numbers of usages and its scores in two periods. One that cannot be had is None."""

    n_a: int
    n_b: int
    apd: float
    prt: float
    shift: float | None
    change: float | None = None
    p: float | None = None

    def with_test(self, p: float, bar: float = SIGNIFICANT) -> "PairScores":
        """Return the scores with this p and its `change`. The default bar is that of a word on its own."""
        if self.shift is None:
            return self
        size = size_of_change(self.shift, self.apd, self.n_a, self.n_b)
        return self._replace(change=float(size * credence(p, bar)), p=p)


class Blocks(NamedTuple):
    """A block is the usages of one unit in one period.

    Each has the sum of its normalised vectors, their number, its period and its unit. `of_usage` gives each
    usage's block.
    """

    sums: np.ndarray
    sizes: np.ndarray
    periods: np.ndarray
    units: np.ndarray
    of_usage: np.ndarray


class WordChange:
    """One word's usages, each with a vector, a period and a unit, give its scores between the periods.

    Periods are numbered from 0, and each has at least one usage. `counts` and `means` (of the normalised
    vectors) go by period, and `apd`, `prt` and `shift` by pair of periods.
    """

    def __init__(self, vectors: np.ndarray, periods: np.ndarray, units: np.ndarray) -> None:
        self._vectors = np.asarray(vectors, np.float32)
        self.periods = np.asarray(periods)
        self.units = np.asarray(units)
        self.counts = np.bincount(self.periods)
        lengths = np.sqrt(np.einsum("ij,ij->i", self._vectors, self._vectors))
        self._scale = 1 / np.maximum(lengths, np.float32(1e-30))
        normalised_sums, raw_sums = self._sums_by_period()
        self.means = normalised_sums / self.counts[:, None]
        self._similarity = normalised_sums @ normalised_sums.T
        # The mean of the cosines of all pairs is the product of the mean normalised vectors.
        self.apd = 1 - self._similarity / np.outer(self.counts, self.counts)
        prototypes = raw_sums / np.maximum(np.linalg.norm(raw_sums, axis=1, keepdims=True), 1e-30)
        self.prt = np.maximum(1 - prototypes @ prototypes.T, 0)

    @cached_property
    def shift(self) -> np.ndarray:
        """The shift is the distance between two periods minus that within them, or NaN for a single usage.

        Pairs of usages from one unit are left out, if both periods have units enough.
        """
        pairs = np.outer(self.counts, self.counts)
        similarity_in_units, pairs_in_units = self._within_units()
        with_itself = np.diag(self.counts)
        distinct_pairs = np.where(pairs > with_itself, pairs - with_itself, np.nan)
        with np.errstate(divide="ignore", invalid="ignore"):
            across_units = _shift((self._similarity - similarity_in_units) / (pairs - pairs_in_units))
            across_usages = _shift((self._similarity - with_itself) / distinct_pairs)
        has_units = np.bincount(self.blocks.periods, minlength=len(self.counts)) >= MIN_UNITS
        return np.where(np.outer(has_units, has_units), across_units, across_usages)

    @cached_property
    def directions(self) -> np.ndarray:
        """The directions are the usages' vectors, normalised."""
        return self._vectors * self._scale[:, None]

    @cached_property
    def blocks(self) -> Blocks:
        """The blocks are numbered in the order of their first usages."""
        units = _numbered(self.units)
        of_usage = _numbered(self.periods * len(units) + units)
        sizes = np.bincount(of_usage)
        by_block = np.argsort(of_usage, kind="stable")
        bounds = np.append(0, sizes.cumsum())
        first_usages = by_block[bounds[:-1]]
        members = csr_array((self._scale[by_block], by_block, bounds), shape=(len(sizes), len(of_usage)))
        return Blocks(
            sums=members @ self._vectors,
            sizes=sizes.astype(np.float64),
            periods=self.periods[first_usages],
            units=units[first_usages],
            of_usage=of_usage,
        )

    def only(self, usages: np.ndarray) -> "WordChange":
        """Return the word with only the marked usages, and their periods numbered anew."""
        if usages.all():
            return self
        _, periods = np.unique(self.periods[usages], return_inverse=True)
        return WordChange(self._vectors[usages], periods, self.units[usages])

    def by_usage(self) -> "WordChange":
        """Return the word with each usage as a separate unit."""
        return WordChange(self._vectors, self.periods, np.arange(len(self.units)))

    def units_of(self, a: int, b: int) -> UnitSums | None:
        """Return what a test of the two periods needs, or None if either has too few units."""
        blocks = self.blocks
        earlier = np.flatnonzero(blocks.periods == a)
        later = np.flatnonzero(blocks.periods == b)
        if min(len(earlier), len(later)) < MIN_UNITS:
            return None
        both = np.concatenate([earlier, later])
        return UnitSums(blocks.sums[both], blocks.sizes[both], blocks.units[both], len(earlier))

    def scores(self, a: int, b: int, seed: int | None) -> PairScores:
        """Return the scores of two periods. With a seed they are also tested, which gives `change` and p."""
        shift = float(self.shift[a, b])
        plain = (int(self.counts[a]), int(self.counts[b]), float(self.apd[a, b]), float(self.prt[a, b]))
        scores = PairScores(*plain, shift=None if np.isnan(shift) else shift)
        units = None if seed is None else self.units_of(a, b)
        if seed is None or units is None:
            return scores
        return scores.with_test(permutation_test(units.damped, seed).p)

    def _sums_by_period(self) -> list[np.ndarray]:
        """Return the sums of the normalised vectors and those of the raw ones."""
        if len(self.counts) > _FEW_PERIODS:
            places = (self.periods, np.arange(len(self.periods)))
            weights = (self._scale, np.ones_like(self._scale))
            return [(csr_array((weight, places)) @ self._vectors).astype(np.float64) for weight in weights]
        members = (self.periods == np.arange(len(self.counts))[:, None]).astype(np.float32)
        sums = np.vstack([members * self._scale, members]) @ self._vectors
        return np.split(sums.astype(np.float64), 2)

    def _within_units(self) -> tuple[np.ndarray, np.ndarray]:
        """Return, by pair of periods, the summed cosines and the number of usage pairs within a unit."""
        blocks = self.blocks
        squares = np.einsum("ij,ij->i", blocks.sums, blocks.sums, dtype=np.float64)
        similarity = np.diag(np.bincount(blocks.periods, squares))
        pairs = np.diag(np.bincount(blocks.periods, blocks.sizes**2))
        for unit in np.flatnonzero(np.bincount(blocks.units) > 1):
            # This unit has a block in each of several periods.
            rows = np.flatnonzero(blocks.units == unit)
            cells = np.ix_(blocks.periods[rows], blocks.periods[rows])
            off_diagonal = 1 - np.eye(len(rows))
            similarity[cells] += off_diagonal * (blocks.sums[rows] @ blocks.sums[rows].T)
            pairs[cells] += off_diagonal * np.outer(blocks.sizes[rows], blocks.sizes[rows])
        return similarity, pairs


def compare(
    earlier: np.ndarray, later: np.ndarray, units: Sequence[object] | None = None, seed: int | None = 0
) -> PairScores:
    """Score two sets of vectors. `units` names each vector's unit; by default each is a separate one."""
    periods = np.repeat([0, 1], [len(earlier), len(later)])
    named = np.arange(len(periods)) if units is None else np.asarray(units)
    return WordChange(np.concatenate([earlier, later]), periods, named).scores(0, 1, seed)


def _shift(mean_similarity: np.ndarray) -> np.ndarray:
    within = np.diag(mean_similarity)
    return (within[:, None] + within) / 2 - mean_similarity


def _numbered(labels: np.ndarray) -> np.ndarray:
    """Give labels numbers in order of appearance, so that no result depends on what a unit is called."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels.tolist()], np.int64)
