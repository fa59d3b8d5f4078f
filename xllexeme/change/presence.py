"""Whether a period lacks a word, or is only too small to show it."""

from typing import NamedTuple

import numpy as np

# A period lacks a word only if it has room for so many usages at the other period's rate.
_LEAST_EXPECTED = 5
# It may hold this share of those expected usages as strays.
_STRAY_SHARE = 0.02


class Presence(NamedTuple):
    """Presence is judged from counts by word and period, and from each period's size in running words.

    A word is frequent from `min_count` usages. Where a method takes periods, it takes one for each word.
    """

    counts: np.ndarray
    sizes: np.ndarray
    min_count: int

    def is_missing(self, full: np.ndarray, empty: np.ndarray) -> np.ndarray:
        """Mark the words that are frequent in their `full` period and all but absent from the `empty` one."""
        expected = self._expected(full, empty)
        strays = self._counts_in(empty)
        is_frequent = self._counts_in(full) >= self.min_count
        has_room = expected >= _LEAST_EXPECTED
        is_rare = (strays < self.min_count) & (strays <= _STRAY_SHARE * expected)
        return is_frequent & has_room & is_rare

    def is_unclear(self, pairs: np.ndarray) -> np.ndarray:
        """Mark the words that are frequent in neither period, or absent from one with no room for them."""
        a, b = pairs.T
        unclear = np.maximum(self._counts_in(a), self._counts_in(b)) < self.min_count
        for full, empty in ((a, b), (b, a)):
            unclear |= (self._counts_in(empty) == 0) & (self._expected(full, empty) < _LEAST_EXPECTED)
        return unclear

    def outermost_clear(self) -> np.ndarray:
        """Return for each word the first and the last period in which it is either frequent or missing."""
        fullest = self.counts.argmax(axis=1)
        periods = range(len(self.sizes))
        missing = [self.is_missing(fullest, np.full_like(fullest, period)) for period in periods]
        clear = np.column_stack(missing) | (self.counts >= self.min_count)
        first = clear.argmax(axis=1)
        last = periods[-1] - clear[:, ::-1].argmax(axis=1)
        return np.column_stack([first, last])

    def _counts_in(self, periods: np.ndarray) -> np.ndarray:
        return self.counts[np.arange(len(periods)), periods]

    def _expected(self, full: np.ndarray, empty: np.ndarray) -> np.ndarray:
        """Return how many usages the empty period would hold at the full one's rate."""
        return self._counts_in(full) * self.sizes[empty] / np.maximum(self.sizes[full], 1)
