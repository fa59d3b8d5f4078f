"""The measures that need each usage of a word, and not only sums of its vectors."""

from dataclasses import dataclass

import numpy as np

from xllexeme.change.clusters import cluster_counts, jensen_shannon
from xllexeme.change.scores import WordChange


@dataclass(frozen=True)
class ClusteredPair:
    """A clustered pair is a word's usages, the cluster of each, and the numbers of two periods to compare."""

    change: WordChange
    clusters: np.ndarray
    a: int = 0
    b: int = 1

    def divergence(self) -> float:
        """Return the Jensen-Shannon divergence between the two periods' shares of the clusters."""
        counts = cluster_counts(self.clusters, self.change.periods)
        return float(jensen_shannon(counts[self.a], counts[self.b]))

    def mean_nearest(self) -> float:
        """Return the mean distance from a usage to the nearest of the other period, averaged both ways."""
        from_a, from_b = self.nearest_distances()
        return float(np.mean([from_a.mean(), from_b.mean()]))

    def nearest_distances(self) -> tuple[np.ndarray, np.ndarray]:
        """Return how far each usage of `a` is from the nearest of `b`, and each of `b` from that of `a`."""
        in_a = self.change.directions[self.change.periods == self.a]
        in_b = self.change.directions[self.change.periods == self.b]
        cosines = in_a @ in_b.T
        return np.maximum(1 - cosines.max(axis=1), 0), np.maximum(1 - cosines.max(axis=0), 0)
