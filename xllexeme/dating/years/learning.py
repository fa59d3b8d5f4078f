"""Fit the default model: choose its years and words, tune it on held-out folds, and fit it to all texts."""

import math
from collections.abc import Sequence
from datetime import date

import numpy as np

from xllexeme.common.errors import UserError
from xllexeme.dating.folds import FOLDS, spread_folds
from xllexeme.dating.texts import Text
from xllexeme.dating.words import Coder
from xllexeme.dating.years import blend
from xllexeme.dating.years.bags import Bags, bags_of, voices_by_word
from xllexeme.dating.years.curve_fitting import fit_curves, voices_of
from xllexeme.dating.years.curves import Curves
from xllexeme.dating.years.model import YearModel
from xllexeme.dating.years.reliability.learning import learn_likeness
from xllexeme.dating.years.trials import draw_trials
from xllexeme.dating.years.tuning import tune

MOST_WORDS = 40_000
_MOST_YEARS = 96
# A model's years reach past its texts' by this share of their spread.
_MARGIN = 0.2
_LEAST_GROUPS = 3


class YearLearner:
    """This learner counts the words once, and then fits models to any of the texts."""

    def __init__(self, texts: Sequence[Text]) -> None:
        coder = Coder()
        self._coded = [coder.code(text.body) for text in texts]
        self._words = list(coder.numbers)
        self._bags = bags_of(self._coded, len(self._words))
        self.dates = np.array([text.year for text in texts])
        self._drawn_years = np.array([_drawn_year(text) for text in texts])

    def can_fit(self, rows: np.ndarray, groups: np.ndarray) -> bool:
        """Tell whether those of these texts that have words are of enough groups, and of two dates."""
        rows = rows[self._bags.lengths[rows] > 0]
        return len(np.unique(groups[rows])) >= _LEAST_GROUPS and bool(np.ptp(self.dates[rows]))

    def fit(self, rows: np.ndarray, groups: np.ndarray) -> YearModel:
        """Fit a model to the texts with these numbers. `groups` has the group of every text."""
        model, _ = self.fit_with_errors(rows, groups)
        return model

    def fit_with_errors(self, rows: np.ndarray, groups: np.ndarray) -> tuple[YearModel, np.ndarray]:
        """Fit a model, and also return by how many years each text was missed when it was held out."""
        if not self.can_fit(rows, groups):
            raise UserError(f"too little to learn from: it takes {_LEAST_GROUPS} works, and two dates")
        has_words = self._bags.lengths[rows] > 0
        rows = rows[has_words]
        groups = groups[rows]
        dates = self.dates[rows]
        drawn_years = self._drawn_years[rows]
        spread = max(float(dates.std()), 1.0)
        years = _years(drawn_years, dates, spread)

        bags = self._bags.take(rows)
        columns = _vocabulary(bags, voices_of(groups, dates, spread))
        bags = bags.of_words(columns)

        def curves_of(kept: np.ndarray) -> Curves:
            return fit_curves(bags.take(kept), dates[kept], groups[kept], years, spread)

        trials = draw_trials([self._coded[row] for row in rows], bags, columns, len(self._words))
        folds = spread_folds(groups, dates, FOLDS)
        tuning = tune(trials, folds, drawn_years, curves_of)

        curves = curves_of(np.arange(len(rows)))
        curves.scores = blend.mixed(tuning.parameters, curves.scores)[:, None]
        words = [self._words[column] for column in columns]
        likeness = learn_likeness(trials, folds, dates, tuning, curves)
        errors = np.zeros(len(has_words))
        errors[has_words] = tuning.errors
        return YearModel(words, curves, tuning.parameters, tuning.calibration, likeness), errors


def _drawn_year(text: Text) -> int:
    """Draw a year of a text's date by its hash, since an interval must hold any year of a range."""
    span = text.date.last_year - text.date.first_year + 1
    return text.date.first_year + text.key % span


def _vocabulary(bags: Bags, voices: np.ndarray) -> np.ndarray:
    """Return the columns of the words of two texts or more, the commonest first."""
    columns = np.flatnonzero(voices_by_word(bags.pages, voices) > 1)
    if not len(columns):
        raise UserError("too little to learn from: no two documents share a word")
    totals = bags.pages.sum(axis=0)[columns]
    return columns[np.argsort(-totals, kind="stable")[:MOST_WORDS]]


def _years(drawn_years: np.ndarray, dates: np.ndarray, spread: float) -> np.ndarray:
    """Space evenly the years that a model tells apart. Their margin does not reach into the future."""
    earliest = math.floor(min(drawn_years.min(), dates.min()))
    latest = math.ceil(max(drawn_years.max(), dates.max()))
    margin = round(_MARGIN * spread)
    first = earliest - margin
    last = max(min(latest + margin, date.today().year), latest)
    step = math.ceil((last - first + 1) / _MOST_YEARS)
    # Counted back from the end, so that the last span ends with the last year.
    return np.arange(last - (step - 1) / 2, first - (step + 1) / 2, -step)[::-1]
