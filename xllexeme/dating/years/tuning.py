"""Weigh the evidence and calibrate the intervals, on texts whose authors are held out in turn."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xllexeme.dating.arrays import nearest
from xllexeme.dating.years import blend
from xllexeme.dating.years.curves import STRANGENESS_SIGNS, Curves, Evidence
from xllexeme.dating.years.intervals import Calibration, calibrate, quantiles
from xllexeme.dating.years.trials import Trials

_MOST_WEIGHED = 3000


class Fold(NamedTuple):
    """A fold has its number, the rows of its trials, and the curves of the other folds, without scores."""

    number: int
    rows: np.ndarray
    curves: Curves


class Tuning(NamedTuple):
    """Tuning gives the blend's parameters and the calibration, and what the trials showed on the way."""

    parameters: np.ndarray
    calibration: Calibration
    # In years, for each whole text.
    errors: np.ndarray
    # The year that each trial was given.
    years: np.ndarray
    folds: list[Fold]


def tune(
    trials: Trials, folds: np.ndarray, dates: np.ndarray, curves_of: Callable[[np.ndarray], Curves]
) -> Tuning:
    """Tune on the trials. `folds` and `dates` are the texts', and `curves_of` fits to some of the texts."""
    held_out, evidence = _hold_out(trials, folds, curves_of)
    # All folds have the same years and spread.
    years = held_out[0].curves.years
    misfits = blend.misfit(evidence, years, float(held_out[0].curves.spread))
    density = np.empty(misfits.shape)
    for fold in held_out:
        density[fold.rows] = fold.curves.log_density
    true_years = dates[trials.sources]

    # Excerpts come first, so that many whole texts do not drown them.
    some = slice(_MOST_WEIGHED)
    cells = nearest(true_years[some], years)
    parameters = blend.fit_blend(evidence.take(some), misfits[some], density[some], cells)

    scores = blend.mixed(parameters, evidence.scores)
    found = quantiles(blend.probabilities(parameters, scores, misfits, density, evidence.sizes), years)
    strangeness = np.empty((len(true_years), STRANGENESS_SIGNS))
    for _, rows, curves in held_out:
        bags = trials.bags.take(rows)
        strangeness[rows] = curves.strangeness(bags, evidence.trends[rows], found.middle[rows])
    calibration = calibrate(found, true_years, trials.bags.lengths, strangeness, trials.classes)

    errors = np.abs(found.middle - true_years)[trials.is_whole]
    return Tuning(parameters, calibration, errors, found.middle, held_out)


def _hold_out(
    trials: Trials, folds: np.ndarray, curves_of: Callable[[np.ndarray], Curves]
) -> tuple[list[Fold], Evidence]:
    """Weigh each trial with the curves of the other folds, and return the evidence in the trials' order."""
    held_out = []
    parts = []
    for number in np.unique(folds):
        curves = curves_of(np.flatnonzero(folds != number))
        rows = np.flatnonzero(folds[trials.sources] == number)
        parts.append(curves.weigh(trials.bags.take(rows)))
        # The scores are large, and no longer needed.
        held_out.append(Fold(number, rows, replace(curves, scores=np.empty(0))))
    by_fold = Evidence(
        scores=np.concatenate([part.scores for part in parts]),
        sizes=np.concatenate([part.sizes for part in parts]),
        trends=np.concatenate([part.trends for part in parts]),
    )
    order = np.argsort(np.concatenate([fold.rows for fold in held_out]))
    return held_out, by_fold.take(order)
