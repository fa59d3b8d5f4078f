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
    """Give each new usage the sense of most of its nearest known ones."""
    starts = range(0, max(len(new_directions), 1), _USAGES_AT_ONCE)
    blocks = [
        vote(new_directions[first : first + _USAGES_AT_ONCE] @ directions.T, senses) for first in starts
    ]
    return Assigned(*map(np.concatenate, zip(*blocks, strict=True)))


def vote(cosines: np.ndarray, senses: np.ndarray) -> Assigned:
    """Do the same from each new usage's row of cosines with the known ones."""
    ids, numbers = np.unique(senses, return_inverse=True)
    count = min(_NEIGHBOURS, len(senses))
    nearest = np.argpartition(cosines, -count, axis=1)[:, -count:]
    order = (-np.take_along_axis(cosines, nearest, axis=1)).argsort(axis=1, kind="stable")
    voters = numbers[np.take_along_axis(nearest, order, axis=1)]
    # Falling weights let a sense of a few usages win those that are nearest to them.
    weights = 1 / np.arange(1, count + 1)
    votes = np.zeros((len(cosines), len(ids)))
    np.add.at(votes, (np.arange(len(cosines))[:, None], voters), weights)
    return Assigned(ids[votes.argmax(axis=1)], votes.max(axis=1) / weights.sum())
