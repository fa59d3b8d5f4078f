"""A word's usages grouped into senses. Senses explain a change, and rank it worse than `shift` does."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

MOST_SENSES = 8
_FEWEST = 3
_CLUSTERED = 400
# Two groups are two senses if they pass one of these: the mean distance between them, their shift, or the
# shift's share of that distance. The last holds for a model of any scale. docs/reports.md gives the source.
_DISTANCE, _SHIFT, _SHARE = 0.28, 0.09, 0.5
_LEAST_SHARE = 0.15
# A sense is present from this share of a period, and absent below both that and a part of its other share.
PRESENT, _ABSENT_PART = 0.1, 0.25


def find_senses(directions: np.ndarray) -> np.ndarray:
    """A sense number for each unit vector, 0 for the commonest. It does not look at periods."""
    some = directions[spaced(len(directions), _CLUSTERED)]
    groups = min(MOST_SENSES, len(some) // _FEWEST)
    if groups < 2:
        return np.zeros(len(directions), np.int64)
    distances = np.maximum(1 - some @ some.T, 0)
    labels = fcluster(linkage(np.sqrt(squareform(distances, checks=False)), "ward"), groups, "maxclust")
    for _ in range(3):
        labels = _nearest(some, centres(some, labels))
    while (pair := _closest_of_one_sense(some, labels)) is not None:
        labels = np.unique(np.where(labels == pair[0], pair[1], labels), return_inverse=True)[1]
    labels = _nearest(directions, centres(some, labels))
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def spaced(count: int, most: int) -> np.ndarray:
    """At most so many evenly spaced rows."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def centres(directions: np.ndarray, labels: np.ndarray) -> np.ndarray:
    members = (labels == np.unique(labels)[:, None]).astype(np.float32)
    return members @ directions / members.sum(1, keepdims=True)


def _nearest(directions: np.ndarray, means: np.ndarray) -> np.ndarray:
    nearest = (directions @ means.T - (means**2).sum(1) / 2).argmax(1)
    return np.unique(nearest, return_inverse=True)[1]


def _closest_of_one_sense(directions: np.ndarray, labels: np.ndarray) -> tuple[int, int] | None:
    sizes, means = np.bincount(labels), centres(directions, labels)
    between = np.maximum(1 - means @ means.T, 1e-6)
    within = np.diag(between) * sizes / np.maximum(sizes - 1, 1)
    shift = between - (within[:, None] + within) / 2
    passed = np.maximum.reduce([between / _DISTANCE, shift / _SHIFT, shift / between / _SHARE])
    apart = np.minimum(passed, shift / between / _LEAST_SHARE)
    # A stray usage or two join their nearest group first.
    apart[sizes < _FEWEST] = between[sizes < _FEWEST] - 100
    np.fill_diagonal(apart, np.inf)
    one, other = np.unravel_index(apart.argmin(), apart.shape)
    return (int(one), int(other)) if apart[one, other] < 1 else None


def sense_counts(senses: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Usages by group (a period or a unit, numbered from 0) and sense."""
    counts = np.zeros((groups.max() + 1, senses.max() + 1), np.int64)
    np.add.at(counts, (groups, senses), 1)
    return counts


def gained(earlier: np.ndarray, later: np.ndarray) -> list[int]:
    """The senses that the later counts have and the earlier ones lack. Swap them for the senses lost."""
    before, after = earlier / earlier.sum(), later / later.sum()
    absent = before <= np.minimum(_ABSENT_PART * after, PRESENT)
    return np.flatnonzero(absent & (after >= PRESENT) & (later >= _FEWEST)).tolist()


def jensen_shannon(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """The divergence in bits, from 0 to 1, between counts of senses along the last axis."""
    one, other = (counts / counts.sum(-1, keepdims=True) for counts in (earlier, later))
    return np.clip(_entropy((one + other) / 2) - (_entropy(one) + _entropy(other)) / 2, 0, 1)


def _entropy(shares: np.ndarray) -> np.ndarray:
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(-1)
