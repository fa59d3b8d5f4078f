"""Tell whether a text is enough like the archive for its interval to be trusted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from xllexeme.dating.years.intervals import at_lengths
from xllexeme.dating.years.reliability.habits import Habits, count_words

_LEAST_BAND = 20
_LEAST_SPREAD = 1e-3
_MOST_PIECES = 8


@dataclass
class Norms:
    """Norms have, at each of a few lengths, the median and spread of each departure in held-out texts."""

    log_lengths: np.ndarray
    medians: np.ndarray
    spreads: np.ndarray

    def oddness(self, departures: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Sum each text's departures, in spreads above the median of its length."""
        medians = at_lengths(lengths, self.log_lengths, self.medians)
        spreads = at_lengths(lengths, self.log_lengths, self.spreads)
        return ((departures - medians) / spreads).sum(axis=1)


@dataclass
class Limits:
    """A reliable text must keep to these limits. Oddness is limited at each of the norms' lengths."""

    least_words: float
    oddness: np.ndarray
    # For a text that is put outside the `inner_years`, near an end of the archive's, and may lie beyond it.
    oddness_at_ends: np.ndarray
    inner_years: np.ndarray


@dataclass
class Likeness:
    """This holds an archive's habits, and how far its own texts depart from them when they are held out."""

    habits: Habits
    norms: Norms
    limits: Limits

    def passes(self, coded: Sequence[np.ndarray], years: np.ndarray) -> np.ndarray:
        """Tell for each text whether it shows itself to be like the archive's texts of its estimated year."""
        longest = round(math.exp(self.norms.log_lengths[-1]))
        by_text = [_pieces(text, longest) for text in coded]
        sources = np.repeat(np.arange(len(coded)), list(map(len, by_text)))
        pieces = list(chain.from_iterable(by_text))
        counts = count_words(pieces, self.habits.rates.shape[1] - 1)
        lengths = counts.sum(axis=1)
        oddness = self.norms.oddness(self.habits.departures(pieces, counts, years[sources]), lengths)
        first, last = self.limits.inner_years
        is_at_end = (years < first) | (years > last)
        allowed = np.where(
            is_at_end[sources],
            at_lengths(lengths, self.norms.log_lengths, self.limits.oddness_at_ends),
            at_lengths(lengths, self.norms.log_lengths, self.limits.oddness),
        )
        is_long_enough = np.array([len(text) >= self.limits.least_words for text in coded])
        return is_long_enough & (np.bincount(sources, oddness - allowed) <= 0)


def _pieces(text: np.ndarray, longest: int) -> list[np.ndarray]:
    """Return the text or, if it is longer than the norms reach, evenly spaced pieces to judge it by."""
    if len(text) <= longest:
        return [text]
    count = min(math.ceil(len(text) / longest), _MOST_PIECES)
    return [text[start : start + longest] for start in np.linspace(0, len(text) - longest, count, dtype=int)]


def fit_norms(departures: np.ndarray, lengths: np.ndarray) -> Norms:
    """Learn what is usual at each length from held-out texts."""
    bands = length_bands(lengths)
    log_lengths = np.array([np.median(np.log(lengths[band])) for band in bands])
    quartiles = [np.quantile(departures[band], [0.25, 0.5, 0.75], axis=0) for band in bands]
    low, medians, high = np.stack(quartiles, axis=1)
    return Norms(log_lengths, medians, high - low + _LEAST_SPREAD)


def length_bands(lengths: np.ndarray) -> list[np.ndarray]:
    """Put the rows in bands by doublings of the length. Too small a band joins its neighbour."""
    doublings = np.log2(lengths).astype(int)
    bands = [np.empty(0, int)]
    for doubling in np.unique(doublings):
        rows = np.flatnonzero(doublings == doubling)
        if len(bands[-1]) >= _LEAST_BAND and np.count_nonzero(doublings >= doubling) >= _LEAST_BAND:
            bands.append(rows)
        else:
            bands[-1] = np.append(bands[-1], rows)
    return bands
