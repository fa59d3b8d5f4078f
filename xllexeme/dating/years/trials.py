"""Draw the texts and excerpts on which a model is tried while their authors are held out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from xllexeme.dating.years.bags import Bags, bags_of, stacked

_EXCERPT_WORDS = (12, 50, 200, 800, 3200, 12800)
_MOST_EXCERPTS = 400


class Trials(NamedTuple):
    """The trials are excerpts of several lengths, and then every whole text."""

    coded: list[np.ndarray]
    bags: Bags
    # For each trial: the number of the text that it is from, and its class of length.
    sources: np.ndarray
    classes: np.ndarray

    @property
    def is_whole(self) -> np.ndarray:
        """The whole texts are the trials of the last class."""
        return self.classes == self.classes[-1]


def draw_trials(coded: Sequence[np.ndarray], whole: Bags, columns: np.ndarray, words: int) -> Trials:
    """Draw trials with only the words in `columns`, as `whole` has them. `coded` numbers all `words`."""
    chance = np.random.default_rng(0)
    every_excerpt = []
    bags = []
    sources = []
    for length in _EXCERPT_WORDS:
        if 2 * length > np.median(whole.lengths):
            break
        rows = chance.permutation(np.flatnonzero(whole.lengths >= length))[:_MOST_EXCERPTS]
        starts = chance.integers(whole.lengths[rows] - length + 1)
        excerpts = [coded[row][start : start + length] for row, start in zip(rows, starts, strict=True)]
        every_excerpt += excerpts
        bags.append(bags_of(excerpts, words).of_words(columns))
        sources.append(rows)
    bags.append(whole)
    sources.append(np.arange(len(coded)))
    classes = np.repeat(np.arange(len(sources)), [len(rows) for rows in sources])

    # As a model codes a text: all the words that it does not know get the next number.
    numbers = np.full(words, len(columns), np.int32)
    numbers[columns] = np.arange(len(columns))
    recoded = [numbers.take(text) for text in [*every_excerpt, *coded]]
    return Trials(recoded, stacked(bags), np.concatenate(sources), classes)
