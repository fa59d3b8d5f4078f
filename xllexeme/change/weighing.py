"""The measure `change`: how large a change of sense is, times how far its test can be believed.

Only stored scores go into it, and this needs no SciPy, so a query can derive it as it does q.
"""

import numpy as np

from xllexeme.change.thresholds import SIGNIFICANT

Numbers = np.ndarray | float

# However many other words have changed, a p above this is doubted.
HIGHEST_BAR = 0.25


def size_of_change(shift: Numbers, apd: Numbers, n_a: Numbers, n_b: Numbers) -> np.ndarray:
    """Return the shift, weighted by how far apart the usages lie.

    Topics move usages that lie close together, and senses lie far apart. A factor on all distances keeps the
    order of the words, so no model's scale is built in.
    """
    generous = shift + hidden_by_chance(apd, n_a, n_b)
    return np.square(apd) * np.sign(generous) * np.sqrt(np.abs(generous))


def hidden_by_chance(apd: Numbers, n_a: Numbers, n_b: Numbers) -> Numbers:
    """Return the shift that samples of these sizes can hide, so that noise does not order small ones."""
    return apd * (1 / n_a + 1 / n_b) / 2


def credence(p: Numbers, bar: Numbers) -> Numbers:
    """Return a weight that is 1 for a p far below the bar, a half at it, and 0 far above."""
    return 1 / (1 + (p / bar) ** 2)


def bar_of(p: np.ndarray) -> float:
    """Return the p that is just significant among these words, passing over NaN.

    This is Benjamini and Hochberg's step over the words that seem unchanged, whose p is a half on average.
    So the bar is low where little has changed, and high where most has.
    """
    ascending = np.sort(p[~np.isnan(p)])
    if not len(ascending):
        return SIGNIFICANT
    unchanged = min(2 * ascending.sum() + 1, len(ascending))
    bars = SIGNIFICANT * np.arange(1, len(ascending) + 1) / unchanged
    return min(float(bars[ascending <= bars].max(initial=bars[0])), HIGHEST_BAR)
