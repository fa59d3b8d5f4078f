"""Two views of a word's units in two periods: as they are, and as the test sees them."""

from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from xllexeme.change.significance import UnitPairs

# Directions in which the units vary more than this many times the average are damped.
_DAMPING = 3


class Units:
    """From each unit's sum of unit vectors and their number. The earlier period's units come first."""

    def __init__(self, sums: np.ndarray, sizes: np.ndarray, units: np.ndarray, earlier: int) -> None:
        # Taking out the mean changes no split's spread around it and keeps float32 exact enough.
        self._mean, self._sizes = (sums.sum(0) / sizes.sum()).astype(np.float32), sizes.astype(np.float32)
        self._centred = sums - self._sizes[:, None] * self._mean
        self._products, self._units, self._earlier = self._centred @ self._centred.T, units, earlier

    @cached_property
    def plain(self) -> UnitPairs:
        """Its observed shift is `shift`."""
        pull = np.outer(self._centred @ self._mean, self._sizes)
        return UnitPairs(self._products + pull + pull.T, self._sizes, self._units, self._earlier)

    @cached_property
    def damped(self) -> UnitPairs:
        """A word's old senses and its longest documents cause most chance shifts, and hide a new sense.

        So a unit counts by the root of its size, and the directions of most variance count less. Neither
        looks at periods, which keeps the permutations exact.
        """
        roots, (count, width) = np.sqrt(self._sizes), self._centred.shape
        products = self._products / np.outer(roots, roots)
        ridge = max(_DAMPING * float(products.trace()) / min(count, width), 1e-6)
        if count <= width:
            similarity = -ridge * _inverse(products, ridge)
        else:
            # The same, off the diagonal, without inverting a matrix of every unit.
            rows = self._centred / roots[:, None]
            similarity = rows @ _inverse(rows.T @ rows, ridge) @ rows.T
        # Scaled so that its shifts stay well above the rounding that the test allows for.
        return UnitPairs(similarity * (count / 100), roots, self._units, self._earlier)


def _inverse(matrix: np.ndarray, ridge: float) -> np.ndarray:
    factor = lapack.spotrf(matrix + ridge * np.eye(len(matrix), dtype=np.float32))[0]
    upper = lapack.spotri(factor)[0]
    return upper + np.triu(upper, 1).T
