"""What is known of a word's usages and periods besides the vectors, for telling look-alikes."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np


class Traits(NamedTuple):
    """Traits are the columns of the usages table that say how each usage is written and where it stands."""

    form: np.ndarray
    before: np.ndarray
    after: np.ndarray
    passage: np.ndarray
    capital: np.ndarray

    def only(self, usages: np.ndarray | slice) -> "Traits":
        """Return the traits of the marked usages."""
        return Traits(*(column[usages] for column in self))


class PairTraits(NamedTuple):
    """These hold for all words in two periods."""

    labels: tuple[str, str]
    has_many_units: bool


def company(before: Iterable[str], after: Iterable[str]) -> Counter[str]:
    """Count the words that stand next to some usages, as "the _" on the left and "_ time" on the right."""
    counts = Counter(f"{word} _" for word in before if word)
    counts.update(f"_ {word}" for word in after if word)
    return counts


def overlap(one: Counter[str], other: Counter[str]) -> float:
    """Return Bhattacharyya's coefficient of two companies: 1 for the same shares, 0 for none in common."""
    common = sum((count * other[word]) ** 0.5 for word, count in one.items())
    return common / max(one.total() * other.total(), 1) ** 0.5
