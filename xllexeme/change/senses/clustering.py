"""A word's usages in a few coarse clusters, found without looking at their dates."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from xllexeme.change.senses.assigning import vote

FEWEST_USAGES = 3
_MOST_CLUSTERS = 16
# The clusters are found among so many usages, and the others then follow their nearest.
_USAGES_CLUSTERED = 400
# Each usage is first averaged with this share of the usages, its nearest, which cancels its own accidents.
_SMOOTHING_SHARE = 0.04
_LEAST_SMOOTHING = 8
_MOST_SMOOTHING_SHARE = 0.2
# Two clusters stay apart if their smoothed usages have this mean distance. docs/emerging.md gives the source.
_APART_DISTANCE = 0.165
# They also do if their shift is this share of their plain distance, which holds for a model of any scale.
_APART_SHARE = 0.55


def find_clusters(cosines: np.ndarray, periods: np.ndarray) -> np.ndarray:
    """Return a cluster's number for each usage, given the cosines of all pairs.

    Periods only choose the usages that are clustered: the first of each, which stay from night to night.
    """
    chosen = first_of_each(periods, _USAGES_CLUSTERED)
    if len(chosen) < 2 * FEWEST_USAGES:
        return np.zeros(len(periods), np.int64)
    plain = cosines[np.ix_(chosen, chosen)]
    smoothed = _smoothed(plain)
    tree = linkage(squareform(np.maximum(1 - smoothed, 0), checks=False), "average")
    found = _merge_alike(plain, smoothed, _without_gaps(fcluster(tree, _MOST_CLUSTERS, "maxclust")))
    clusters = np.zeros(len(periods), np.int64)
    clusters[chosen] = found
    others = np.setdiff1d(np.arange(len(periods)), chosen)
    if len(others) and found.any():
        clusters[others] = vote(cosines[np.ix_(others, chosen)], found).senses
    return clusters


def _without_gaps(clusters: np.ndarray) -> np.ndarray:
    """Return the same clusters, numbered from 0."""
    _, numbers = np.unique(clusters, return_inverse=True)
    return numbers


def first_of_each(periods: np.ndarray, most: int) -> np.ndarray:
    """Return at most so many usages, taking the first ones of the periods in turn."""
    return np.sort(np.argsort(ranks_in(periods), kind="stable")[:most])


def ranks_in(periods: np.ndarray) -> np.ndarray:
    """Return each usage's place among those of its period."""
    order = np.argsort(periods, kind="stable")
    ranks = np.empty(len(periods), np.int64)
    ranks[order] = np.arange(len(periods)) - np.searchsorted(periods[order], periods[order])
    return ranks


def _smoothed(cosines: np.ndarray) -> np.ndarray:
    """Return the cosines that the usages have once each is averaged with its nearest."""
    count = len(cosines)
    reach = int(min(max(_SMOOTHING_SHARE * count, _LEAST_SMOOTHING), _MOST_SMOOTHING_SHARE * count))
    is_near = (cosines >= np.partition(cosines, -reach - 1, axis=1)[:, -reach - 1, None]).astype(np.float32)
    products = is_near @ cosines @ is_near.T
    lengths = np.sqrt(np.maximum(np.diag(products), 1e-12))
    return products / np.outer(lengths, lengths)


def _merge_alike(plain: np.ndarray, smoothed: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Merge the two closest clusters, until all are far enough apart."""
    members = (clusters == np.arange(clusters.max() + 1)[:, None]).astype(np.float32)
    sums = np.stack([members @ cosines @ members.T for cosines in (plain, smoothed)]).astype(np.float64)
    sizes = members.sum(axis=1, dtype=np.float64)
    merged = np.arange(len(sizes))
    while True:
        joined = (merged == np.arange(merged.max() + 1)[:, None]).astype(np.float64)
        distances, is_apart = _separation(joined @ sums @ joined.T, joined @ sizes)
        if is_apart.all():
            return merged[clusters]
        one, other = np.unravel_index(np.where(is_apart, np.inf, distances).argmin(), distances.shape)
        merged = _without_gaps(np.where(merged == one, other, merged))


def _separation(sums: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return every two clusters' smoothed distance and whether they stay apart, from their summed cosines."""
    plain, smoothed = 1 - sums / np.outer(sizes, sizes)
    within = np.diag(plain) * sizes / np.maximum(sizes - 1, 1)
    share = 1 - (within[:, None] + within) / 2 / np.maximum(plain, 1e-6)
    is_apart = (smoothed >= _APART_DISTANCE) | ((share >= _APART_SHARE) & (plain > 1e-5))
    is_stray = sizes < FEWEST_USAGES
    is_apart &= ~(is_stray[:, None] | is_stray)
    np.fill_diagonal(is_apart, True)
    return smoothed, is_apart
