"""What every dating model gives, and the default one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from xllexeme.contexts.periods import Period, periods_for
from xllexeme.dating import blend
from xllexeme.dating.bags import Bags, bags_of, damped
from xllexeme.dating.curves import Curves
from xllexeme.dating.fallback import seems_usual
from xllexeme.dating.intervals import Calibration, cumulative, edges_of, quantiles
from xllexeme.dating.likeness import Likeness
from xllexeme.dating.words import Coder

WORDS_SHOWN = 8


class Estimate(NamedTuple):
    """A year, its 90% interval, each period's probability, and the words that spoke most for the year."""

    year: int
    low: int
    high: int
    # Whether the interval can be trusted: it is calibrated, and on texts like this one.
    reliable: bool
    periods: list[float]
    words: list[str]


class Method(Protocol):
    vocabulary: list[str]

    def estimate(self, bodies: Sequence[str], periods: Sequence[Period]) -> list[Estimate | None]:
        """None for a text without a word to go by."""


@dataclass
class YearModel:
    vocabulary: list[str]
    # With one smoothing, the mixture of those that were fitted.
    curves: Curves
    parameters: np.ndarray
    calibration: Calibration
    # Files of release 0.2.0 have none.
    likeness: Likeness | None

    @cached_property
    def _coder(self) -> Coder:
        return Coder(self.vocabulary)

    def periods(self, setting: Sequence[str]) -> list[Period]:
        """Those that are listed, or all of a width into which its years fall."""
        first, *_, last = edges_of(self.curves.years)
        return periods_for(setting, range(math.ceil(first), math.ceil(last)))

    def estimate(self, bodies: Sequence[str], periods: Sequence[Period]) -> list[Estimate | None]:
        curves, years = self.curves, self.curves.years
        coded = list(map(self._coder.code, bodies))
        # The last column has the words that the model does not know.
        bags = bags_of(coded, len(self.vocabulary) + 1).of_words(slice(-1))
        evidence = curves.weigh(bags)
        misfits = blend.misfit(evidence, years, float(curves.spread))
        chances = blend.probabilities(
            self.parameters, evidence.scores[:, 0], misfits, curves.log_density, evidence.sizes
        )
        low, middle, high = quantiles(chances, years)
        strangeness = curves.strangeness(bags, evidence.trends, middle)
        stretch = self.calibration.stretch(bags.lengths, strangeness)
        if self.likeness:
            reliable = self.likeness.passes(coded, middle)
        else:
            reliable = seems_usual(coded, strangeness, curves, self.calibration)
        edges, year = edges_of(years), np.round(middle).astype(int)
        low = np.ceil(np.maximum(middle - stretch * (middle - low), edges[0])).astype(int)
        high = np.floor(np.minimum(middle + stretch * (high - middle), edges[-1])).astype(int)
        # What the stretch would carry past the model's years stays in the outermost.
        bounds = np.array(periods, float).reshape(-1, 2) + np.array([-0.5, 0.5])
        bounds = np.where(bounds <= edges[0], -np.inf, np.where(bounds >= edges[-1], np.inf, bounds))
        unstretched = middle[:, None, None] + (bounds - middle[:, None, None]) / stretch[:, None, None]
        below, words = cumulative(chances), self._deciding_words(bags, evidence.sizes, middle)
        return [
            Estimate(
                int(year[row]),
                int(min(low[row], year[row])),
                int(max(high[row], year[row])),
                bool(reliable[row]),
                np.diff(np.interp(unstretched[row], edges, below[row])).ravel().tolist(),
                words[row],
            )
            if evidence.sizes[row]
            else None
            for row in range(len(bodies))
        ]

    def _deciding_words(self, bags: Bags, sizes: np.ndarray, years: np.ndarray) -> list[list[str]]:
        """Those that add most to the score of a text's year, against the mean of all years."""
        curves, counts = self.curves, damped(bags.pages, self.curves.rates)
        rows, words = np.repeat(np.arange(len(years)), np.diff(counts.indptr)), counts.indices
        cells, centre = np.abs(years[:, None] - curves.years).argmin(axis=1), curves.years.mean()
        by_curve, by_trend = blend.gains(self.parameters, sizes)
        by_curve /= np.maximum(sizes, 1e-9)
        by_trend *= self.parameters[blend.TREND] * 2 * (years - centre) / curves.spread**2
        by_trend /= np.maximum(counts.sum(axis=1), 1e-9)
        votes = by_curve[rows] * (curves.scores[words, 0, cells[rows]] - self._mean_scores[words])
        votes = (votes + by_trend[rows] * (curves.slopes[words] - centre)) * counts.data
        found = []
        for start, stop in zip(counts.indptr[:-1], counts.indptr[1:], strict=True):
            best = start + np.argsort(-votes[start:stop])[:WORDS_SHOWN]
            found.append([self.vocabulary[word] for word in words[best[votes[best] > 0]]])
        return found

    @cached_property
    def _mean_scores(self) -> np.ndarray:
        return self.curves.scores[:, 0].mean(axis=1)
