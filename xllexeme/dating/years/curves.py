"""What is learnt of each word: how its rate runs through the years, and its part in a linear trend."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xllexeme.dating.arrays import nearest
from xllexeme.dating.years.bags import Bags, damped, page_counts

# The vocabulary starts with this many of the commonest words, by which a text's genre is compared.
COMMON_WORDS = 150
STRANGENESS_SIGNS = 3


class Evidence(NamedTuple):
    """Evidence has for each text its words' mean score by smoothing and year, their weight, and its trend."""

    scores: np.ndarray
    sizes: np.ndarray
    trends: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "Evidence":
        """Keep only these texts, in this order."""
        return Evidence(self.scores[rows], self.sizes[rows], self.trends[rows])


@dataclass
class Curves:
    """The curves say how strongly each word of the vocabulary speaks for each of evenly spaced years."""

    years: np.ndarray
    # The standard deviation of the archive's dates.
    spread: np.ndarray
    # Each word's share of all counts.
    rates: np.ndarray
    # A word of too few authors weighs nothing, and a very common one little, since it follows the genre.
    weights: np.ndarray
    # By word, smoothing and year: the weighted logarithm of its rate then against its mean rate.
    scores: np.ndarray
    # The year that each word stands for. A text's trend is the mean of these.
    slopes: np.ndarray
    # By year: how much of the archive lies near it.
    log_density: np.ndarray
    # By year and common word: the share of pages that have it.
    common: np.ndarray

    def weigh(self, bags: Bags) -> Evidence:
        """Sum up what each text's words say about its year."""
        counts = damped(bags.pages, self.rates)
        sizes = counts @ self.weights
        scores = counts @ self.scores.reshape(len(self.rates), -1) / np.maximum(sizes, 1e-9)[:, None]
        trends = counts @ self.slopes / np.maximum(counts.sum(axis=1), 1e-9)
        return Evidence(scores.reshape(len(sizes), -1, len(self.years)), sizes, trends)

    def strangeness(self, bags: Bags, trends: np.ndarray, years: np.ndarray) -> np.ndarray:
        """Measure three signs of another genre, for texts that are put in these years.

        Their commonest words are not those of that time, their trend points to another year, and few of
        their words are known.
        """
        usual = self.common[nearest(years, self.years)]
        distance = np.square(np.sqrt(common_shares(bags)) - np.sqrt(usual)).mean(axis=1)
        unknown = bags.lengths / np.maximum(bags.pages.sum(axis=1), 1)
        return np.column_stack([distance, np.abs(trends - years), unknown])


def common_shares(bags: Bags) -> np.ndarray:
    """Return by text and common word the share of the text's pages that have the word."""
    return bags.pages[:, :COMMON_WORDS].toarray() / page_counts(bags.lengths)[:, None]
