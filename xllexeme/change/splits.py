"""The shift that any split of a word's units into two periods would give."""

from itertools import combinations

import numpy as np


def generator_of(seed: int) -> np.random.Generator:
    """Return the random generator for a seed that may be negative, as a hash is."""
    return np.random.default_rng(seed % (1 << 64))


class UnitPairs:
    """The summed similarities between the units of two periods give the shift of any split of them.

    The first `earlier` rows belong to the earlier period. A unit with usages in both has a row in each, and
    those two rows are its halves. The matrix is changed in place.
    """

    def __init__(self, similarity: np.ndarray, sizes: np.ndarray, units: np.ndarray, earlier: int) -> None:
        self.earlier = earlier
        self.size = len(sizes)
        self._sizes = sizes
        self._same_unit = units[:, None] == units
        self._halves = np.nonzero(np.triu(self._same_unit, 1))
        self._similarity = similarity
        self._similarity[self._same_unit] = 0

    def shifts(self, splits: np.ndarray) -> np.ndarray:
        """Return the shift for each row of `splits`, in which the earlier units have 1 and the others 0."""
        totals = self._similarity.sum(axis=1)
        within_a = np.einsum("ij,ij->i", splits @ self._similarity, splits).astype(np.float64)
        across = splits @ totals - within_a
        within_b = totals.sum(dtype=np.float64) - 2 * across - within_a
        pairs_a, pairs_b, pairs_across = self._pairs_of_usages(splits)
        return (within_a / pairs_a + within_b / pairs_b) / 2 - across / pairs_across

    def observed(self) -> float:
        """Return the shift of the split that the dates give."""
        split = (np.arange(self.size) < self.earlier).astype(np.float32)
        return float(self.shifts(split[None])[0])

    def random_shifts(self, generator: np.random.Generator, draws: int) -> np.ndarray:
        """Return the shifts of so many random splits, each with as many earlier units as there are."""
        keys = generator.integers(0, 1 << 32, (draws, self.size), np.uint32)
        # The position in the low bits makes every key distinct.
        keys = (keys << np.uint32(self.size.bit_length())) | np.arange(self.size, dtype=np.uint32)
        bound = np.partition(keys, self.earlier, axis=1)[:, self.earlier, None]
        return self.shifts((keys < bound).astype(np.float32))

    def all_shifts(self) -> np.ndarray:
        """Return the shift of every split that has as many earlier units as there are."""
        chosen = np.array(list(combinations(range(self.size), self.earlier)))
        splits = np.zeros((len(chosen), self.size), np.float32)
        np.put_along_axis(splits, chosen, 1, axis=1)
        return self.shifts(splits)

    def standard_error(self) -> float:
        """Return the standard error of the observed shift, by leaving out one unit at a time."""
        is_later = np.arange(self.size) >= self.earlier
        sides = np.stack([~is_later, is_later], axis=1).astype(np.float64)
        pairs = np.where(self._same_unit, 0, np.outer(self._sizes, self._sizes))
        means = _sums_without_each(self._similarity, sides) / _sums_without_each(pairs, sides)
        shifts = (means[:, 0, 0] + means[:, 1, 1]) / 2 - means[:, 0, 1]
        variance = sum(shifts[side].var() * (side.sum() - 1) for side in (~is_later, is_later))
        return float(np.sqrt(variance))

    def _pairs_of_usages(self, splits: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Count the pairs from different units in each split's earlier side, its later side, and across."""
        sizes = self._sizes
        count_a = (splits @ sizes).astype(np.float64)
        count_b = sizes.sum() - count_a
        squares_a = splits @ sizes**2
        squares_b = (sizes**2).sum() - squares_a
        one, other = self._halves
        earlier_halves = splits[:, one] + splits[:, other]
        between_halves = sizes[one] * sizes[other]
        halves_a = (earlier_halves == 2) @ between_halves
        halves_across = (earlier_halves == 1) @ between_halves
        halves_b = (earlier_halves == 0) @ between_halves
        return (
            count_a**2 - squares_a - 2 * halves_a,
            count_b**2 - squares_b - 2 * halves_b,
            count_a * count_b - halves_across,
        )


def _sums_without_each(matrix: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """Return for each unit the matrix summed by pair of sides, without that unit's row and column."""
    by_side = matrix @ sides
    removed = sides[:, :, None] * by_side[:, None, :]
    return sides.T @ by_side - removed - removed.transpose(0, 2, 1)
