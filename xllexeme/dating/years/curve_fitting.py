"""Fit each word's curve and its part in the trend to dated texts."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from xllexeme.dating.arrays import for_each_cell, nearest, summing, with_cells
from xllexeme.dating.folds import mean_dates, renumbered
from xllexeme.dating.years.bags import Bags, damped, voices_by_word
from xllexeme.dating.years.curves import Curves, common_shares


class _Smoothing(NamedTuple):
    """A curve is smoothed over a share of the years' spread, and flattened as if by so many more authors."""

    width: float
    flattening: float


_SMOOTHINGS = (_Smoothing(0.03, 2.0), _Smoothing(0.1, 2.0), _Smoothing(0.3, 0.5), _Smoothing(0.3, 4.0))
_WIDEST = max(smoothing.width for smoothing in _SMOOTHINGS)
_LEAST_FLATTENING = 0.02
# A word with this share of the commonest word's rate weighs half.
_COMMON_RATE = 0.05
_RARE_RATE = 1e-5
_RIDGE = 0.1
_LONE_VOICES = 4
# Far from every text the curves are flat, and only this keeps estimates out of such a gap.
_LEAST_DENSITY = 1e-10


def voices_of(groups: np.ndarray, dates: np.ndarray, spread: float) -> np.ndarray:
    """Say for how many authors each text's author counts. One who alone stands for a time needs no second."""
    groups = renumbered(groups)
    middles = mean_dates(groups, dates)
    in_order = np.sort(middles)
    contemporaries = np.searchsorted(in_order, middles + spread) - np.searchsorted(in_order, middles - spread)
    return np.where(contemporaries > 1, 1, _LONE_VOICES)[groups]


def fit_curves(bags: Bags, dates: np.ndarray, groups: np.ndarray, years: np.ndarray, spread: float) -> Curves:
    """Learn from texts with their dates and their groups, for the evenly spaced `years`."""
    rates = bags.pages.sum(axis=0) / max(bags.pages.data.sum(), 1)
    counts = damped(bags.pages, rates)
    authors = _authors_by_word(counts, dates, groups, spread)
    commonness = rates / (_COMMON_RATE * rates.max() + 1e-30)
    weights = np.where(authors > 1, 1 / (1 + commonness), 0).astype(np.float32)

    # The texts of one year are summed, so that smoothing costs no more for a large archive.
    used_years, year_of_text = np.unique(years[nearest(dates, years)], return_inverse=True)
    by_year = summing(year_of_text, len(used_years))
    texts_by_year = np.bincount(year_of_text)
    totals = (by_year @ counts).toarray().T * weights[:, None]
    distances = np.square((used_years[:, None] - years) / spread, dtype=np.float32) / 2

    scores = np.empty((len(rates), len(_SMOOTHINGS), len(years)), np.float32)
    for number, smoothing in enumerate(_SMOOTHINGS):
        prior = (_LEAST_FLATTENING + smoothing.flattening / np.maximum(authors, 1)).astype(np.float32)
        smoothed = totals @ nearness(distances, smoothing.width)
        scores[:, number] = _log_ratios(smoothed, prior) * weights[:, None]

    density = texts_by_year @ np.exp(-distances / _WIDEST**2) / len(dates)
    wide = nearness(distances, _WIDEST)
    return Curves(
        years=years,
        spread=np.array(spread),
        rates=rates,
        weights=weights,
        scores=scores,
        slopes=_slopes(counts, rates, dates),
        log_density=np.log(density + _LEAST_DENSITY),
        common=wide.T @ (by_year @ common_shares(bags)) / (texts_by_year @ wide)[:, None],
    )


def nearness(distances: np.ndarray, width: float = 1.0) -> np.ndarray:
    """Turn halved squared distances, by date and year, into the weights of a Gaussian kernel.

    They are scaled by year, so that a year far from every text takes after the nearest.
    """
    return np.exp(-np.minimum((distances - distances.min(axis=0)) / width**2, 20))


def _authors_by_word(
    counts: sparse.csr_array, dates: np.ndarray, groups: np.ndarray, spread: float
) -> np.ndarray:
    voices = np.zeros(groups.max() + 1)
    voices[groups] = voices_of(groups, dates, spread)
    return voices_by_word(summing(groups, len(voices)) @ counts, voices)


def _log_ratios(table: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Turn counts by word and year, in place, into the logarithm of each rate against the word's mean."""
    table /= table.sum(axis=0) + 1e-30
    mean = table.mean(axis=1)
    # Each ratio is drawn towards 1 by the word's prior.
    table *= (1 / ((mean + 1e-30) * (1 + prior)))[:, None]
    table += (prior / (1 + prior))[:, None]
    # After that, each year's rates must sum to 1 again.
    table /= mean @ table + 1e-30
    return np.log(table, out=table)


def _slopes(counts: sparse.csr_array, rates: np.ndarray, dates: np.ndarray) -> np.ndarray:
    """Fit a ridge regression to the words' shares, each scaled by the root of its rate, as its noise is."""
    from scipy.sparse.linalg import LinearOperator, lsqr

    scale = 1 / np.sqrt(rates + np.float32(_RARE_RATE))
    sizes = for_each_cell(counts.sum(axis=1), counts)
    shares = with_cells(counts, counts.data * scale[counts.indices] / sizes)
    mean = shares.sum(axis=0) / np.float32(len(dates))
    variance = max(float(shares.data @ shares.data / len(dates) - mean @ mean), 1e-9)
    # Subtracting the mean from the table itself would make it dense.
    centred = LinearOperator(
        shares.shape,
        matvec=lambda x: shares @ x.astype(np.float32) - mean @ x,
        rmatvec=lambda y: shares.T @ y.astype(np.float32) - mean * y.sum(),
        dtype=np.float64,
    )
    solution, *_ = lsqr(centred, dates - dates.mean(), damp=(_RIDGE * variance) ** 0.5, iter_lim=30)
    return (solution * scale + dates.mean() - mean @ solution).astype(np.float32)
