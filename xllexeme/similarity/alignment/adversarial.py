"""Align without a dictionary by an adversarial game, as in MUSE (Conneau et al. 2018)."""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from xllexeme.common.progress import progress
from xllexeme.datasets.word_vectors import normalised
from xllexeme.similarity.alignment.mapping import FREQUENT, agreement, mutual_pairs, procrustes, refined

# On the main axes alone a game settles in thousands of steps, which a CPU can afford.
_WORDS = 4000
_AXES = 48
_GAMES = 4
_CHECKS_A_GAME = 10
_BATCH = 64
_HIDDEN = 128
_LABEL_SMOOTHING = 0.1
_CRITIC_STEPS = 2
_MAP_RATE = 0.7
_ORTHOGONALITY = 0.01


def adversarial_map(source: np.ndarray, target: np.ndarray, seed: int, steps: int) -> np.ndarray:
    """Return the orthogonal map from source to target that several games of so many steps find.

    A game may never find the map, or find and lose it, so the best of all games' checks is refined.
    """
    narrow_source = _on_main_axes(source[:_WORDS])
    narrow_target = _on_main_axes(target[:_WORDS])
    maps = _play_games(narrow_source, narrow_target, seed, steps)
    best = max(maps, key=lambda mapping: agreement(narrow_source @ mapping, narrow_target))
    best = refined(narrow_source, narrow_target, best, rounds=30)

    # The dictionary that the narrow map induces gives a map of full width.
    rows, matches = mutual_pairs(narrow_source @ best, narrow_target)
    whole = procrustes(source[rows], target[matches])
    whole = refined(source[:_WORDS], target[:_WORDS], whole, rounds=5)
    return refined(source[:FREQUENT], target[:FREQUENT], whole, rounds=2)


def _on_main_axes(words: np.ndarray) -> np.ndarray:
    """Turn the words onto their main axes. Each points to its longer tail, so identity is a fair start."""
    axes = np.linalg.eigh(words.T @ words).eigenvectors[:, ::-1]
    turned = words @ axes[:, :_AXES]
    longer_tail = np.sign((turned**3).sum(0))
    return normalised(turned * longer_tail)


def _play_games(source: np.ndarray, target: np.ndarray, seed: int, steps: int) -> list[np.ndarray]:
    """Return the map at every check of every game."""
    steps_a_check = max(steps // _CHECKS_A_GAME, 1)
    maps = []
    with torch.random.fork_rng([]), progress("adversarial training", _GAMES * _CHECKS_A_GAME) as update:
        torch.manual_seed(seed)
        for _ in range(_GAMES):
            game = _Game(source, target)
            for _ in range(_CHECKS_A_GAME):
                maps.append(game.play(steps_a_check))
                update(len(maps))
    return maps


class _Game:
    """A critic learns to tell mapped source words from target words, and the map learns to fool it."""

    def __init__(self, source: np.ndarray, target: np.ndarray) -> None:
        width = source.shape[1]
        self._source = torch.from_numpy(source) * width**0.5
        self._target = torch.from_numpy(target) * width**0.5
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
        self._target_labels = torch.full((_BATCH, 1), _LABEL_SMOOTHING)
        source_labels = torch.full((_BATCH, 1), 1 - _LABEL_SMOOTHING)
        self._true_labels = torch.cat([source_labels, self._target_labels])

    def play(self, steps: int) -> np.ndarray:
        """Play on for so many steps, and return the orthogonal map nearest to the one reached."""
        for _ in range(steps):
            for _ in range(_CRITIC_STEPS):
                self._train_critic()
            self._train_map()
        identity = np.eye(len(self._map), dtype=np.float32)
        return procrustes(identity, self._map.detach().numpy())

    def _train_critic(self) -> None:
        self._critic.train()
        words = torch.cat([self._draw_mapped().detach(), _draw(self._target)])
        _learn(self._critic_optimiser, self._critic(words), self._true_labels)

    def _train_map(self) -> None:
        self._critic.eval()
        _learn(self._map_optimiser, self._critic(self._draw_mapped()), self._target_labels)
        with torch.no_grad():
            self._map.add_(self._map - self._map @ self._map.T @ self._map, alpha=_ORTHOGONALITY)

    def _draw_mapped(self) -> torch.Tensor:
        return _draw(self._source) @ self._map


def _learn(optimiser: torch.optim.Optimizer, logits: torch.Tensor, labels: torch.Tensor) -> None:
    optimiser.zero_grad()
    loss = binary_cross_entropy_with_logits(logits, labels)
    loss.backward(inputs=optimiser.param_groups[0]["params"])
    optimiser.step()


def _draw(words: torch.Tensor) -> torch.Tensor:
    return words[torch.randint(len(words), (_BATCH,))]
