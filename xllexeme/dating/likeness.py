"""Whether a text is enough like the archive for its interval to be trusted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from xllexeme.dating.habits import Habits, count_words

_LEAST_GROUP = 20
_LEAST_SPREAD = 1e-3
_MOST_PIECES = 8


@dataclass
class Norms:
    """At each of a few lengths: the median and the spread of each departure in held-out texts."""

    log_lengths: np.ndarray
    medians: np.ndarray
    spreads: np.ndarray

    def oddness(self, departures: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Sum each text's departures, in spreads above the median of its length."""
        medians = np.column_stack([self.at(lengths, column) for column in self.medians.T])
        spreads = np.column_stack([self.at(lengths, column) for column in self.spreads.T])
        return ((departures - medians) / spreads).sum(axis=1)

    def at(self, lengths: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Interpolate values that are given for `log_lengths`."""
        return np.interp(np.log(np.maximum(lengths, 1)), self.log_lengths, values)


@dataclass
class Limits:
    """What a text must keep to. Oddness is limited at each of the norms' lengths."""

    least_words: float
    oddness: np.ndarray
    # For a text that is put outside the `inner_years`, near an end of the archive's, and may lie beyond it.
    oddness_at_ends: np.ndarray
    inner_years: np.ndarray


@dataclass
class Likeness:
    """An archive's habits, and how far its own texts depart from them when their authors are held out."""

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
            self.norms.at(lengths, self.limits.oddness_at_ends),
            self.norms.at(lengths, self.limits.oddness),
        )
        is_long_enough = np.array([len(text) >= self.limits.least_words for text in coded])
        return is_long_enough & (np.bincount(sources, oddness - allowed) <= 0)


def _pieces(text: np.ndarray, longest: int) -> list[np.ndarray]:
    """A text that is longer than the norms reach is judged by evenly spaced pieces."""
    if len(text) <= longest:
        return [text]
    count = min(math.ceil(len(text) / longest), _MOST_PIECES)
    return [text[start : start + longest] for start in np.linspace(0, len(text) - longest, count, dtype=int)]


def fit_norms(departures: np.ndarray, lengths: np.ndarray) -> Norms:
    """Learn what is usual at each length from held-out texts."""
    groups = by_length(lengths)
    log_lengths = np.array([np.median(np.log(lengths[group])) for group in groups])
    low, medians, high = np.stack(
        [np.quantile(departures[group], [0.25, 0.5, 0.75], axis=0) for group in groups], axis=1
    )
    return Norms(log_lengths, medians, high - low + _LEAST_SPREAD)


def by_length(lengths: np.ndarray) -> list[np.ndarray]:
    """Group the rows by doublings of the length. Too small a group joins its neighbour."""
    doublings = np.log2(lengths).astype(int)
    groups = [np.empty(0, int)]
    for doubling in np.unique(doublings):
        rows = np.flatnonzero(doublings == doubling)
        if len(groups[-1]) >= _LEAST_GROUP and np.count_nonzero(doublings >= doubling) >= _LEAST_GROUP:
            groups.append(rows)
        else:
            groups[-1] = np.append(groups[-1], rows)
    return groups
