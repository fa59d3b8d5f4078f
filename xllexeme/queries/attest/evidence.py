"""How sure it is that an early usage has a sense.

Being nearest to a sense is not enough. Where a sense is rare, most usages that are nearest to it are odd ones
of another, so a usage must be as clear a case as the sense's core usages are.
"""

import numpy as np
from scipy.special import expit, logit

from xllexeme.change.scores import WordChange

_NEIGHBOURS = 5
# A sense is established in the periods in which it has this part of its highest share.
_ESTABLISHED = 0.5
# The core is this share of its usages there, those nearest to their centre.
_CORE = 0.7
_SAME = 0.9999
_LEAST_MARGIN = 0.03
# A margin counts between these multiples of the core's usual one.
_MARGINS_COUNTED = (-2, 1.5)
# What each clue adds to the log odds. All but the prior's were fitted on half of DWUG EN and DE.
_BASE = -0.6
_PER_MARGIN = 1.35
_PER_NEARNESS = 9.0
_PER_PRIOR = 0.5
# There, this share of the earlier usages had the sense.
_FITTED_PRIOR = 0.07


class Evidence:
    """This weighs usages against the marked `members` of one sense, and against the word's other usages."""

    def __init__(self, change: WordChange, members: np.ndarray) -> None:
        counts = np.bincount(change.periods, members)
        self._shares = (counts + 0.5) / (change.counts + 1)
        # A period of a few usages says little, and so must not have the highest share.
        weight = counts / (change.counts + 10)
        is_established = (weight >= _ESTABLISHED * weight.max())[change.periods]
        established = change.directions[members & is_established]
        closeness = established @ established.mean(axis=0)
        self._core = established[closeness >= np.quantile(closeness, 1 - _CORE)]
        self._others = change.directions[~members]
        near, margins = self._measured(self._core)
        self._usual_nearness = float(np.median(near))
        self._usual_margin = max(float(np.median(margins)), _LEAST_MARGIN)

    def certainty(self, directions: np.ndarray, periods: np.ndarray) -> np.ndarray:
        """Return how sure it is, from 0 to 1, that each usage has the sense. Periods go as in the word."""
        near, margins = self._measured(directions)
        return expit(
            _BASE
            + _PER_MARGIN * np.clip(margins / self._usual_margin, *_MARGINS_COUNTED)
            + _PER_NEARNESS * (near - self._usual_nearness)
            + _PER_PRIOR * (logit(self._shares[periods]) - logit(_FITTED_PRIOR))
        )

    def _measured(self, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return how near each usage is to the core, and by how much that beats the other senses."""
        near = _nearness(directions, self._core)
        if not len(self._others):
            return near, np.full(len(near), _LEAST_MARGIN)
        return near, near - _nearness(directions, self._others)


def _nearness(directions: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Return the mean cosine with the nearest known usages. A usage is no evidence for itself."""
    cosines = directions @ known.T
    if len(known) > 1:
        cosines = np.where(cosines > _SAME, -1, cosines)
    count = min(_NEIGHBOURS, max(len(known) // 2, 1))
    return np.partition(cosines, -count, axis=1)[:, -count:].mean(axis=1)
