"""The registry of measures, which `--by`, the ranking, profiles and exports all follow.

To add one, write a method of `ClusteredPair` and give it a line in `REGISTRY`. `--help` reads this module, so
it imports neither NumPy nor Arrow.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from xllexeme.change.clustered_pair import ClusteredPair


class Measure(NamedTuple):
    """A measure is one way to put a number on a word's change between two periods.

    A run stores it in the scores table unless it has `compute`, which gives it from the vectors on request.
    """

    name: str
    meaning: str
    compute: "Callable[[ClusteredPair], float] | None" = None

    @property
    def is_stored(self) -> bool:
        """A stored measure is a column of the scores table, and a field of `PairScores`."""
        return self.compute is None


REGISTRY = (
    Measure("change", "how far the senses moved, as far as the test bears it out"),
    Measure("shift", "the distance between the periods, less that within them"),
    Measure("apd", "the mean distance between the periods' usages"),
    Measure("prt", "the distance between the periods' mean vectors"),
    Measure("jsd", "how far the shares of the senses differ", lambda pair: pair.divergence()),
    Measure("amd", "the mean distance to the other period's nearest usage", lambda pair: pair.mean_nearest()),
)

MEASURES = tuple(measure.name for measure in REGISTRY)
STORED = tuple(measure.name for measure in REGISTRY if measure.is_stored)
COMPUTED = tuple(measure.name for measure in REGISTRY if not measure.is_stored)

# A look-alike ranks as if its `change` were this share of itself.
DISCOUNT = 0.25


def compute_measures(pair: "ClusteredPair") -> dict[str, float]:
    """Return the value of each measure that a run does not store, by its name."""
    return {measure.name: measure.compute(pair) for measure in REGISTRY if measure.compute}
