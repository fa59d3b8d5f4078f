"""Dividing a word's usages into senses."""

import numpy as np

from xllexeme.change.clusters import find_clusters
from xllexeme.change.scores import WordChange


def find_senses(change: WordChange) -> np.ndarray:
    """Return a sense's number for each usage, 0 for the commonest."""
    return find_clusters(change.directions)
