"""Set how much a text must show before a model vouches for it: the more, the less there is to go by."""

import math
from datetime import date

import numpy as np

from xllexeme.dating.years.curves import Curves
from xllexeme.dating.years.intervals import conformal_quantile, edges_of
from xllexeme.dating.years.reliability.likeness import Limits, Norms, length_bands

# In fewer words, too many texts of another genre look like the archive's.
_LEAST_WORDS = 200
# By the number of the archive's documents: the share of them that is to pass when held out.
# Few documents teach few habits, so their oddest are as odd as another genre.
# With fewer than the first number, nothing passes.
_DOCUMENTS = (10, 20, 50, 150)
_DOCUMENTS_PASSED = (0.5, 0.75, 0.9, 0.98)
# A passage says less about its genre, and a text at an end of the years may lie beyond it.
_DOUBTFUL_PASSED = 0.75
# Each end takes up this share of the dates' spread.
_END = 0.3
# Passages are what is shorter than all but this share of the documents.
_SHORT_DOCUMENTS = 0.05
# In interquartile ranges above the median. Stray texts in the archive must not let their like pass.
_FENCE = 5


def inner_years(dates: np.ndarray, curves: Curves) -> np.ndarray:
    """Give the range of the dates without its ends. No text lies beyond years that reach the present."""
    end = _END * float(curves.spread)
    reaches_present = edges_of(curves.years)[-1] >= date.today().year
    return np.array([dates.min() + end, math.inf if reaches_present else dates.max() - end])


def fit_limits(
    norms: Norms, departures: np.ndarray, lengths: np.ndarray, is_whole: np.ndarray, inner: np.ndarray
) -> Limits:
    """Set the limits on held-out texts, of which `is_whole` marks the documents and the rest are excerpts."""
    share = float(np.interp(np.count_nonzero(is_whole), _DOCUMENTS, _DOCUMENTS_PASSED))
    doubtful_share = min(share, _DOUBTFUL_PASSED)
    oddness = norms.oddness(departures, lengths)
    bands = length_bands(lengths)
    usual = np.full(len(bands), _limit(oddness[is_whole], share))
    at_ends = np.full(len(bands), _limit(oddness[is_whole], doubtful_share))
    short = np.log(np.quantile(lengths[is_whole], _SHORT_DOCUMENTS))
    has_mostly_excerpts = np.array([is_whole[band].mean() < 0.5 for band in bands])
    for number in np.flatnonzero(has_mostly_excerpts & (norms.log_lengths < short)):
        usual[number] = _limit(oddness[bands[number]], doubtful_share)
        at_ends[number] = usual[number]
    return Limits(_least_words(lengths[is_whole]), usual, at_ends, inner)


def _least_words(lengths: np.ndarray) -> float:
    """Go by the documents' lengths, so that an archive of short texts still vouches for their like."""
    if len(lengths) < _DOCUMENTS[0]:
        return math.inf
    return min(_LEAST_WORDS, float(np.quantile(lengths, 0.25)) / 2)


def _limit(oddness: np.ndarray, share: float) -> float:
    """Return the conformal quantile, or the fence if that is lower."""
    low, median, high = np.quantile(oddness, [0.25, 0.5, 0.75])
    return min(conformal_quantile(oddness, share), median + _FENCE * (high - low))
