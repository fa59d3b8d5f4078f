"""The usages that a profile quotes, and the map on which it shows them."""

import numpy as np

from xllexeme.change.clusters import PRESENT
from xllexeme.change.scores import WordChange

_EXAMPLES = 6
# Where a cluster has fewer usages, they are too often strays of another to be shown as typical.
_TYPICAL_FROM = 7
_ROUNDS = 4
_AXES_TRIED = 4


def typical_usages(change: WordChange, members: np.ndarray) -> np.ndarray:
    """Return the usages nearest to a cluster's centre in its fullest, first and last period, one a unit."""
    usages = np.flatnonzero(members)
    directions = change.directions[usages]
    closeness = directions @ directions.mean(axis=0)
    usages = usages[np.argsort(-closeness, kind="stable")]
    periods = _periods_to_quote(change, usages)
    per_period = _EXAMPLES // max(len(periods), 2)
    chosen = []
    for period in periods:
        in_period = usages[change.periods[usages] == period]
        _, first_of_each_unit = np.unique(change.units[in_period], return_index=True)
        chosen.append(in_period[np.sort(first_of_each_unit)[:per_period]])
    return np.concatenate(chosen)


def plane(directions: np.ndarray) -> np.ndarray:
    """Return the vectors' first two principal components, as whole numbers from -100 to 100."""
    centred = directions - directions.mean(axis=0)
    axes = np.random.default_rng(0).standard_normal((centred.shape[1], _AXES_TRIED), np.float32)
    # A few rounds of subspace iteration cost a tenth of a full decomposition.
    for _ in range(_ROUNDS):
        axes = np.linalg.qr(centred.T @ (centred @ axes)).Q
    projected = centred @ axes
    largest_first = np.linalg.eigh(projected.T @ projected).eigenvectors[:, ::-1]
    points = projected @ largest_first[:, :2]
    return np.round(100 * points / max(np.abs(points).max(), 1e-9)).astype(np.int64)


def _periods_to_quote(change: WordChange, usages: np.ndarray) -> list[int]:
    counts = np.bincount(change.periods[usages], minlength=len(change.counts))
    shares = counts / change.counts
    is_present = shares >= min(PRESENT, shares.max() / 2)
    present = np.flatnonzero(is_present & (counts >= _TYPICAL_FROM))
    return list(dict.fromkeys([int(shares.argmax()), *present[:1], *present[-1:]]))
