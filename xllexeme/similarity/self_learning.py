"""Alignment without a dictionary by self-learning, as in VecMap (Artetxe, Labaka and Agirre 2018)."""

import numpy as np

from xllexeme.common.progress import progress
from xllexeme.similarity.mapping import FREQUENT, crowding, nearest, normalised, procrustes, refined

_WORDS = 4000
# The share of candidate translations that a step may see. Hiding most lets a poor start escape.
_SHARES = (0.1, 0.2, 0.4, 0.8, 1.0)
_STEPS_A_ROUND = 5
_PATIENCE, _MOST_ROUNDS, _LEAST_GAIN = 3, 100, 2e-4
_WORDS_A_DRAW = 500


def self_learn(source: np.ndarray, target: np.ndarray, seed: int) -> np.ndarray:
    size, chance = min(len(source), len(target), _WORDS), np.random.default_rng(seed)
    first, second = source[:size], target[:size]
    profiles = _profiles(first), _profiles(second)
    hubness = crowding(*profiles), crowding(*profiles[::-1])
    mapping = _fit(first, second, *_induce(*profiles, hubness, 1.0, chance))
    with progress("self-learning", len(_SHARES)) as update:
        for stage, share in enumerate(_SHARES):
            mapping = _converge(first, second, mapping, share, chance)
            update(stage + 1)
    return refined(source[:FREQUENT], target[:FREQUENT], mapping, rounds=3)


def _profiles(words: np.ndarray) -> np.ndarray:
    """A word's sorted similarities with all of its language, which look alike for its translation."""
    left, scales, _ = np.linalg.svd(words, full_matrices=False)
    return normalised(np.sort((left * scales) @ left.T, axis=1))


def _converge(
    source: np.ndarray, target: np.ndarray, mapping: np.ndarray, share: float, chance: np.random.Generator
) -> np.ndarray:
    best, stalled = -1.0, 0
    for _ in range(_MOST_ROUNDS):
        # Crowding costs more than a step and changes slowly, so one measurement serves a round.
        mapped = source @ mapping
        hubness = crowding(mapped, target), crowding(target, mapped)
        closeness = float(np.mean(hubness))
        stalled = 0 if closeness > best + _LEAST_GAIN else stalled + 1
        if stalled == _PATIENCE:
            break
        best = max(best, closeness)
        for _ in range(_STEPS_A_ROUND):
            mapping = _fit(source, target, *_induce(source @ mapping, target, hubness, share, chance))
    return mapping


def _induce(
    mapped: np.ndarray,
    target: np.ndarray,
    hubness: tuple[np.ndarray, np.ndarray],
    share: float,
    chance: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """A translation for every word of either space, out of a random share of the other."""

    def translate(words: np.ndarray, others: np.ndarray, crowded: np.ndarray) -> np.ndarray:
        found = np.empty(len(words), np.int64)
        # Words that share a draw need only its columns multiplied, so hiding candidates saves time.
        for rows in np.array_split(chance.permutation(len(words)), len(words) // _WORDS_A_DRAW + 1):
            seen = chance.permutation(len(others))[: max(round(share * len(others)), 1)]
            found[rows] = seen[nearest(words[rows], others[seen], crowded[seen])[:, 0]]
        return found

    return translate(mapped, target, hubness[1]), translate(target, mapped, hubness[0])


def _fit(source: np.ndarray, target: np.ndarray, forth: np.ndarray, back: np.ndarray) -> np.ndarray:
    return procrustes(np.concatenate([source, source[back]]), np.concatenate([target[forth], target]))
