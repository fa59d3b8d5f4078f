"""Probabilities by year to a year and an interval that holds nine held-out texts in ten."""

import math
from dataclasses import dataclass

import numpy as np

COVERAGE = 0.9
LEVELS = ((1 - COVERAGE) / 2, 0.5, (1 + COVERAGE) / 2)
_LEAST_STRETCH = 0.5
# An interval widens by a power of each sign of strangeness that is above this quantile of held-out texts.
_USUAL_STRANGENESS = 0.75
_LEAST_USUAL = np.array([1e-3, 1.0, 0])
_POWERS = np.array([2.0, 1.0, 1.5])


def edges_of(years: np.ndarray) -> np.ndarray:
    """The bounds of the stretches of time that evenly spaced years stand for."""
    step = years[1] - years[0]
    return np.append(years, years[-1] + step) - step / 2


def cumulative(probabilities: np.ndarray) -> np.ndarray:
    return np.pad(probabilities.cumsum(axis=1), ((0, 0), (1, 0)))


def quantiles(probabilities: np.ndarray, years: np.ndarray) -> np.ndarray:
    """Three rows: each text's low, middle and high year."""
    edges, below, rows = edges_of(years), cumulative(probabilities), np.arange(len(probabilities))
    found = []
    for level in LEVELS:
        cell = (below < level).sum(axis=1) - 1
        share = (level - below[rows, cell]) / probabilities[rows, cell]
        found.append(edges[cell] + share * (edges[1] - edges[0]))
    return np.array(found)


@dataclass
class Calibration:
    """At each of a few lengths: the usual strangeness, and the stretch that the intervals needed."""

    log_lengths: np.ndarray
    usual: np.ndarray
    stretches: np.ndarray

    def stretch(self, lengths: np.ndarray, strangeness: np.ndarray) -> np.ndarray:
        """By how much to widen each text's probabilities around their middle."""
        at = np.log(np.maximum(lengths, 1))
        excess = np.maximum(self.against_usual(lengths, strangeness), 1) ** _POWERS
        return np.interp(at, self.log_lengths, self.stretches) * excess.prod(axis=1)

    def against_usual(self, lengths: np.ndarray, strangeness: np.ndarray) -> np.ndarray:
        """Give each sign of strangeness as a multiple of what is usual at the text's length."""
        at = np.log(np.maximum(lengths, 1))
        return (
            strangeness / np.exp([np.interp(at, self.log_lengths, sign) for sign in np.log(self.usual.T)]).T
        )


def conformal_quantile(values: np.ndarray, share: float) -> float:
    """Find the value that this share of new values will not exceed, or the largest if there are too few."""
    rank = min(math.ceil((len(values) + 1) * share), len(values))
    return np.sort(values)[rank - 1]


def calibrate(
    bounds: np.ndarray, dates: np.ndarray, lengths: np.ndarray, strangeness: np.ndarray, classes: np.ndarray
) -> Calibration:
    """Split-conformal, on held-out texts and their `quantiles`, in classes of rising length."""
    low, middle, high = bounds
    members = [classes == number for number in np.unique(classes)]
    at = np.array([np.log(np.median(lengths[own])) for own in members])
    usual = np.array(
        [np.quantile(strangeness[own], _USUAL_STRANGENESS, axis=0) + _LEAST_USUAL for own in members]
    )
    needed = np.maximum((middle - dates) / (middle - low), (dates - middle) / (high - middle))
    needed /= Calibration(at, usual, np.ones(len(at))).stretch(lengths, strangeness)
    stretches = [conformal_quantile(needed[own], COVERAGE) for own in members]
    return Calibration(at, usual, np.maximum(stretches, _LEAST_STRETCH))
