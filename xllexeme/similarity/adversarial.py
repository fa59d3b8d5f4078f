"""Alignment without a dictionary by an adversarial game, as in MUSE (Conneau et al. 2018)."""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from xllexeme.common.progress import progress
from xllexeme.datasets.word_vectors import unit
from xllexeme.similarity.mapping import FREQUENT, agreement, mutual_pairs, procrustes, refined

# On the main axes alone a game settles in thousands of steps, which a CPU can afford.
_WORDS, _AXES = 4000, 48
_GAMES, _CHECKS = 4, 10
_BATCH, _HIDDEN, _SMOOTHING = 64, 128, 0.1
_CRITIC_STEPS = 2
_MAP_RATE, _ORTHOGONALITY = 0.7, 0.01


def adversarial(source: np.ndarray, target: np.ndarray, seed: int, steps: int) -> np.ndarray:
    """A game may never find the map, or find and lose it, so the best of all games' checks is refined."""
    first, second = _principal(source[:_WORDS]), _principal(target[:_WORDS])
    with torch.random.fork_rng([]), progress("adversarial training", _GAMES * _CHECKS) as update:
        torch.manual_seed(seed)
        maps = []
        for game in (_Game(first, second) for _ in range(_GAMES)):
            for _ in range(_CHECKS):
                maps.append(game.play(max(steps // _CHECKS, 1)))
                update(len(maps))
    best = max(maps, key=lambda mapping: agreement(first @ mapping, second))
    rows, matches = mutual_pairs(first @ refined(first, second, best, rounds=30), second)
    whole = refined(source[:_WORDS], target[:_WORDS], procrustes(source[rows], target[matches]), rounds=5)
    return refined(source[:FREQUENT], target[:FREQUENT], whole, rounds=2)


def _principal(words: np.ndarray) -> np.ndarray:
    """The words on their main axes, each pointing to its longer tail, so the identity is a fair start."""
    turned = words @ np.linalg.eigh(words.T @ words)[1][:, ::-1][:, :_AXES]
    return unit(turned * np.sign((turned**3).sum(0)))


class _Game:
    """A critic learns to tell mapped source words from target words, and the map learns to fool it."""

    def __init__(self, source: np.ndarray, target: np.ndarray) -> None:
        width = source.shape[1]
        self._source, self._target = (torch.from_numpy(side) * width**0.5 for side in (source, target))
        self._map = nn.Parameter(torch.eye(width))
        self._critic = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(width, _HIDDEN),
            nn.LeakyReLU(0.2),
            nn.Linear(_HIDDEN, _HIDDEN),
            nn.LeakyReLU(0.2),
            nn.Linear(_HIDDEN, 1),
        )
        self._critic_optimiser = torch.optim.Adam(self._critic.parameters(), 1e-3, (0.5, 0.999), fused=True)
        self._map_optimiser = torch.optim.SGD([self._map], _MAP_RATE)
        self._is_source = torch.tensor([1 - _SMOOTHING, _SMOOTHING]).repeat_interleave(_BATCH)[:, None]

    def play(self, steps: int) -> np.ndarray:
        for _ in range(steps):
            for _ in range(_CRITIC_STEPS):
                words = torch.cat([self._mapped().detach(), _draw(self._target)])
                self._learn(self._critic_optimiser, self._critic.train()(words), self._is_source)
            self._learn(self._map_optimiser, self._critic.eval()(self._mapped()), self._is_source[_BATCH:])
            with torch.no_grad():
                self._map.add_(self._map - self._map @ self._map.T @ self._map, alpha=_ORTHOGONALITY)
        return procrustes(np.eye(len(self._map), dtype=np.float32), self._map.detach().numpy())

    def _mapped(self) -> torch.Tensor:
        return _draw(self._source) @ self._map

    def _learn(self, optimiser: torch.optim.Optimizer, logits: torch.Tensor, labels: torch.Tensor) -> None:
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(logits, labels).backward(inputs=optimiser.param_groups[0]["params"])
        optimiser.step()


def _draw(words: torch.Tensor) -> torch.Tensor:
    return words[torch.randint(len(words), (_BATCH,))]
