"""Choose the runs of sentences that match a passage best, given each sentence's cosines with it."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d


class Match(NamedTuple):
    """A match is the run of sentences from number `first` up to `stop`, with its score."""

    score: float
    first: int
    stop: int


def best_passages(scores: np.ndarray, owners: np.ndarray, n: int) -> list[Match]:
    """Return the `n` best runs of sentences, which overlap nowhere and each stay in one document.

    `scores` has a row for each sentence of the query, and `owners` has the document of each column. A run is
    at most as long as the query, and scores the mean of each query sentence's best match in it, so a
    translator may join or reorder sentences.
    """
    size, count = scores.shape
    # A gap between documents keeps a window from reaching into the next.
    documents_before = np.cumsum(np.diff(owners, prepend=owners[0]) != 0)
    positions = np.arange(count) + (size - 1) * documents_before
    means = _window_scores(scores, positions)

    # A run rules out fewer than twice its length in others, so the best n are among these.
    most = min(2 * size * n, count)
    candidates = np.flatnonzero(means >= np.partition(means, -most)[-most])
    best_first = candidates[np.argsort(-means[candidates], kind="stable")]

    taken = np.zeros(count, bool)
    found = []
    for begin in best_first.tolist():
        end = np.searchsorted(positions, positions[begin] + size)
        matched = begin + scores[:, begin:end].argmax(1)
        first = int(matched.min())
        stop = int(matched.max()) + 1
        if taken[first:stop].any():
            continue
        taken[first:stop] = True
        found.append(Match(min(float(means[begin]), 1.0), first, stop))
        if len(found) == n:
            break
    return found


def _window_scores(scores: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Return the score of the window that begins at each sentence."""
    size, count = scores.shape
    with_gaps = np.full(positions[-1] + size, -1, np.float32)
    means = np.zeros(count, np.float32)
    for cosines in scores:
        with_gaps[positions] = cosines
        best_in_window = maximum_filter1d(with_gaps, size, origin=-(size // 2))
        means += best_in_window[positions] / size
    return means
