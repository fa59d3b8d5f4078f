"""Whether a period lacks a word, or is only too small to show it."""

from typing import NamedTuple

import numpy as np

# An empty period must have room for so many usages at the other's rate, and hold at most this part of them.
_EXPECTED, _STRAYS = 5, 0.02


class Presence(NamedTuple):
    """Counts by word and period, the periods' running words, and the count from which a word is frequent.

    A period is given as an array with a number for each word.
    """

    counts: np.ndarray
    sizes: np.ndarray
    least: int

    def is_missing(self, full: np.ndarray, empty: np.ndarray) -> np.ndarray:
        """Which words are frequent in the first period and all but absent from the second."""
        expected, strays = self._expected(full, empty), self._counts_in(empty)
        is_rare = (strays < self.least) & (strays <= _STRAYS * expected)
        return (self._counts_in(full) >= self.least) & (expected >= _EXPECTED) & is_rare

    def is_unclear(self, pairs: np.ndarray) -> np.ndarray:
        """Which words are frequent in neither period, or absent from one that has no room for them."""
        a, b = pairs.T
        unclear = np.maximum(self._counts_in(a), self._counts_in(b)) < self.least
        for full, empty in ((a, b), (b, a)):
            unclear |= (self._counts_in(empty) == 0) & (self._expected(full, empty) < _EXPECTED)
        return unclear

    def outermost_clear(self) -> np.ndarray:
        """For each word, the first and the last period in which it is either frequent or missing."""
        fullest, count = self.counts.argmax(1), len(self.sizes)
        missing = [self.is_missing(fullest, np.full_like(fullest, period)) for period in range(count)]
        clear = np.column_stack(missing) | (self.counts >= self.least)
        return np.column_stack([clear.argmax(1), count - 1 - clear[:, ::-1].argmax(1)])

    def _counts_in(self, periods: np.ndarray) -> np.ndarray:
        return self.counts[np.arange(len(periods)), periods]

    def _expected(self, full: np.ndarray, empty: np.ndarray) -> np.ndarray:
        return self._counts_in(full) * self.sizes[empty] / np.maximum(self.sizes[full], 1)
