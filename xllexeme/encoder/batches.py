"""Windows to the batches that a network takes, and its output to vectors."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xllexeme.encoder.windows import Windows, beginnings, ranges


class Batch(NamedTuple):
    """A batch is windows laid end to end in `ids`, with `lengths` that never rise. All arrays are int64.

    `rows` are the wanted tokens, pool after pool, and `offsets` say where among them each pool begins.
    `usages` has the number of each pool's usage.
    """

    ids: np.ndarray
    lengths: np.ndarray
    rows: np.ndarray
    offsets: np.ndarray
    usages: np.ndarray


class Layout:
    """A layout holds windows from the longest to the shortest, so that each batch is a slice of it."""

    def __init__(self, windows: Windows) -> None:
        self.windows = len(windows)
        order = np.argsort(-windows.lengths, kind="stable")
        self._lengths = windows.lengths[order]
        self._ids = windows.ids[ranges(beginnings(windows.lengths)[order], self._lengths)]
        self._tokens_before = np.append(0, np.cumsum(self._lengths))
        owners = np.argsort(order)[windows.owners]
        # The usages in the order in which the batches give their vectors.
        self.usages = np.argsort(owners, kind="stable")
        owners = owners[self.usages]
        sizes = (windows.stops - windows.firsts)[self.usages]
        self._rows = ranges(self._tokens_before[owners] + windows.firsts[self.usages], sizes)
        self._rows_before = np.append(0, np.cumsum(sizes))
        self._pools_before = np.searchsorted(owners, np.arange(len(windows) + 1))

    def batches(self, tokens: int) -> Iterator[Batch]:
        """Yield all windows, in batches as `batch` makes them."""
        begin = 0
        while begin < len(self._lengths):
            batch = self.batch(begin, tokens)
            begin += len(batch.lengths)
            yield batch

    def batch(self, begin: int, tokens: int) -> Batch:
        """Return the windows from number `begin` that fit in so many tokens, and at least one."""
        first_token = self._tokens_before[begin]
        stop = max(int(self._tokens_before.searchsorted(first_token + tokens, "right")) - 1, begin + 1)
        pools = slice(self._pools_before[begin], self._pools_before[stop])
        first_row = self._rows_before[pools.start]
        return Batch(
            ids=self._ids[first_token : self._tokens_before[stop]],
            lengths=self._lengths[begin:stop],
            rows=self._rows[first_row : self._rows_before[pools.stop]] - first_token,
            offsets=self._rows_before[pools] - first_row,
            usages=self.usages[pools],
        )


def pool_means(wanted: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Return each pool's mean in float32, from the vectors of a batch's `rows`."""
    sizes = np.append(offsets[1:], len(wanted)) - offsets
    means = wanted.take(offsets, axis=0).astype(np.float32, copy=False)
    # Most words are one piece. The others go size by size, since `np.add.reduceat` is slow on rows.
    for size in set(sizes[sizes > 1].tolist()):
        pools = np.flatnonzero(sizes == size)
        sums = wanted.take(offsets[pools] + np.arange(size)[:, None], axis=0).sum(axis=0, dtype=np.float32)
        sums /= size
        means[pools] = sums
    return means
