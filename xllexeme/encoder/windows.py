"""The model's inputs as arrays: windows of token ids, and the pools whose means are the vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np


@dataclass(frozen=True)
class Windows:
    """These are inputs of the model, laid end to end in `ids`, with the vectors to take from its output.

    The vector of usage `n` is the mean of its pool: positions [firsts[n], stops[n]) of window `owners[n]`.
    """

    ids: np.ndarray
    lengths: np.ndarray
    owners: np.ndarray
    firsts: np.ndarray
    stops: np.ndarray

    def __len__(self) -> int:
        return len(self.lengths)

    @classmethod
    def whole(cls, ids: np.ndarray, lengths: np.ndarray, first_token_only: bool = False) -> "Windows":
        """Return windows that give one vector each: the mean of all their tokens, or the first token's."""
        stops = np.ones_like(lengths) if first_token_only else lengths
        return cls(ids, lengths, np.arange(len(lengths)), np.zeros_like(lengths), stops)

    @classmethod
    def of_lists(cls, inputs: Sequence[Sequence[int]], first_token_only: bool = False) -> "Windows":
        """Return `whole` windows, from a list of ids for each."""
        ids = np.fromiter(chain.from_iterable(inputs), np.int64)
        return cls.whole(ids, np.fromiter(map(len, inputs), np.int64), first_token_only)

    def id_lists(self) -> list[list[int]]:
        """Return the ids of each window."""
        return as_lists(self.ids, self.lengths)

    def part(self, begin: int, stop: int) -> "Windows":
        """Return the windows [begin, stop), with their pools in the same order as here."""
        lengths = self.lengths[begin:stop]
        before = self.lengths[:begin].sum()
        ids = self.ids[before : before + lengths.sum()]
        kept = (begin <= self.owners) & (self.owners < stop)
        return Windows(ids, lengths, self.owners[kept] - begin, self.firsts[kept], self.stops[kept])


def beginnings(sizes: np.ndarray) -> np.ndarray:
    """Return where each of some runs begins, if they are laid end to end."""
    return np.cumsum(sizes) - sizes


def ranges(firsts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the numbers of all ranges [first, first + size), one range after another."""
    numbers = np.repeat(firsts - beginnings(sizes), sizes)
    numbers += np.arange(len(numbers))
    return numbers


def as_lists(values: np.ndarray, sizes: np.ndarray) -> list[list[int]]:
    """Cut values that are laid end to end into lists of these sizes."""
    flat = values.tolist()
    places = zip(beginnings(sizes).tolist(), sizes.tolist(), strict=True)
    return [flat[first : first + size] for first, size in places]
