"""The default model, which gives a text a year, a calibrated interval and the words that decided."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from xllexeme.contexts.periods import Period, periods_for
from xllexeme.dating.arrays import for_each_cell, nearest
from xllexeme.dating.estimates import Estimate
from xllexeme.dating.words import Coder
from xllexeme.dating.years import blend
from xllexeme.dating.years.bags import Bags, bags_of, damped
from xllexeme.dating.years.curves import Curves, Evidence
from xllexeme.dating.years.intervals import Calibration, Quantiles, cumulative, edges_of, quantiles
from xllexeme.dating.years.reliability.likeness import Likeness
from xllexeme.dating.years.reliability.old_models import seems_usual

WORDS_SHOWN = 8


@dataclass
class YearModel:
    """This model blends its words' curves and a linear trend into a probability for each year."""

    vocabulary: list[str]
    # With one smoothing, the mixture of those that were fitted.
    curves: Curves
    # Those of the blend.
    parameters: np.ndarray
    calibration: Calibration
    # Files of release 0.2.0 have none.
    likeness: Likeness | None

    def periods(self, setting: Sequence[str]) -> list[Period]:
        """Return the periods that are listed, or all of a width into which the model's years fall."""
        return periods_for(setting, range(math.ceil(self._edges[0]), math.ceil(self._edges[-1])))

    def estimate(self, bodies: Sequence[str], periods: Sequence[Period]) -> list[Estimate | None]:
        """Return an estimate for each text, or None for one without a word that weighs anything."""
        coded = [self._coder.code(text) for text in bodies]
        # The last column has the words that the model does not know.
        bags = bags_of(coded, len(self.vocabulary) + 1).of_words(slice(-1))
        evidence = self.curves.weigh(bags)
        by_year = self._probabilities(evidence)
        found = quantiles(by_year, self.curves.years)

        strangeness = self.curves.strangeness(bags, evidence.trends, found.middle)
        stretch = self.calibration.stretch(bags.lengths, strangeness)
        if self.likeness:
            is_reliable = self.likeness.passes(coded, found.middle)
        else:
            is_reliable = seems_usual(coded, strangeness, self.curves, self.calibration)

        low, year, high = self._whole_years(found, stretch)
        by_period = self._by_period(by_year, found.middle, stretch, periods)
        words = self._deciding_words(bags, evidence.sizes, found.middle)
        estimates: list[Estimate | None] = [None] * len(bodies)
        for row in np.flatnonzero(evidence.sizes):
            estimates[row] = Estimate(
                year=int(year[row]),
                low=int(low[row]),
                high=int(high[row]),
                reliable=bool(is_reliable[row]),
                periods=by_period[row],
                words=words[row],
            )
        return estimates

    @cached_property
    def _coder(self) -> Coder:
        return Coder(self.vocabulary)

    @cached_property
    def _edges(self) -> np.ndarray:
        return edges_of(self.curves.years)

    @cached_property
    def _mean_scores(self) -> np.ndarray:
        return self.curves.scores[:, 0].mean(axis=1)

    def _probabilities(self, evidence: Evidence) -> np.ndarray:
        misfits = blend.misfit(evidence, self.curves.years, float(self.curves.spread))
        scores = evidence.scores[:, 0]
        return blend.probabilities(self.parameters, scores, misfits, self.curves.log_density, evidence.sizes)

    def _whole_years(self, found: Quantiles, stretch: np.ndarray) -> Quantiles:
        """Stretch and round the intervals. Each stays within the model's years, and holds its middle."""
        low = found.middle - stretch * (found.middle - found.low)
        high = found.middle + stretch * (found.high - found.middle)
        low = np.ceil(np.maximum(low, self._edges[0])).astype(int)
        high = np.floor(np.minimum(high, self._edges[-1])).astype(int)
        year = np.round(found.middle).astype(int)
        return Quantiles(np.minimum(low, year), year, np.maximum(high, year))

    def _by_period(
        self, by_year: np.ndarray, middles: np.ndarray, stretch: np.ndarray, periods: Sequence[Period]
    ) -> list[list[float]]:
        """Return each period's probability, with a text's probabilities stretched as its interval is."""
        bounds = np.array(periods, float).reshape(-1, 2) + np.array([-0.5, 0.5])
        # What the stretch would carry past the model's years stays in the outermost.
        bounds[bounds <= self._edges[0]] = -np.inf
        bounds[bounds >= self._edges[-1]] = np.inf
        # Drawing the bounds towards the middle is the same as stretching the probabilities.
        middles = middles[:, None, None]
        drawn_in = middles + (bounds - middles) / stretch[:, None, None]
        return [
            np.diff(np.interp(text_bounds, self._edges, below)).ravel().tolist()
            for text_bounds, below in zip(drawn_in, cumulative(by_year), strict=True)
        ]

    def _deciding_words(self, bags: Bags, sizes: np.ndarray, years: np.ndarray) -> list[list[str]]:
        """Return the words that add most to the score of each text's year, against the mean of all years."""
        curves = self.curves
        counts = damped(bags.pages, curves.rates)
        centre = curves.years.mean()
        curve_gain, trend_gain = blend.gains(self.parameters, sizes)
        curve_gain /= np.maximum(sizes, 1e-9)
        trend_gain *= self.parameters[blend.TREND] * 2 * (years - centre) / curves.spread**2
        trend_gain /= np.maximum(counts.sum(axis=1), 1e-9)

        # From here on, there is one value for each word of each text.
        words = counts.indices
        rows = for_each_cell(np.arange(len(years)), counts)
        scores = curves.scores[words, 0, nearest(years, curves.years)[rows]]
        by_curve = curve_gain[rows] * (scores - self._mean_scores[words])
        by_trend = trend_gain[rows] * (curves.slopes[words] - centre)
        votes = (by_curve + by_trend) * counts.data

        found = []
        for start, stop in pairwise(counts.indptr):
            best = start + np.argsort(-votes[start:stop])[:WORDS_SHOWN]
            in_favour = best[votes[best] > 0]
            found.append([self.vocabulary[word] for word in words[in_favour]])
        return found
