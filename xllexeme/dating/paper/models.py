"""The paper's classifiers as plain arrays, since scikit-learn's own files run code when they are loaded.

The fields of the dataclasses name the arrays in a model's file, so they must keep their names.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from xllexeme.contexts.periods import Period
from xllexeme.dating.arrays import summing
from xllexeme.dating.estimates import LEVELS, Estimate
from xllexeme.dating.paper.chunks import Chunks


@dataclass
class PeriodModel(ABC):
    """This model dates a text by classifying its chunks into periods."""

    vocabulary: list[str]
    language: str
    # The number of sentences in a chunk.
    sentences: int
    # For each class: the number of its period, and the mean year of its chunks.
    classes: np.ndarray
    centres: np.ndarray

    @abstractmethod
    def classify(self, chunks: Chunks) -> np.ndarray:
        """Return the probabilities by chunk and class."""

    def estimate(self, bodies: Sequence[str], periods: Sequence[Period]) -> list[Estimate | None]:
        """Average the confidences of each text's chunks. Being uncalibrated, no estimate is reliable."""
        chunks = Chunks(bodies, self.language, self.sentences, self.vocabulary)
        by_text = summing(chunks.sources, len(bodies)) @ self.classify(chunks)
        return [self._estimate(by_class, periods) if by_class.any() else None for by_class in by_text]

    def _estimate(self, by_class: np.ndarray, periods: Sequence[Period]) -> Estimate:
        by_period = np.zeros(len(periods))
        by_period[self.classes] = by_class / by_class.sum()
        low, _, high = np.searchsorted(by_period.cumsum(), LEVELS)
        year = round(self.centres[by_class.argmax()])
        return Estimate(
            year=year,
            low=min(periods[low].first, year),
            high=max(periods[high].last, year),
            reliable=False,
            periods=by_period.tolist(),
            words=self.vocabulary,
        )


@dataclass
class ForestModel(PeriodModel):
    """The random forest has the nodes of all its trees in one list."""

    roots: np.ndarray
    # By node. A leaf is its own two children, and `shares` has the share of each class in it.
    children: np.ndarray
    features: np.ndarray
    thresholds: np.ndarray
    shares: np.ndarray

    def classify(self, chunks: Chunks) -> np.ndarray:
        """Walk every chunk down all trees at once, and average the leaves that it reaches."""
        rates = chunks.rates.toarray().astype(np.float32)
        nodes = np.tile(self.roots, (len(rates), 1))
        # No path is longer than the list of nodes, so a damaged file cannot make this loop for ever.
        for _ in range(len(self.features)):
            goes_right = np.take_along_axis(rates, self.features[nodes], 1) > self.thresholds[nodes]
            children = self.children[nodes, goes_right.astype(int)]
            if (children == nodes).all():
                break
            nodes = children
        return self.shares[nodes].mean(axis=1)


@dataclass
class BayesModel(PeriodModel):
    """Multinomial naive Bayes is the paper's baseline."""

    log_priors: np.ndarray
    log_rates: np.ndarray

    def classify(self, chunks: Chunks) -> np.ndarray:
        """Return each class's posterior probability, given a chunk's counts."""
        return softmax(chunks.counts @ self.log_rates.T + self.log_priors, axis=1)
