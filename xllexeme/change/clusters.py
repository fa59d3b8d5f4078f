"""A word's usages in clusters, which users see as its senses.

Clusters explain a change, and rank it worse than `shift` does.
"""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

_MOST_CLUSTERS = 8
_FEWEST_USAGES = 3
# The clusters are found among so many usages, and the others then join the nearest.
_USAGES_CLUSTERED = 400
_REFINEMENTS = 3
# Two clusters stay apart if they pass one of these: the mean distance between them, their shift, or the
# shift's share of that distance. The last holds for a model of any scale. docs/reports.md gives the source.
_APART_DISTANCE = 0.28
_APART_SHIFT = 0.09
_APART_SHARE = 0.5
# Whichever they pass, their shift must be this share of the distance.
_LEAST_SHARE = 0.15
# A cluster is present from this share of a period.
PRESENT = 0.1
# It is absent below both that and this part of its share of the other period.
_ABSENT_PART = 0.25


def find_clusters(directions: np.ndarray) -> np.ndarray:
    """Return a cluster's number for each normalised vector, 0 for the commonest. Periods play no part."""
    some = directions[spaced(len(directions), _USAGES_CLUSTERED)]
    count = min(_MOST_CLUSTERS, len(some) // _FEWEST_USAGES)
    if count < 2:
        return np.zeros(len(directions), np.int64)
    clusters = _ward(some, count)
    for _ in range(_REFINEMENTS):
        clusters = _assign(some, _centres(some, clusters))
    clusters = _merge_alike(some, clusters)
    clusters = _assign(directions, _centres(some, clusters))
    commonest_first = np.argsort(-np.bincount(clusters), kind="stable")
    return np.argsort(commonest_first)[clusters]


def cluster_counts(clusters: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Count usages by group (a period or a block, numbered from 0) and cluster."""
    counts = np.zeros((groups.max() + 1, clusters.max() + 1), np.int64)
    np.add.at(counts, (groups, clusters), 1)
    return counts


def gained(earlier: np.ndarray, later: np.ndarray) -> list[int]:
    """Return the clusters that the later counts have and the earlier lack. Swap the two for those lost."""
    shares_before = earlier / earlier.sum()
    shares_after = later / later.sum()
    was_absent = shares_before <= np.minimum(_ABSENT_PART * shares_after, PRESENT)
    is_present = (shares_after >= PRESENT) & (later >= _FEWEST_USAGES)
    return np.flatnonzero(was_absent & is_present).tolist()


def jensen_shannon(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """Return the divergence in bits, from 0 to 1, between counts of clusters along the last axis."""
    one = earlier / earlier.sum(axis=-1, keepdims=True)
    other = later / later.sum(axis=-1, keepdims=True)
    return np.clip(_entropy((one + other) / 2) - (_entropy(one) + _entropy(other)) / 2, 0, 1)


def spaced(count: int, most: int) -> np.ndarray:
    """Return at most so many evenly spaced numbers below `count`."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def _ward(directions: np.ndarray, count: int) -> np.ndarray:
    distances = np.maximum(1 - directions @ directions.T, 0)
    tree = linkage(np.sqrt(squareform(distances, checks=False)), "ward")
    return fcluster(tree, count, "maxclust")


def _centres(directions: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    members = (clusters == np.unique(clusters)[:, None]).astype(np.float32)
    return members @ directions / members.sum(axis=1, keepdims=True)


def _assign(directions: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Put each vector in the cluster of the nearest centre."""
    closeness = directions @ centres.T - (centres**2).sum(axis=1) / 2
    return _without_gaps(closeness.argmax(axis=1))


def _merge_alike(directions: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Merge the two closest clusters, until all are far enough apart."""
    while True:
        apart = _separation(directions, clusters)
        one, other = np.unravel_index(apart.argmin(), apart.shape)
        if apart[one, other] < 1:
            clusters = _without_gaps(np.where(clusters == one, other, clusters))
        else:
            return clusters


def _separation(directions: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Return how far apart every two clusters are, on a scale where 1 is far enough."""
    sizes = np.bincount(clusters)
    centres = _centres(directions, clusters)
    between = np.maximum(1 - centres @ centres.T, 1e-6)
    within = np.diag(between) * sizes / np.maximum(sizes - 1, 1)
    shift = between - (within[:, None] + within) / 2
    share = shift / between
    passed = np.maximum.reduce([between / _APART_DISTANCE, shift / _APART_SHIFT, share / _APART_SHARE])
    apart = np.minimum(passed, share / _LEAST_SHARE)
    # A stray usage or two join their nearest cluster first.
    strays = sizes < _FEWEST_USAGES
    apart[strays] = between[strays] - 100
    np.fill_diagonal(apart, np.inf)
    return apart


def _without_gaps(clusters: np.ndarray) -> np.ndarray:
    _, numbers = np.unique(clusters, return_inverse=True)
    return numbers


def _entropy(shares: np.ndarray) -> np.ndarray:
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)
