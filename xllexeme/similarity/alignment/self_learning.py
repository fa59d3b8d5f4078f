"""Align without a dictionary by self-learning, as in VecMap (Artetxe, Labaka and Agirre 2018)."""

from typing import NamedTuple

import numpy as np

from xllexeme.common.progress import progress
from xllexeme.similarity.alignment.mapping import FREQUENT, centred, crowding, nearest, procrustes, refined

_WORDS = 4000
# The share of candidate translations that a step may see. Hiding most lets a poor start escape.
_SHARES = (0.1, 0.2, 0.4, 0.8, 1.0)
_STEPS_A_ROUND = 5
_MOST_ROUNDS = 100
# A stage ends after this many rounds in a row that gain no more than the least.
_PATIENCE = 3
_LEAST_GAIN = 2e-4
_WORDS_A_DRAW = 500


class _BothSpaces(NamedTuple):
    """Each field has one value for every word of that space."""

    source: np.ndarray
    target: np.ndarray


def self_learned_map(source: np.ndarray, target: np.ndarray, seed: int) -> np.ndarray:
    """Return the orthogonal map from source to target, by inducing a dictionary and fitting it in turn."""
    chance = np.random.default_rng(seed)
    size = min(len(source), len(target), _WORDS)
    mapping = _first_map(source[:size], target[:size], chance)
    with progress("self-learning", len(_SHARES)) as update:
        for stage, share in enumerate(_SHARES, 1):
            mapping = _converge(source[:size], target[:size], mapping, share, chance)
            update(stage)
    return refined(source[:FREQUENT], target[:FREQUENT], mapping, rounds=3)


def _first_map(source: np.ndarray, target: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    source_profiles = _profiles(source)
    target_profiles = _profiles(target)
    crowded = _crowding_of_both(source_profiles, target_profiles)
    translations = _induce(source_profiles, target_profiles, crowded, 1.0, chance)
    return _fit(source, target, translations)


def _profiles(words: np.ndarray) -> np.ndarray:
    """Return each word's sorted similarities with all its language, which look alike for its translation."""
    left, scales, _ = np.linalg.svd(words, full_matrices=False)
    return centred(np.sort((left * scales) @ left.T, axis=1))


def _converge(
    source: np.ndarray, target: np.ndarray, mapping: np.ndarray, share: float, chance: np.random.Generator
) -> np.ndarray:
    """Improve the map until the two spaces come no closer."""
    best = -1.0
    stalled = 0
    for _ in range(_MOST_ROUNDS):
        # Crowding costs more than a step and changes slowly, so one measurement serves a round.
        crowded = _crowding_of_both(source @ mapping, target)
        closeness = float(np.mean(crowded))
        stalled = 0 if closeness > best + _LEAST_GAIN else stalled + 1
        if stalled == _PATIENCE:
            break
        best = max(best, closeness)
        for _ in range(_STEPS_A_ROUND):
            translations = _induce(source @ mapping, target, crowded, share, chance)
            mapping = _fit(source, target, translations)
    return mapping


def _crowding_of_both(mapped: np.ndarray, target: np.ndarray) -> _BothSpaces:
    return _BothSpaces(source=crowding(mapped, target), target=crowding(target, mapped))


def _induce(
    mapped: np.ndarray, target: np.ndarray, crowded: _BothSpaces, share: float, chance: np.random.Generator
) -> _BothSpaces:
    """Find the row of a translation for every word of either space, out of a random share of the other."""
    return _BothSpaces(
        source=_translate(mapped, target, crowded.target, share, chance),
        target=_translate(target, mapped, crowded.source, share, chance),
    )


def _translate(
    words: np.ndarray, others: np.ndarray, crowded: np.ndarray, share: float, chance: np.random.Generator
) -> np.ndarray:
    found = np.empty(len(words), np.int64)
    visible = max(round(share * len(others)), 1)
    # The words of one draw need only its columns multiplied, so hiding candidates saves time.
    draws = len(words) // _WORDS_A_DRAW + 1
    for rows in np.array_split(chance.permutation(len(words)), draws):
        seen = chance.permutation(len(others))[:visible]
        found[rows] = seen[nearest(words[rows], others[seen], crowded[seen])[:, 0]]
    return found


def _fit(source: np.ndarray, target: np.ndarray, translations: _BothSpaces) -> np.ndarray:
    """Fit a map to the translations in both directions."""
    sources = np.concatenate([source, source[translations.target]])
    targets = np.concatenate([target[translations.source], target])
    return procrustes(sources, targets)
