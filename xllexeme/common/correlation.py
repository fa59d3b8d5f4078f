"""Agreement between a system's ranking and people's, and how sure it is."""

import math
from typing import NamedTuple

import numpy as np
from scipy.stats import norm, rankdata

RESAMPLES = 2000
FEWEST_WORDS = 4


class Correlation(NamedTuple):
    """Spearman's, averaged over the repeats, with a 95% interval. It is None where it is undefined."""

    words: int
    spearman: float | None = None
    low: float | None = None
    high: float | None = None
    # The standard deviation between repeats.
    spread: float | None = None


def correlate(gold: dict[str, float], repeats: list[dict[str, float]], seed: int = 0) -> Correlation:
    """The interval is a percentile bootstrap over words, which are by far the larger source of doubt."""
    words = sorted(word for word in gold if all(word in scores for scores in repeats))
    if len(words) < FEWEST_WORDS:
        return Correlation(len(words))
    truth = np.array([gold[word] for word in words])
    values = np.array([[scores[word] for word in words] for scores in repeats])
    each = _spearman(truth, values)
    if np.isnan(each).any():
        return Correlation(len(words))
    chosen = np.random.default_rng(seed).integers(len(words), size=(RESAMPLES, len(words)))
    resampled = np.mean([_spearman(truth[chosen], row[chosen]) for row in values], axis=0)
    low, high = map(float, np.nanpercentile(resampled, [2.5, 97.5]))
    spread = float(each.std(ddof=1)) if len(each) > 1 else None
    return Correlation(len(words), float(each.mean()), low, high, spread)


def fisher_z(one: Correlation, other: Correlation) -> tuple[float | None, float | None]:
    """The z of the first's lead, and its two-sided p. The two are taken as independent, which is cautious."""
    if (
        one.spearman is None
        or other.spearman is None
        or max(abs(one.spearman), abs(other.spearman)) > 1 - 1e-9
    ):
        return None, None
    error = math.sqrt(1 / (one.words - 3) + 1 / (other.words - 3))
    z = (math.atanh(one.spearman) - math.atanh(other.spearman)) / error
    return z, float(2 * norm.sf(abs(z)))


def _spearman(truth: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Along the last axis; NaN where either side is constant."""
    a, b = (rankdata(side, axis=-1) - (side.shape[-1] + 1) / 2 for side in (truth, values))
    with np.errstate(invalid="ignore"):
        return (a * b).sum(-1) / np.sqrt((a * a).sum(-1) * (b * b).sum(-1))
