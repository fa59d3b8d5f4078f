"""Fitting the default model."""

import math
from collections.abc import Sequence
from datetime import date

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.dating.bags import Bags, bags_of, users
from xllexeme.dating.blend import MIXTURE
from xllexeme.dating.curves import Curves, fit_curves, voices_of
from xllexeme.dating.folds import FOLDS, spread_folds
from xllexeme.dating.model import YearModel
from xllexeme.dating.texts import Text
from xllexeme.dating.tuning import draw_trials, learn_likeness, tune
from xllexeme.dating.words import Coder

MOST_WORDS = 40_000
_MOST_YEARS = 96
_MARGIN = 0.2
_LEAST_UNITS = 3


class YearLearner:
    """Counts the words once, and then fits models to any of the texts."""

    def __init__(self, texts: Sequence[Text]) -> None:
        coder = Coder()
        self.coded = [coder.code(text.body) for text in texts]
        self.words = list(coder.numbers)
        self.bags = bags_of(self.coded, len(self.words))
        self.dates = np.array([text.year for text in texts])
        # An interval must hold the year of a text that is dated by a range, and that may be any year of it.
        self.drawn = np.array(
            [t.date.first_year + t.key % (t.date.last_year - t.date.first_year + 1) for t in texts]
        )

    def can_fit(self, rows: np.ndarray, units: np.ndarray) -> bool:
        rows = rows[self.bags.lengths[rows] > 0]
        return len(np.unique(units[rows])) >= _LEAST_UNITS and bool(np.ptp(self.dates[rows]))

    def fit(self, rows: np.ndarray, units: np.ndarray) -> YearModel:
        """A model of the texts with these numbers. `units` numbers the author of every text."""
        return self.fit_with_errors(rows, units)[0]

    def fit_with_errors(self, rows: np.ndarray, units: np.ndarray) -> tuple[YearModel, np.ndarray]:
        """Also by how many years each text was missed when it was held out."""
        if not self.can_fit(rows, units):
            raise UserError(f"too little to learn from: it takes {_LEAST_UNITS} works, and two dates")
        errors, worded = np.zeros(len(rows)), np.flatnonzero(self.bags.lengths[rows])
        rows = rows[worded]
        bags, dates, units = self.bags.take(rows), self.dates[rows], units[rows]
        years, spread = _years(self.drawn[rows], dates)
        columns = _vocabulary(bags, voices_of(units, dates, spread))
        bags = bags.of_words(columns)

        def curves_of(kept: np.ndarray) -> Curves:
            return fit_curves(bags.take(kept), dates[kept], units[kept], years, spread)

        trials = draw_trials([self.coded[row] for row in rows], bags, columns, len(self.words))
        folds = spread_folds(units, dates, FOLDS)
        tuning = tune(trials, folds, self.drawn[rows], curves_of)
        curves = curves_of(np.arange(len(rows)))
        curves.scores = (tuning.parameters[MIXTURE:].astype(np.float32) @ curves.scores)[:, None]
        errors[worded] = tuning.errors
        words = [self.words[column] for column in columns]
        likeness = learn_likeness(trials, folds, dates, tuning, curves)
        return YearModel(words, curves, tuning.parameters, tuning.calibration, likeness), errors


def _vocabulary(bags: Bags, voices: np.ndarray) -> np.ndarray:
    """The words of two texts or more, the commonest first."""
    shared = np.flatnonzero(users(bags.pages, voices) > 1)
    if not len(shared):
        raise UserError("too little to learn from: no two documents share a word")
    return shared[np.argsort(-bags.pages.sum(axis=0)[shared], kind="stable")[:MOST_WORDS]]


def _years(drawn: np.ndarray, dates: np.ndarray) -> tuple[np.ndarray, float]:
    """The years that a model tells apart, which reach a little past its texts', and the dates' spread."""
    spread = max(float(dates.std()), 1.0)
    first, last = math.floor(min(drawn.min(), dates.min())), math.ceil(max(drawn.max(), dates.max()))
    margin = round(_MARGIN * spread)
    first, last = first - margin, max(min(last + margin, date.today().year), last)
    step = math.ceil((last - first + 1) / _MOST_YEARS)
    return np.arange(last - (step - 1) / 2, first - (step + 1) / 2, -step)[::-1], spread
