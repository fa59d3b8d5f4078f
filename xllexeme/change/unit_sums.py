"""Two views of a word's units in two periods: as they are, and as the test sees them."""

from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from xllexeme.change.splits import UnitPairs

# Directions in which the units vary more than this many times the average are damped.
_DAMPING = 3


class UnitSums:
    """Each unit has the sum of its normalised vectors and their number. The `earlier` ones come first."""

    def __init__(self, sums: np.ndarray, sizes: np.ndarray, units: np.ndarray, earlier: int) -> None:
        self._units = units
        self._earlier = earlier
        self._sizes = sizes.astype(np.float32)
        # Taking out the mean changes no split's spread around it and keeps float32 exact enough.
        self._mean = (sums.sum(axis=0) / sizes.sum()).astype(np.float32)
        self._centred = sums - self._sizes[:, None] * self._mean
        self._products = self._centred @ self._centred.T

    @cached_property
    def plain(self) -> UnitPairs:
        """The plain view has the units as they are, so its observed shift is the measure `shift`."""
        pull = np.outer(self._centred @ self._mean, self._sizes)
        return UnitPairs(self._products + pull + pull.T, self._sizes, self._units, self._earlier)

    @cached_property
    def damped(self) -> UnitPairs:
        """The damped view counts a unit by the root of its size, and the directions of most variance less.

        A word's old meanings and its longest documents cause most chance shifts, and hide a new meaning.
        Neither correction looks at periods, which keeps the permutations exact.
        """
        count, width = self._centred.shape
        roots = np.sqrt(self._sizes)
        products = self._products / np.outer(roots, roots)
        ridge = max(_DAMPING * float(products.trace()) / min(count, width), 1e-6)
        if count <= width:
            similarity = -ridge * inverse(products, ridge)
        else:
            # The same, off the diagonal, without inverting a matrix of every unit.
            rows = self._centred / roots[:, None]
            similarity = rows @ inverse(rows.T @ rows, ridge) @ rows.T
        # Scaled so that its shifts stay well above the rounding that the test allows for.
        return UnitPairs(similarity * (count / 100), roots, self._units, self._earlier)


def inverse(matrix: np.ndarray, ridge: float) -> np.ndarray:
    """Invert a symmetric matrix plus a ridge, by its Cholesky factor."""
    factor, _ = lapack.spotrf(matrix + ridge * np.eye(len(matrix), dtype=np.float32))
    upper, _ = lapack.spotri(factor)
    return upper + np.triu(upper, 1).T
