"""What a benchmark asks: words to rank by change, and the ranking that people gave."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from xllexeme.datasets.examples import Usage

SCORES = ("apd", "prt", "shift", "change")
EARLIER = 0
LATER = 1
# For each kind of score, each word's value.
Scores = dict[str, dict[str, float]]


class Periods(NamedTuple):
    """A word's usages in the two periods, which EARLIER and LATER index."""

    earlier: list[Usage]
    later: list[Usage]


@dataclass(frozen=True)
class Sampling:
    """How many usages of a period are drawn, and how often.

    The paper draws 200, and averages the correlations of ten such draws.
    """

    sample: int = 200
    repeats: int = 1
    seed: int = 0

    @property
    def seeds(self) -> range:
        """The seed of each repeat."""
        return range(self.seed, self.seed + self.repeats)


class VectorSource(Protocol):
    """What a task needs of a model: its vectors, or the settings with which the pipeline makes them."""

    name: str
    device: str
    precision: str

    def vectors(self, usages: Iterable[Usage]) -> dict[Usage, np.ndarray]:
        """Return the vector of each usage."""


class Task(ABC):
    """Words to rank by their change between two periods. `gold` is people's score, higher for more change."""

    name: str
    words: list[str]
    gold: dict[str, float]

    @abstractmethod
    def draw(self, sample: int, seed: int) -> dict[str, Periods]:
        """Draw up to `sample` usages a period of each word that has some in both."""

    @abstractmethod
    def sentences(self, period: int) -> Iterator[list[str]]:
        """Yield the tokens of each EARLIER or LATER sentence, with the task's words spelled as in `words`."""

    @abstractmethod
    def score(self, model: VectorSource, protocol: Sampling) -> list[Scores]:
        """Return for each repeat the change scores that a model's vectors give."""
