"""Agreement between a system's ranking and people's, and how sure it is."""

import math
from typing import NamedTuple

import numpy as np
from scipy.stats import norm, rankdata

RESAMPLES = 2000
FEWEST_WORDS = 4


class Correlation(NamedTuple):
    """Spearman's correlation, averaged over the repeats, with a 95% interval. An undefined one is None."""

    words: int
    spearman: float | None = None
    low: float | None = None
    high: float | None = None
    # The standard deviation between repeats.
    spread: float | None = None


def correlate(gold: dict[str, float], repeats: list[dict[str, float]], seed: int = 0) -> Correlation:
    """Correlate each repeat's scores with people's, over the words that all of them have.

    The interval is a percentile bootstrap over words, which are by far the larger source of doubt.
    """
    words = sorted(word for word in gold if all(word in scores for scores in repeats))
    if len(words) < FEWEST_WORDS:
        return Correlation(len(words))
    truth = _in_order(gold, words)
    values = np.array([_in_order(scores, words) for scores in repeats])
    by_repeat = _spearman(truth, values)
    if np.isnan(by_repeat).any():
        return Correlation(len(words))
    chosen = np.random.default_rng(seed).integers(len(words), size=(RESAMPLES, len(words)))
    resampled = np.mean([_spearman(truth[chosen], row[chosen]) for row in values], axis=0)
    low, high = map(float, np.nanpercentile(resampled, [2.5, 97.5]))
    spread = float(by_repeat.std(ddof=1)) if len(by_repeat) > 1 else None
    return Correlation(len(words), float(by_repeat.mean()), low, high, spread)


def fisher_z(one: Correlation, other: Correlation) -> tuple[float | None, float | None]:
    """Return the z of the first's lead and its two-sided p. It cautiously takes the two as independent."""
    if one.spearman is None or other.spearman is None:
        return None, None
    # A perfect correlation has no finite z.
    if max(abs(one.spearman), abs(other.spearman)) > 1 - 1e-9:
        return None, None
    error = math.sqrt(1 / (one.words - 3) + 1 / (other.words - 3))
    z = (math.atanh(one.spearman) - math.atanh(other.spearman)) / error
    return z, float(2 * norm.sf(abs(z)))


def _in_order(scores: dict[str, float], words: list[str]) -> np.ndarray:
    return np.array([scores[word] for word in words])


def _centred_ranks(values: np.ndarray) -> np.ndarray:
    return rankdata(values, axis=-1) - (values.shape[-1] + 1) / 2


def _spearman(truth: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the correlations along the last axis. One is NaN where either side is constant."""
    a = _centred_ranks(truth)
    b = _centred_ranks(values)
    with np.errstate(invalid="ignore"):
        return (a * b).sum(-1) / np.sqrt((a * a).sum(-1) * (b * b).sum(-1))
