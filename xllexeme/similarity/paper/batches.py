"""Sentences as padded tensors, in batches of similar length."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

# About this many numbers are in a batch's largest tensor.
_NUMBERS = 1 << 21
# A measure keeps up to this many numbers for each word of a pair.
_NUMBERS_A_WORD = 64


class Padded(NamedTuple):
    """A batch has normalised vectors (..., words, width), and weights (..., words) that are 0 for padding."""

    vectors: Tensor
    weights: Tensor

    @property
    def mask(self) -> Tensor:
        """The mask is true for words and false for padding."""
        return self.weights > 0


# The two sides' leading dimensions broadcast, so one measure serves a list of pairs and a grid of them.
Measure = Callable[[Padded, Padded], Tensor]


class Sentences:
    """Each sentence is a list of weighted rows of one table of word vectors, whose row 0 is zeros."""

    def __init__(self, table: Tensor, rows: Sequence[Sequence[int]], weights: Sequence[Sequence[float]]):
        self.table = table
        self.lengths = np.array([len(sentence) for sentence in rows], np.int64)
        # All sentences' words stand in one line, after a first place that serves as padding.
        self._starts = np.cumsum(self.lengths) - self.lengths + 1
        self._rows = torch.tensor([0, *chain.from_iterable(rows)])
        self._weights = torch.tensor([0.0, *chain.from_iterable(weights)])

    def pad(self, numbers: np.ndarray) -> Padded:
        """Return the sentences with these numbers, each padded to the length of the longest."""
        lengths = self.lengths[numbers][..., None]
        starts = self._starts[numbers][..., None]
        steps = np.arange(lengths.max())
        places = torch.from_numpy(np.where(steps < lengths, starts + steps, 0))
        return Padded(self.table[self._rows[places]], self._weights[places])

    @torch.no_grad()
    def paired(self, measure: Measure, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        """Return the measure of each pair of sentence numbers, or NaN if either has no words."""
        scores = np.full(len(firsts), np.nan)
        lengths = np.stack([self.lengths[firsts], self.lengths[seconds]])
        longest = np.where(lengths.all(0), lengths.max(0), 0)
        for rows in _batches(longest, self._pairs_a_batch):
            scores[rows] = measure(self.pad(firsts[rows]), self.pad(seconds[rows])).numpy()
        return scores

    @torch.no_grad()
    def crossed(self, measure: Measure, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        """Return the measure of every first sentence with every second, or NaN if either has no words."""
        scores = np.full((len(firsts), len(seconds)), np.nan)
        for rows in _batches(self.lengths[firsts], _side_of_grid):
            left = self.pad(firsts[rows, None])
            for columns in _batches(self.lengths[seconds], _side_of_grid):
                right = self.pad(seconds[None, columns])
                scores[np.ix_(rows, columns)] = measure(left, right).numpy()
        return scores

    def _pairs_a_batch(self, words: int) -> int:
        return _NUMBERS // (words * max(words, self.table.shape[1]))


def cosines(left: Padded, right: Padded) -> Tensor:
    """Return for each pair the cosine of every left word with every right word."""
    return torch.einsum("...ld,...md->...lm", left.vectors, right.vectors)


def pair_lengths(left: Padded, right: Padded) -> Sequence[Tensor]:
    """Return two tensors: for each pair, the number of words on the left, and on the right."""
    return torch.broadcast_tensors(left.mask.sum(-1), right.mask.sum(-1))


def _side_of_grid(words: int) -> int:
    return int((_NUMBERS / (words * max(words, _NUMBERS_A_WORD))) ** 0.5)


def _batches(lengths: np.ndarray, size_for: Callable[[int], int]) -> Iterator[np.ndarray]:
    """Yield positions, the longest first and none of length zero. `size_for` gets a batch's longest."""
    waiting = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    while len(waiting):
        size = max(size_for(int(lengths[waiting[0]])), 1)
        yield waiting[:size]
        waiting = waiting[size:]
