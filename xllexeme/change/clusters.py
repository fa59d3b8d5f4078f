"""Counts of a word's senses, and how far two periods' shares of them differ."""

import numpy as np

# A sense is present from this share of a period.
PRESENT = 0.1


def cluster_counts(clusters: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Count usages by group (a period or a block, numbered from 0) and cluster."""
    counts = np.zeros((groups.max() + 1, clusters.max() + 1), np.int64)
    np.add.at(counts, (groups, clusters), 1)
    return counts


def jensen_shannon(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """Return the divergence in bits, from 0 to 1, between counts of clusters along the last axis."""
    one = earlier / earlier.sum(axis=-1, keepdims=True)
    other = later / later.sum(axis=-1, keepdims=True)
    return np.clip(_entropy((one + other) / 2) - (_entropy(one) + _entropy(other)) / 2, 0, 1)


def spaced(count: int, most: int) -> np.ndarray:
    """Return at most so many evenly spaced numbers below `count`."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def _entropy(shares: np.ndarray) -> np.ndarray:
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)
