"""How an archive writes, and three signs by which a text departs from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from xllexeme.dating.arrays import for_each_cell, nearest
from xllexeme.dating.years.curve_fitting import nearness
from xllexeme.dating.years.curves import Curves

SIGNS = 3
# Word order is learnt among this many of the commonest words. All the others count as one more.
ORDERED_WORDS = 1500
# What follows a word is drawn towards chance, as if by this many more pairs.
_PAIR_PRIOR = 100
_TIMES = 32
# Rates are smoothed over this share of the years' spread, and the mean of all years has a share in each.
_SMOOTHING = 0.15
_MEAN_SHARE = 0.1
# A word's rarity starts to count below the first rate, and is that of an unknown word below the second.
_RARE_RATE = 1e-4
_LEAST_RATE = 1e-6


@dataclass
class Habits:
    """Habits are the words that an archive uses at each time, and the order in which it puts them."""

    times: np.ndarray
    # By time and word. The last column is for unknown words, and a word of one author is as good as unknown.
    rates: np.ndarray
    # By word and next word: the logarithm of how much rarer the pair is than chance would make it.
    surprises: np.ndarray

    def departures(
        self, coded: Sequence[np.ndarray], counts: sparse.csr_array, years: np.ndarray
    ) -> np.ndarray:
        """Measure the `SIGNS` of texts that are put in these years: rare words, mix of words, word order."""
        lengths = np.maximum(counts.sum(axis=1), 1)
        rows = for_each_cell(np.arange(len(years)), counts)
        times = nearest(years, self.times)
        rates = self.rates[times[rows], counts.indices]
        shares = counts.data / lengths[rows]
        rarity = np.bincount(rows, shares * np.log1p(_RARE_RATE / (rates + _LEAST_RATE)), len(years))
        hellinger = 1 - np.bincount(rows, np.sqrt(shares * rates), len(years))
        pairs = (_pairs(text, len(self.surprises)) for text in coded)
        surprise = [self.surprises.take(places).sum(dtype=np.float32) for places in pairs] / lengths
        # The root evens out a long tail.
        return np.column_stack([np.sqrt(rarity), hellinger, surprise])


def count_words(coded: Sequence[np.ndarray], words: int) -> sparse.csr_array:
    """Count by text and word, in texts whose vocabulary has so many words. One more column has the rest."""
    by_text = [np.unique(text, return_counts=True) for text in coded]
    cells = np.concatenate([counts for _, counts in by_text], dtype=np.float32)
    columns = np.concatenate([found for found, _ in by_text])
    row_starts = np.cumsum([0] + [len(found) for found, _ in by_text])
    return sparse.csr_array((cells, columns, row_starts), shape=(len(coded), words + 1))


def count_pairs(coded: Sequence[np.ndarray], words: int) -> np.ndarray:
    """Count by word and next word, in texts whose vocabulary has so many words."""
    size = min(words, ORDERED_WORDS) + 1
    pairs = np.concatenate([_pairs(text, size) for text in coded])
    return np.bincount(pairs, minlength=size**2).reshape(size, size).astype(np.float32)


def fit_habits(counts: sparse.csr_array, pairs: np.ndarray, dates: np.ndarray, curves: Curves) -> Habits:
    """Learn from the counts and dates of some texts, and from the curves that were fitted to them."""
    times = np.linspace(dates.min(), dates.max(), _TIMES)
    distances = np.square((dates[:, None] - times) / (_SMOOTHING * curves.spread), dtype=np.float32) / 2
    by_time = (counts.T @ nearness(distances)).T
    local = by_time / by_time.sum(axis=1, keepdims=True)
    overall = counts.sum(axis=0) / counts.sum()
    is_known = np.append(curves.weights > 0, False)
    rates = np.where(is_known, (1 - _MEAN_SHARE) * local + _MEAN_SHARE * overall, 0).astype(np.float32)
    return Habits(times, rates, _surprises(pairs))


def _surprises(pairs: np.ndarray) -> np.ndarray:
    counts = pairs.sum(axis=0) + 1
    by_chance = counts / counts.sum()
    following = (pairs + _PAIR_PRIOR * by_chance) / (pairs.sum(axis=1, keepdims=True) + _PAIR_PRIOR)
    return np.log(by_chance / following).astype(np.float16)


def _pairs(text: np.ndarray, size: int) -> np.ndarray:
    """Give each pair of neighbours as its place in a square table of this size."""
    words = np.minimum(text, size - 1)
    return words[:-1] * size + words[1:]
