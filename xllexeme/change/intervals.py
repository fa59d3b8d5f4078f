"""Bootstrap intervals for the measures, from drawing each period's units again."""

from typing import NamedTuple

import numpy as np

from xllexeme.change.clustered_pair import ClusteredPair
from xllexeme.change.clusters import cluster_counts, jensen_shannon
from xllexeme.change.scores import Blocks, WordChange
from xllexeme.change.splits import generator_of
from xllexeme.change.thresholds import MIN_UNITS
from xllexeme.change.weighing import size_of_change

_DRAWS = 200
Interval = tuple[float, float]


class _Sums(NamedTuple):
    """For each draw, a matrix of blocks is summed within each period and across the two."""

    earlier: np.ndarray
    later: np.ndarray
    across: np.ndarray


def intervals(
    change: WordChange, clusters: np.ndarray, seed: int, shown_change: float | None = None
) -> dict[str, Interval]:
    """Return 95% intervals by measure for a word in two periods, or nothing if a period has few units.

    Clusters and nearest usages stay as they are, so `jsd` and `amd` may vary more than their intervals say.
    The measure `change` depends on other words, so it has an interval only if its shown value is given.
    """
    blocks = change.blocks
    if np.bincount(blocks.periods, minlength=2).min() < MIN_UNITS:
        return {}
    weights = _draw_blocks(blocks, seed)
    usages = weights @ blocks.sizes
    similarity = blocks.sums @ blocks.sums.T
    dots = _summed(weights, similarity)
    earlier_counts, later_counts = weights @ cluster_counts(clusters, blocks.of_usage)
    pair = ClusteredPair(change, clusters)
    nearest = weights @ _nearest_by_block(pair) / usages
    apds = 1 - dots.across / usages.prod(axis=0)
    shifts = _shifts(blocks, weights, similarity)
    bounds = {
        "apd": _around(float(change.apd[0, 1]), apds),
        "prt": _around(float(change.prt[0, 1]), 1 - dots.across / np.sqrt(dots.earlier * dots.later)),
        "shift": _around(float(change.shift[0, 1]), shifts, floor=-np.inf),
        "jsd": _around(pair.divergence(), jensen_shannon(earlier_counts, later_counts)),
        "amd": _around(pair.mean_nearest(), nearest.mean(axis=0)),
    }
    if shown_change is not None:
        bounds["change"] = _around_change(shown_change, change, shifts, apds)
    return bounds


def _around_change(shown: float, change: WordChange, shifts: np.ndarray, apds: np.ndarray) -> Interval:
    """Let the size of the change vary with the draws, and keep the weight that its test gave it."""
    shift = change.shift[0, 1]
    apd = change.apd[0, 1]
    size = float(size_of_change(shift, apd, *change.counts))
    centred_shifts = shifts - np.nanmedian(shifts) + shift
    sizes = size_of_change(centred_shifts, apds - np.median(apds) + apd, *change.counts)
    return _around(shown, sizes * (shown / size if size else 0), floor=-np.inf)


def _draw_blocks(blocks: Blocks, seed: int) -> np.ndarray:
    """Return how often each block is drawn, by period, draw and block."""
    generator = generator_of(seed)
    weights = np.zeros((2, _DRAWS, len(blocks.sizes)), np.float32)
    for period in (0, 1):
        in_period = blocks.periods == period
        count = in_period.sum()
        weights[period][:, in_period] = generator.multinomial(count, np.full(count, 1 / count), _DRAWS)
    return weights


def _summed(weights: np.ndarray, matrix: np.ndarray) -> _Sums:
    earlier, later = weights
    from_earlier, from_later = weights @ matrix.astype(np.float32)
    return _Sums(
        earlier=(from_earlier * earlier).sum(axis=1),
        later=(from_later * later).sum(axis=1),
        across=(from_earlier * later).sum(axis=1),
    )


def _shifts(blocks: Blocks, weights: np.ndarray, similarity: np.ndarray) -> np.ndarray:
    """Return the shift of each draw. A unit drawn twice is still one unit, so pairs within it stay out."""
    same_unit = blocks.units[:, None] == blocks.units
    cosines = _summed(weights, np.where(same_unit, 0, similarity))
    pairs = _summed(weights, np.where(same_unit, 0, np.outer(blocks.sizes, blocks.sizes)))
    with np.errstate(divide="ignore", invalid="ignore"):
        within = (cosines.earlier / pairs.earlier + cosines.later / pairs.later) / 2
        return within - cosines.across / pairs.across


def _nearest_by_block(pair: ClusteredPair) -> np.ndarray:
    """Return each block's sum of the distances from its usages to the other period's nearest."""
    distances = np.zeros(len(pair.clusters))
    for period, in_period in enumerate(pair.nearest_distances()):
        distances[pair.change.periods == period] = in_period
    return np.bincount(pair.change.blocks.of_usage, distances)


def _around(observed: float, draws: np.ndarray, floor: float = 0.0) -> Interval:
    """Centre the draws on what was observed, because drawing again adds noise, which inflates a distance."""
    low, middle, high = np.quantile(draws[np.isfinite(draws)], [0.025, 0.5, 0.975]).tolist()
    return max(observed + low - middle, floor), observed + high - middle
