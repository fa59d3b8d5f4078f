"""Orthogonal maps between two spaces, and retrieval by cross-domain similarity local scaling (CSLS).

Rows are normalised vectors, the most frequent word first.
"""

from collections.abc import Iterator

import numpy as np
import torch

from xllexeme.datasets.word_vectors import normalised

# Rare words' vectors are too noisy to induce a dictionary from, or to measure a neighbourhood with.
FREQUENT = 20_000
_NEIGHBOURS = 10
_CELLS_AT_ONCE = 1 << 22


def centred(vectors: np.ndarray) -> np.ndarray:
    """Centre and normalise the vectors, since two spaces differ in their means by more than a rotation."""
    vectors = normalised(vectors)
    return normalised(vectors - vectors.mean(0))


def procrustes(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Return the orthogonal W that brings `source @ W` nearest to `target`."""
    left, _, right = np.linalg.svd(source.T @ target)
    return left @ right


def crowding(words: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return each word's mean cosine with its nearest words of the other space. It is high for a hub."""
    blocks = _cosines(words, others[:FREQUENT])
    return np.concatenate([_best(block, _NEIGHBOURS).values.mean(1).numpy() for block in blocks])


def nearest(queries: np.ndarray, candidates: np.ndarray, crowded: np.ndarray, count: int = 1) -> np.ndarray:
    """Return the rows of each query's `count` best candidates by CSLS. `crowded` is the candidates' crowding.

    A query's crowding is the same for all its candidates, so it is left out.
    """
    blocks = (np.subtract(block, crowded / 2, out=block) for block in _cosines(queries, candidates))
    if count == 1:
        return np.concatenate([block.argmax(1) for block in blocks])[:, None]
    return np.concatenate([_best(block, count).indices.numpy() for block in blocks])


def mutual_pairs(mapped: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows, in either space, of the words that are each other's best translation."""
    forth = nearest(mapped, target, crowding(target, mapped))[:, 0]
    back = nearest(target, mapped, crowding(mapped, target))[:, 0]
    rows = np.flatnonzero(back[forth] == np.arange(len(mapped)))
    return rows, forth[rows]


def refined(source: np.ndarray, target: np.ndarray, mapping: np.ndarray, rounds: int) -> np.ndarray:
    """Fit a map again and again to the dictionary that it induces."""
    for _ in range(rounds):
        rows, matches = mutual_pairs(source @ mapping, target)
        mapping = procrustes(source[rows], target[matches])
    return mapping


def agreement(mapped: np.ndarray, target: np.ndarray) -> float:
    """Return the mean cosine of words with their translations, which judges a map without a dictionary."""
    found = nearest(mapped, target, crowding(target, mapped))[:, 0]
    return float((mapped * target[found]).sum(1).mean())


def _cosines(rows: np.ndarray, columns: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the cosines a block of rows at a time, since all of them would not fit in memory."""
    step = max(_CELLS_AT_ONCE // len(columns), 128)
    return (rows[begin : begin + step] @ columns.T for begin in range(0, len(rows), step))


def _best(block: np.ndarray, count: int) -> torch.return_types.topk:
    return torch.from_numpy(block).topk(min(count, block.shape[1]))
