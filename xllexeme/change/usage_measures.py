"""Measures that need each usage and not only sums, and bootstrap intervals for all measures."""

import numpy as np

from xllexeme.change.clusters import jensen_shannon, sense_counts
from xllexeme.change.scores import MIN_UNITS, WordChange

_DRAWS = 200
Interval = tuple[float, float]


def further_scores(change: WordChange, senses: np.ndarray, a: int, b: int) -> dict[str, float]:
    """`jsd` over senses, and `amd`: the mean distance to the other period's nearest usage, both ways."""
    counts = sense_counts(senses, change.periods)
    amd = np.mean([side.mean() for side in _least_distances(change, a, b)])
    return {"jsd": float(jensen_shannon(counts[a], counts[b])), "amd": float(amd)}


def _least_distances(change: WordChange, a: int, b: int) -> list[np.ndarray]:
    cosines = change.directions[change.periods == a] @ change.directions[change.periods == b].T
    return [np.maximum(1 - cosines.max(axis), 0) for axis in (1, 0)]


def intervals(change: WordChange, senses: np.ndarray, seed: int) -> dict[str, Interval]:
    """95% intervals for a word in two periods, from drawing each period's units again. None if units are few.

    Senses and nearest usages stay as they are, so `jsd` and `amd` may vary more than their intervals say.
    """
    blocks = change.blocks
    sides = [blocks.periods == period for period in (0, 1)]
    if min(side.sum() for side in sides) < MIN_UNITS:
        return {}
    generator = np.random.default_rng(seed % (1 << 64))
    weights = np.zeros((2, _DRAWS, len(blocks.sizes)), np.float32)
    for own, side in zip(weights, sides, strict=True):
        own[:, side] = generator.multinomial(side.sum(), side[side] / side.sum(), _DRAWS)
    sizes, similarity = weights @ blocks.sizes, blocks.sums @ blocks.sums.T
    dots, apart = _products(weights, similarity), blocks.units[:, None] != blocks.units
    least = np.zeros(len(senses))
    for period, distances in enumerate(_least_distances(change, 0, 1)):
        least[change.periods == period] = distances
    with np.errstate(divide="ignore", invalid="ignore"):
        # A unit drawn twice is still one unit, so its own pairs stay out of the shift.
        means = _products(weights, similarity * apart) / _products(
            weights, np.outer(blocks.sizes, blocks.sizes) * apart
        )
    draws = {
        "apd": 1 - dots[2] / sizes.prod(0),
        "prt": 1 - dots[2] / np.sqrt(dots[0] * dots[1]),
        "shift": (means[0] + means[1]) / 2 - means[2],
        "jsd": jensen_shannon(*weights @ sense_counts(senses, blocks.of_usage)),
        "amd": (weights @ np.bincount(blocks.of_usage, least) / sizes).mean(0),
    }
    observed = change.scores(0, 1, None)._asdict() | further_scores(change, senses, 0, 1)
    return {name: _around(observed[name], own, floor=name != "shift") for name, own in draws.items()}


def _products(weights: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """For each draw, the matrix summed over the earlier period, over the later one, and across them."""
    weighted = weights @ matrix.astype(np.float32)
    return np.stack([(weighted[one] * weights[other]).sum(1) for one, other in ((0, 0), (1, 1), (0, 1))])


def _around(observed: float, draws: np.ndarray, floor: bool) -> Interval:
    """Drawing again adds noise, which inflates a distance, so the draws are centred on what was observed."""
    low, middle, high = np.quantile(draws[np.isfinite(draws)], [0.025, 0.5, 0.975]).tolist()
    return max(observed + low - middle, 0.0 if floor else -np.inf), observed + high - middle


def turning_point(shift: np.ndarray) -> int | None:
    """The first period after the split that best parts earlier from later ones, by a matrix of shifts."""
    shift, rows = np.nan_to_num(shift), np.arange(len(shift))

    def gain(first: int) -> float:
        weights = np.where(rows < first, 1 / first, -1 / (len(rows) - first))
        # Shifts are half squared distances, so this is the fall in squared error from fitting a step.
        return -weights @ shift @ weights * first * (len(rows) - first)

    best = max(range(1, len(rows)), key=gain, default=None)
    return best if best and gain(best) > 0 else None
