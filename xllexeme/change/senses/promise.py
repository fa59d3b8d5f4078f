"""A look at whether a word may hide a small new sense, which decides whose samples are deepened."""

import numpy as np

from xllexeme.change.scores import WordChange
from xllexeme.change.senses.clustering import first_of_each, ranks_in
from xllexeme.change.senses.describing import distance_of
from xllexeme.change.senses.evidence import weigh
from xllexeme.change.senses.hierarchy import groups_of
from xllexeme.change.unit_sums import inverse

# A sense with so low a p is seen already, and needs no deeper sample.
_SEEN = 1e-7
# A tenfold lower p counts as so many deviations of the second sign.
_DEVIATIONS_A_ZERO = 2
_WEAKEST_P = 30
# Most words without a new sense stay below so many deviations.
_LEAST_SIGNS = -1.0
# Real archives have many words with signs as strong as this. Among those, distance decides.
_STRONG_SIGNS = 8.0
_USAGES_COMPARED = 600
# Directions in which the usages vary more than this many times the average are damped.
_DAMPING = 3
_DRAWS = 64


def promise(change: WordChange) -> tuple[int, float]:
    """Return the number of the period that is likeliest to have a new sense, and how much suggests it.

    There are two signs: a compact group of late usages, and a loose one that leans one way.
    """
    last = len(change.counts) - 1
    cosines = change.directions @ change.directions.T
    groups = groups_of(cosines)
    if not last or not len(groups):
        return last, 0.0
    evidence = weigh(change, groups, np.full(last + 1, np.nan))
    best = evidence.p.argmin()
    p = min(float(evidence.p[best]), _WEAKEST_P)
    period = int(evidence.periods[best]) if p < _WEAKEST_P else last
    if p < _SEEN:
        return period, 0.0
    signs = _leaning(change, cosines, period) - _DEVIATIONS_A_ZERO * np.log10(p)
    if signs < _LEAST_SIGNS:
        return period, 0.0
    distance = distance_of(change, groups[best], period) if p < _WEAKEST_P else 0.0
    return period, float(min(signs, _STRONG_SIGNS) - _LEAST_SIGNS + max(distance, 0))


def _leaning(change: WordChange, cosines: np.ndarray, period: int) -> float:
    """Return by how many deviations the usages that look latest, judged by other units, really are late."""
    so_far = np.flatnonzero(change.periods <= period)
    so_far = so_far[np.argsort(ranks_in(change.periods)[so_far], kind="stable")]
    chosen = so_far[first_of_each((change.periods[so_far] == period).astype(int), _USAGES_COMPARED)]
    products = cosines[np.ix_(chosen, chosen)]
    means = products.mean(axis=0)
    products = products - means - means[:, None] + means.mean()
    ridge = max(_DAMPING * float(products.trace()) / len(chosen), 1e-6)
    likeness = -ridge * inverse(products, ridge)
    likeness[change.units[chosen, None] == change.units[chosen]] = 0
    is_late = (change.periods[chosen] == period).astype(np.float32)
    lateness = np.tile(is_late - is_late.mean(), (_DRAWS + 1, 1))
    lateness[1:] = np.random.default_rng(0).permuted(lateness[1:], axis=1)
    # Squaring lets a few usages that look very late outweigh many that look a little so.
    observed, *drawn = (np.maximum(lateness @ likeness, 0) ** 2 * lateness).sum(axis=1)
    return float((observed - np.mean(drawn)) / max(np.std(drawn), 1e-9))
