"""Dividing the usages of one sense."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from xllexeme.change.senses.inducing import commonest_first


def parts_found(directions: np.ndarray, count: int) -> np.ndarray:
    """Return each usage's part among at most so many, by Ward's method. Part 0 is the largest."""
    tree = linkage(directions, "ward")
    return commonest_first(fcluster(tree, count, "maxclust"))


def parts_like(directions: np.ndarray, is_example: np.ndarray) -> np.ndarray:
    """Return 1 for the examples and for the usages that lie nearer to their mean than to that of the rest."""
    is_alike = is_example
    if is_example.all():
        return is_alike.astype(int)
    # The mean of one or two examples is a poor guide, so it is taken again of those that they have drawn.
    for _ in range(2):
        means = np.array([directions[~is_alike].mean(axis=0), directions[is_alike].mean(axis=0)])
        nearer = np.argmax(directions @ means.T / np.linalg.norm(means, axis=1), axis=1)
        drawn = is_example | (nearer == 1)
        if drawn.all():
            break
        is_alike = drawn
    return is_alike.astype(int)
