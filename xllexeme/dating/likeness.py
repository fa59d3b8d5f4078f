"""Whether a text is enough like the archive for its interval to be trusted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from xllexeme.dating.habits import Habits, count_words
from xllexeme.dating.intervals import conformal_quantile

# The shares of the archive's own held-out documents, and of passages from them, that are to pass.
# A passage says less about its genre, so it takes a stricter limit to keep other genres out.
_DOCUMENTS_PASSED = 0.98
_PASSAGES_PASSED = 0.9
# Passages are what is shorter than all but this share of the documents.
_SHORT_DOCUMENTS = 0.05
# In interquartile ranges above the median. Stray texts in the archive must not let their like pass.
_FENCE = 5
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
class Likeness:
    """An archive's habits, and how far its own texts depart from them when their authors are held out."""

    habits: Habits
    norms: Norms
    # The most oddness that passes, at each of the norms' lengths.
    limits: np.ndarray

    def passes(self, coded: Sequence[np.ndarray], years: np.ndarray) -> np.ndarray:
        """Tell for each text whether it is like the archive's texts of the year that it was given."""
        longest = round(math.exp(self.norms.log_lengths[-1]))
        by_text = [_pieces(text, longest) for text in coded]
        sources = np.repeat(np.arange(len(coded)), list(map(len, by_text)))
        pieces = list(chain.from_iterable(by_text))
        counts = count_words(pieces, self.habits.rates.shape[1] - 1)
        lengths = counts.sum(axis=1)
        oddness = self.norms.oddness(self.habits.departures(pieces, counts, years[sources]), lengths)
        return np.bincount(sources, oddness - self.norms.at(lengths, self.limits)) <= 0


def _pieces(text: np.ndarray, longest: int) -> list[np.ndarray]:
    """A text that is longer than the norms reach is judged by evenly spaced pieces."""
    if len(text) <= longest:
        return [text]
    count = min(math.ceil(len(text) / longest), _MOST_PIECES)
    return [text[start : start + longest] for start in np.linspace(0, len(text) - longest, count, dtype=int)]


def fit_likeness(habits: Habits, departures: np.ndarray, lengths: np.ndarray, whole: np.ndarray) -> Likeness:
    """Set the limits on held-out texts, of which `whole` marks the documents and the rest are excerpts."""
    groups = _by_length(lengths)
    log_lengths = np.array([np.median(np.log(lengths[group])) for group in groups])
    low, medians, high = np.stack(
        [np.quantile(departures[group], [0.25, 0.5, 0.75], axis=0) for group in groups], axis=1
    )
    norms = Norms(log_lengths, medians, high - low + _LEAST_SPREAD)
    oddness = norms.oddness(departures, lengths)
    limits = np.full(len(groups), _limit(oddness[whole], _DOCUMENTS_PASSED))
    short = np.log(np.quantile(lengths[whole], _SHORT_DOCUMENTS))
    for number in np.flatnonzero(log_lengths[:-1] < short):
        limits[number] = _limit(oddness[groups[number]], _PASSAGES_PASSED)
    return Likeness(habits, norms, limits)


def _by_length(lengths: np.ndarray) -> list[np.ndarray]:
    """The rows of each doubling of the length. Too small a group joins its neighbour."""
    doublings = np.log2(lengths).astype(int)
    groups = [np.empty(0, int)]
    for doubling in np.unique(doublings):
        rows = np.flatnonzero(doublings == doubling)
        if len(groups[-1]) >= _LEAST_GROUP and np.count_nonzero(doublings >= doubling) >= _LEAST_GROUP:
            groups.append(rows)
        else:
            groups[-1] = np.append(groups[-1], rows)
    return groups


def _limit(oddness: np.ndarray, share: float) -> float:
    """The conformal quantile, or the fence if that is lower."""
    low, median, high = np.quantile(oddness, [0.25, 0.5, 0.75])
    return min(conformal_quantile(oddness, share), median + _FENCE * (high - low))
