"""Judge reliability with a model file of release 0.2.0, which has learnt no limits for it."""

from collections.abc import Sequence

import numpy as np

from xllexeme.dating.years.curves import Curves
from xllexeme.dating.years.intervals import Calibration

# Each limit is a multiple of what the file shows to be usual in its own archive, and errs on the strict side.
_MOST_DISTANCE = 1.15
_MOST_UNKNOWN = 0.6
# In fewer words these two signs tell genres apart too seldom. An archive of short texts has a lower bound.
_LEAST_WORDS = 300


def seems_usual(
    coded: Sequence[np.ndarray], strangeness: np.ndarray, curves: Curves, calibration: Calibration
) -> np.ndarray:
    """Tell for each text whether its commonest words and its share of unknown ones are the archive's."""
    lengths = np.array([len(text) for text in coded])
    distances, _, _ = calibration.against_usual(lengths, strangeness).T
    is_unknown = np.append(curves.weights == 0, True)
    unknown = np.array([np.count_nonzero(is_unknown.take(text)) for text in coded])
    # By Zipf's law, the words past the end of a vocabulary weigh about its size times its lowest rate.
    expected = len(curves.rates) * curves.rates.min() + curves.rates[curves.weights == 0].sum()
    least_words = min(_LEAST_WORDS, np.exp(calibration.log_lengths[-1]) / 2)
    has_few_unknown = unknown <= _MOST_UNKNOWN * expected * lengths
    return (lengths >= least_words) & (distances <= _MOST_DISTANCE) & has_few_unknown
