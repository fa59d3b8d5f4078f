"""Which texts must stay together when some are held out, and how they are dealt into folds."""

from collections.abc import Sequence

import numpy as np

from xllexeme.common.hashing import hash_text, mix
from xllexeme.dating.texts import Text

FOLDS = 5


def has_authors(texts: Sequence[Text]) -> bool:
    """Whether there are enough of them to hold some out."""
    return len({text.author for text in texts} - {""}) >= FOLDS


def unit_of(text: Text, by_author: bool) -> int:
    return hash_text(text.author if by_author and text.author else text.work)


def units_of(texts: Sequence[Text], by_author: bool) -> np.ndarray:
    """Each text's author or work, numbered from 0."""
    return np.unique([unit_of(text, by_author) for text in texts], return_inverse=True)[1]


def random_folds(units: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Each text's fold, for judging a method."""
    return np.argsort(np.argsort(mix(np.arange(units.max() + 1), seed + 1)))[units] % count


def spread_folds(units: np.ndarray, dates: np.ndarray, count: int) -> np.ndarray:
    """Each text's fold, with the units dealt in order of time, so that no fold takes a whole period."""
    units = np.unique(units, return_inverse=True)[1]
    middles = np.bincount(units, dates) / np.bincount(units)
    return np.argsort(np.argsort(middles, kind="stable"))[units] % count
