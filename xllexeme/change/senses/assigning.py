"""Giving further usages the senses that a word's sample has."""

from typing import NamedTuple

import numpy as np

_NEIGHBOURS = 9
_USAGES_AT_ONCE = 4096


class Assigned(NamedTuple):
    """Each usage has a sense, and as its `certainty` the share of its nearest known usages that have it."""

    senses: np.ndarray
    certainty: np.ndarray


def assign(directions: np.ndarray, senses: np.ndarray, new_directions: np.ndarray) -> Assigned:
    """Give each new usage the sense of most of its nearest known ones. The nearer count for more."""
    ids, numbers = np.unique(senses, return_inverse=True)
    count = min(_NEIGHBOURS, len(directions))
    # Falling weights let a sense of a few usages win those that are nearest to them.
    weights = 1 / np.arange(1, count + 1)
    votes = np.zeros((len(new_directions), len(ids)))
    for first in range(0, len(new_directions), _USAGES_AT_ONCE):
        distances = -new_directions[first : first + _USAGES_AT_ONCE] @ directions.T
        nearest = np.argpartition(distances, count - 1, axis=1)[:, :count]
        order = np.take_along_axis(distances, nearest, axis=1).argsort(axis=1, kind="stable")
        rows = first + np.arange(len(distances))[:, None]
        np.add.at(votes, (rows, numbers[np.take_along_axis(nearest, order, axis=1)]), weights)
    return Assigned(ids[votes.argmax(axis=1)], votes.max(axis=1) / weights.sum())
