"""Two measures of word order. Both give 1 for the same words in the same order."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from xllexeme.similarity.paper.baselines import greedy
from xllexeme.similarity.paper.batches import Padded, cosines, pair_lengths


def time_warping(left: Padded, right: Padded) -> Tensor:
    """Return one minus the weighted cosine distances along the cheapest path, divided by its length."""
    weights = _weights_of_mean_one(left)[..., None] * _weights_of_mean_one(right)[..., None, :]
    costs = (1 - cosines(left, right)).clamp_(min=0).mul_(weights)
    left_lengths, right_lengths = pair_lengths(left, right)
    cells = costs.flatten(0, -3).permute(1, 2, 0).contiguous().numpy()
    totals, steps = _cheapest_paths(cells, left_lengths.flatten().numpy(), right_lengths.flatten().numpy())
    return 1 - torch.from_numpy(totals / steps).view(left_lengths.shape)


def position_encodings(left: Padded, right: Padded) -> Tensor:
    """Match greedily words that carry their places. A sum of such words would lose the order again."""
    return greedy(_with_places(left), _with_places(right))


def _weights_of_mean_one(side: Padded) -> Tensor:
    return side.weights * (side.mask.sum(-1, keepdim=True) / side.weights.sum(-1, keepdim=True))


def _cheapest_paths(
    costs: np.ndarray, left_lengths: np.ndarray, right_lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the total and the length of each pair's path. `costs` is (rows, columns, pairs).

    The cells of an antidiagonal do not depend on each other, so each is filled at once for all pairs.
    NumPy orders complex numbers by the real part first: with the total there and the length in the imaginary
    part, one minimum picks the cheaper path and, of two equally cheap ones, the shorter.
    """
    rows, columns, pairs = costs.shape
    one_step = np.complex64(1j)
    paths = np.full((rows + 1, columns + 1, pairs), np.inf, np.complex64)
    paths[0, 0] = 0
    for diagonal in range(rows + columns - 1):
        i = np.arange(max(diagonal - columns + 1, 0), min(diagonal + 1, rows))
        j = diagonal - i
        before = np.minimum(np.minimum(paths[i, j + 1], paths[i + 1, j]), paths[i, j])
        paths[i + 1, j + 1] = before + costs[i, j] + one_step
    ends = paths[left_lengths, right_lengths, np.arange(pairs)]
    return ends.real, ends.imag


def _with_places(side: Padded) -> Padded:
    """Add to each word the sinusoidal encoding of its place, as a transformer does."""
    words, width = side.vectors.shape[-2:]
    dimensions = torch.arange(width)
    wavelengths = 10_000 ** (dimensions // 2 * 2 / width)
    angles = torch.arange(words)[:, None] / wavelengths
    places = normalize(torch.where(dimensions % 2 == 0, angles.sin(), angles.cos()), dim=-1)
    return side._replace(vectors=normalize(side.vectors + places, dim=-1))
