"""Turn probabilities by year into a year and an interval that holds nine held-out texts in ten."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xllexeme.dating.estimates import COVERAGE, LEVELS

_LEAST_STRETCH = 0.5
# An interval widens by a power of each sign of strangeness that is above this quantile of held-out texts.
_USUAL_STRANGENESS = 0.75
_LEAST_USUAL = np.array([1e-3, 1.0, 0])
_POWERS = np.array([2.0, 1.0, 1.5])


class Quantiles(NamedTuple):
    """The quantiles are each text's median year and the ends of its interval, before any calibration."""

    low: np.ndarray
    middle: np.ndarray
    high: np.ndarray


def edges_of(years: np.ndarray) -> np.ndarray:
    """Return the bounds of the spans of time that evenly spaced years stand for."""
    step = years[1] - years[0]
    return np.append(years, years[-1] + step) - step / 2


def cumulative(probabilities: np.ndarray) -> np.ndarray:
    """Return by text and edge the probability of all earlier years."""
    return np.pad(probabilities.cumsum(axis=1), ((0, 0), (1, 0)))


def quantiles(probabilities: np.ndarray, years: np.ndarray) -> Quantiles:
    """Find where each text's probabilities reach the `LEVELS`, taking each as even within its span."""
    edges = edges_of(years)
    below = cumulative(probabilities)
    rows = np.arange(len(probabilities))
    found = []
    for level in LEVELS:
        cell = (below < level).sum(axis=1) - 1
        share = (level - below[rows, cell]) / probabilities[rows, cell]
        found.append(edges[cell] + share * (edges[1] - edges[0]))
    return Quantiles(*found)


def at_lengths(lengths: np.ndarray, log_lengths: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Interpolate values, or rows of them, that are known at a few `log_lengths`."""
    if values.ndim > 1:
        return np.column_stack([at_lengths(lengths, log_lengths, column) for column in values.T])
    return np.interp(np.log(np.maximum(lengths, 1)), log_lengths, values)


@dataclass
class Calibration:
    """A calibration has, at each of a few lengths, the usual strangeness and the stretch that was needed."""

    log_lengths: np.ndarray
    usual: np.ndarray
    stretches: np.ndarray

    def stretch(self, lengths: np.ndarray, strangeness: np.ndarray) -> np.ndarray:
        """Say by how much to widen each text's probabilities around their middle."""
        excess = np.maximum(self.against_usual(lengths, strangeness), 1) ** _POWERS
        return at_lengths(lengths, self.log_lengths, self.stretches) * excess.prod(axis=1)

    def against_usual(self, lengths: np.ndarray, strangeness: np.ndarray) -> np.ndarray:
        """Give each sign of strangeness as a multiple of what is usual at the text's length."""
        return strangeness / np.exp(at_lengths(lengths, self.log_lengths, np.log(self.usual)))


def conformal_quantile(values: np.ndarray, share: float) -> float:
    """Find the value that this share of new values will not exceed, or the largest if there are too few."""
    rank = min(math.ceil((len(values) + 1) * share), len(values))
    return np.sort(values)[rank - 1]


def calibrate(
    found: Quantiles, dates: np.ndarray, lengths: np.ndarray, strangeness: np.ndarray, classes: np.ndarray
) -> Calibration:
    """Calibrate by the split-conformal method, on held-out texts in classes of rising length."""
    members = [classes == number for number in np.unique(classes)]
    log_lengths = np.array([np.log(np.median(lengths[rows])) for rows in members])
    usual = np.array([np.quantile(strangeness[rows], _USUAL_STRANGENESS, axis=0) for rows in members])
    usual += _LEAST_USUAL

    # Each text needs this stretch for its interval to reach its date, beyond what its strangeness gives it.
    low, middle, high = found
    needed = np.maximum((middle - dates) / (middle - low), (dates - middle) / (high - middle))
    by_strangeness_alone = Calibration(log_lengths, usual, np.ones(len(members)))
    needed /= by_strangeness_alone.stretch(lengths, strangeness)

    stretches = [conformal_quantile(needed[rows], COVERAGE) for rows in members]
    return Calibration(log_lengths, usual, np.maximum(stretches, _LEAST_STRETCH))
