"""What the steps act on: a word's sampled usages, and after them the anchors that are not among those."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xllexeme.change.senses.assigning import assign

# The sense of an anchor that has no vector, until a step gives it one.
NO_SENSE = 0


class Points(NamedTuple):
    """Each point has a direction, which is zero if it is unknown. The first `sampled` are the word's usages.

    `places` gives the points of each anchor by its key. A sentence that several periods repeat has several.
    """

    directions: np.ndarray
    sampled: int
    places: Mapping[str, Sequence[int]]

    @property
    def has_vector(self) -> np.ndarray:
        """Whether each point's direction is known."""
        return np.count_nonzero(self.directions, axis=1) > 0

    @property
    def is_sampled(self) -> np.ndarray:
        """Whether each point is a usage of the sample."""
        return np.arange(len(self.directions)) < self.sampled

    def marked(self, keys: Iterable[str]) -> np.ndarray:
        """Mark the points of these anchors."""
        marks = np.zeros(len(self.directions), bool)
        marks[[place for key in keys for place in self.places[key]]] = True
        return marks

    def nearest_classes(self, classes: np.ndarray, known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Return the class of each wanted point: that of the known ones near it, or else their commonest."""
        found = np.full(wanted.sum(), commonest(classes[known]))
        has_vector = self.has_vector
        examples = known & has_vector
        if examples.any():
            assigned = assign(
                self.directions[examples], classes[examples], self.directions[wanted & has_vector]
            )
            found[has_vector[wanted]] = assigned.senses
        return found

    def with_senses(self, computed: np.ndarray) -> np.ndarray:
        """Return a sense for each point, given those of the sample."""
        senses = np.full(len(self.directions), NO_SENSE)
        senses[: self.sampled] = computed
        outside = self.has_vector & ~self.is_sampled
        senses[outside] = self.nearest_classes(senses, self.is_sampled, outside)
        return senses


def commonest(values: np.ndarray) -> int:
    """Return the value that occurs most, and of several the lowest."""
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()])
