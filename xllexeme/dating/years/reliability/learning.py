"""Learn an archive's habits, and how far its own texts depart from them."""

import numpy as np

from xllexeme.dating.years.curves import Curves
from xllexeme.dating.years.reliability.habits import SIGNS, count_pairs, count_words, fit_habits
from xllexeme.dating.years.reliability.likeness import Likeness, fit_norms
from xllexeme.dating.years.reliability.limits import fit_limits, inner_years
from xllexeme.dating.years.trials import Trials
from xllexeme.dating.years.tuning import Tuning


def learn_likeness(
    trials: Trials, folds: np.ndarray, dates: np.ndarray, tuning: Tuning, curves: Curves
) -> Likeness:
    """Learn the habits of all the texts, and how far each trial departs from those of the other folds."""
    words = len(curves.rates)
    whole = np.flatnonzero(trials.is_whole)
    counts = count_words(trials.coded, words)
    pairs_by_fold = []
    for fold in tuning.folds:
        texts = [trials.coded[row] for row in whole[folds == fold.number]]
        pairs_by_fold.append(count_pairs(texts, words))
    all_pairs = np.sum(pairs_by_fold, axis=0)

    departures = np.empty((len(trials.coded), SIGNS))
    for fold, pairs in zip(tuning.folds, pairs_by_fold, strict=True):
        others = np.flatnonzero(folds != fold.number)
        habits = fit_habits(counts[whole[others]], all_pairs - pairs, dates[others], fold.curves)
        coded = [trials.coded[row] for row in fold.rows]
        departures[fold.rows] = habits.departures(coded, counts[fold.rows], tuning.years[fold.rows])

    habits = fit_habits(counts[whole], all_pairs, dates, curves)
    norms = fit_norms(departures, trials.bags.lengths)
    limits = fit_limits(norms, departures, trials.bags.lengths, trials.is_whole, inner_years(dates, curves))
    return Likeness(habits, norms, limits)
