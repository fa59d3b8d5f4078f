"""Orthogonal maps between two spaces, and retrieval by cross-domain similarity local scaling (CSLS).

Rows are unit vectors, the most frequent word first.
"""

from collections.abc import Iterator

import numpy as np
import torch

from xllexeme.datasets.word_vectors import unit

# Rare words' vectors are too noisy to induce a dictionary from, or to measure a neighbourhood with.
FREQUENT = 20_000
_NEIGHBOURS = 10
_CELLS_AT_ONCE = 1 << 22


def normalised(vectors: np.ndarray) -> np.ndarray:
    """Centred unit vectors, since two spaces differ in their means by more than a rotation."""
    vectors = unit(vectors)
    return unit(vectors - vectors.mean(0))


def procrustes(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The orthogonal W that brings `source @ W` nearest to `target`."""
    left, _, right = np.linalg.svd(source.T @ target)
    return left @ right


def crowding(words: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Each word's mean cosine with its nearest words of the other space. It is high for a hub."""
    blocks = _cosines(words, others[:FREQUENT])
    return np.concatenate([_best(block, _NEIGHBOURS).values.mean(1).numpy() for block in blocks])


def nearest(queries: np.ndarray, targets: np.ndarray, hubness: np.ndarray, count: int = 1) -> np.ndarray:
    """Each query's best targets by CSLS. The query's own crowding is the same for all, so it is left out."""
    blocks = (np.subtract(block, hubness / 2, out=block) for block in _cosines(queries, targets))
    if count == 1:
        return np.concatenate([block.argmax(1) for block in blocks])[:, None]
    return np.concatenate([_best(block, count).indices.numpy() for block in blocks])


def mutual_pairs(mapped: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the words that are each other's best translation."""
    forth = nearest(mapped, target, crowding(target, mapped))[:, 0]
    back = nearest(target, mapped, crowding(mapped, target))[:, 0]
    rows = np.flatnonzero(back[forth] == np.arange(len(mapped)))
    return rows, forth[rows]


def refined(source: np.ndarray, target: np.ndarray, mapping: np.ndarray, rounds: int) -> np.ndarray:
    """The map, fitted again and again to the dictionary that it induces."""
    for _ in range(rounds):
        rows, matches = mutual_pairs(source @ mapping, target)
        mapping = procrustes(source[rows], target[matches])
    return mapping


def agreement(mapped: np.ndarray, target: np.ndarray) -> float:
    """The mean cosine of words with their translations, which judges a map without a dictionary."""
    found = nearest(mapped, target, crowding(target, mapped))[:, 0]
    return float((mapped * target[found]).sum(1).mean())


def _cosines(rows: np.ndarray, columns: np.ndarray) -> Iterator[np.ndarray]:
    step = max(_CELLS_AT_ONCE // len(columns), 128)
    return (rows[begin : begin + step] @ columns.T for begin in range(0, len(rows), step))


def _best(block: np.ndarray, count: int) -> torch.return_types.topk:
    return torch.from_numpy(block).topk(min(count, block.shape[1]))
