"""Deal texts into folds. The texts of one author, or else of one work, are a group and stay together."""

from collections.abc import Sequence

import numpy as np

from xllexeme.common.hashing import hash_text, mix
from xllexeme.dating.texts import Text

FOLDS = 5


def has_authors(texts: Sequence[Text]) -> bool:
    """Tell whether the texts name enough authors to hold some out."""
    return len({text.author for text in texts if text.author}) >= FOLDS


def group_key(text: Text, by_author: bool) -> int:
    """Hash a text's author if that is asked for and known, and otherwise its work."""
    return hash_text(text.author if by_author and text.author else text.work)


def groups_of(texts: Sequence[Text], by_author: bool) -> np.ndarray:
    """Return each text's group, numbered from 0."""
    return renumbered(np.array([group_key(text, by_author) for text in texts]))


def renumbered(labels: np.ndarray) -> np.ndarray:
    """Replace the labels by numbers from 0, in the same order and without gaps."""
    _, numbers = np.unique(labels, return_inverse=True)
    return numbers


def mean_dates(groups: np.ndarray, dates: np.ndarray) -> np.ndarray:
    """Return the mean date of each group. The groups must be numbered without gaps."""
    return np.bincount(groups, dates) / np.bincount(groups)


def random_folds(groups: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Return each text's fold, with the groups dealt in random order, for judging a method."""
    order = np.argsort(mix(np.arange(groups.max() + 1), seed + 1))
    return _dealt(order, count)[groups]


def spread_folds(groups: np.ndarray, dates: np.ndarray, count: int) -> np.ndarray:
    """Return each text's fold, with the groups dealt in order of time, so that none takes a whole period."""
    groups = renumbered(groups)
    order = np.argsort(mean_dates(groups, dates), kind="stable")
    return _dealt(order, count)[groups]


def random_quarter(classes: np.ndarray, seed: int) -> np.ndarray:
    """Mark a random quarter of the rows of each class."""
    order = np.lexsort((np.random.default_rng(seed).random(len(classes)), classes))
    return _dealt(order, 4) == 3


def _dealt(order: np.ndarray, count: int) -> np.ndarray:
    """Return the pile that each item lands on, if they are dealt like cards in this order."""
    return np.argsort(order) % count
