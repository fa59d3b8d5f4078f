"""Weighing the evidence and calibrating the intervals, on texts whose authors are held out in turn."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xllexeme.dating import blend
from xllexeme.dating.bags import Bags, bags_of, stacked
from xllexeme.dating.curves import Curves, Evidence
from xllexeme.dating.habits import SIGNS, count_pairs, count_words, fit_habits
from xllexeme.dating.intervals import Calibration, calibrate, quantiles
from xllexeme.dating.likeness import Likeness, fit_norms
from xllexeme.dating.limits import fit_limits, inner_years

_EXCERPT_WORDS = (12, 50, 200, 800, 3200, 12800)
_MOST_EXCERPTS = 400
_MOST_WEIGHED = 3000


class Trials(NamedTuple):
    """Excerpts of several lengths, and then every whole text: the text of each, and its class of length."""

    coded: list[np.ndarray]
    bags: Bags
    sources: np.ndarray
    classes: np.ndarray


class Tuning(NamedTuple):
    parameters: np.ndarray
    calibration: Calibration
    # In years, for each whole text.
    errors: np.ndarray
    # For each trial: the year that it was given. For each fold: the curves of the others, without scores.
    years: np.ndarray
    curves: list[Curves]


def draw_trials(coded: Sequence[np.ndarray], whole: Bags, columns: np.ndarray, words: int) -> Trials:
    """`coded` numbers all `words`, and `whole` has only their `columns`, as the trials will."""
    chance = np.random.default_rng(0)
    every_excerpt, bags, sources = [], [], []
    for length in (n for n in _EXCERPT_WORDS if 2 * n <= np.median(whole.lengths)):
        rows = chance.permutation(np.flatnonzero(whole.lengths >= length))[:_MOST_EXCERPTS]
        starts = chance.integers(whole.lengths[rows] - length + 1)
        excerpts = [coded[row][start : start + length] for row, start in zip(rows, starts, strict=True)]
        every_excerpt += excerpts
        bags.append(bags_of(excerpts, words).of_words(columns))
        sources.append(rows)
    sources.append(np.arange(len(coded)))
    classes = np.repeat(np.arange(len(sources)), list(map(len, sources)))
    # As a model codes a text: all the words that it does not know get the next number.
    numbers = np.full(words, len(columns), np.int32)
    numbers[columns] = np.arange(len(columns))
    recoded = [numbers.take(text) for text in [*every_excerpt, *coded]]
    return Trials(recoded, stacked([*bags, whole]), np.concatenate(sources), classes)


def tune(
    trials: Trials, folds: np.ndarray, dates: np.ndarray, curves_of: Callable[[np.ndarray], Curves]
) -> Tuning:
    """`folds` and `dates` are those of the texts, and `curves_of` fits curves to some of them."""
    members, held_out, fitted = [], [], []
    for fold in np.unique(folds):
        curves = curves_of(np.flatnonzero(folds != fold))
        members.append(np.flatnonzero(folds[trials.sources] == fold))
        held_out.append(curves.weigh(trials.bags.take(members[-1])))
        fitted.append(replace(curves, scores=np.empty(0)))
    order, years = np.argsort(np.concatenate(members)), curves.years
    evidence = Evidence(*(np.concatenate(parts)[order] for parts in zip(*held_out, strict=True)))
    density = np.repeat([own.log_density for own in fitted], list(map(len, members)), axis=0)[order]
    misfits, true = blend.misfit(evidence, years, float(curves.spread)), dates[trials.sources]
    # Excerpts come first, so that many whole texts do not drown them.
    some = slice(_MOST_WEIGHED)
    cells = np.abs(true[some, None] - years).argmin(axis=1)
    parameters = blend.fit_blend(
        Evidence(*(own[some] for own in evidence)), misfits[some], density[some], cells
    )
    mixed = parameters[blend.MIXTURE :].astype(np.float32) @ evidence.scores
    bounds = quantiles(blend.probabilities(parameters, mixed, misfits, density, evidence.sizes), years)
    strangeness = np.empty((len(true), 3))
    for curves, rows in zip(fitted, members, strict=True):
        strangeness[rows] = curves.strangeness(trials.bags.take(rows), evidence.trends[rows], bounds[1, rows])
    calibration = calibrate(bounds, true, trials.bags.lengths, strangeness, trials.classes)
    return Tuning(parameters, calibration, np.abs(bounds[1] - true)[-len(dates) :], bounds[1], fitted)


def learn_likeness(
    trials: Trials, folds: np.ndarray, dates: np.ndarray, tuning: Tuning, curves: Curves
) -> Likeness:
    """Learn the habits of all the texts, and how far each trial departs from those of the other folds."""
    is_whole = trials.classes == trials.classes[-1]
    whole = np.flatnonzero(is_whole)
    counts = count_words(trials.coded, len(curves.rates))
    pairs = {
        fold: count_pairs([trials.coded[row] for row in whole[folds == fold]], len(curves.rates))
        for fold in np.unique(folds)
    }
    all_pairs = np.sum(list(pairs.values()), axis=0)
    departures = np.empty((len(trials.coded), SIGNS))
    for fold, fold_curves in zip(pairs, tuning.curves, strict=True):
        others = np.flatnonzero(folds != fold)
        habits = fit_habits(counts[whole[others]], all_pairs - pairs[fold], dates[others], fold_curves)
        rows = np.flatnonzero(folds[trials.sources] == fold)
        coded = [trials.coded[row] for row in rows]
        departures[rows] = habits.departures(coded, counts[rows], tuning.years[rows])
    habits = fit_habits(counts[whole], all_pairs, dates, curves)
    norms = fit_norms(departures, trials.bags.lengths)
    limits = fit_limits(norms, departures, trials.bags.lengths, is_whole, inner_years(dates, curves))
    return Likeness(habits, norms, limits)
