"""Three measures that ignore word order and need no training (Glavaš et al. 2018)."""

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from torch.nn.functional import normalize

from xllexeme.similarity.paper.batches import Padded, cosines, pair_lengths


def aggregated(left: Padded, right: Padded) -> Tensor:
    """Return the cosine of the sums of the two sentences' words."""
    left_sum = normalize(left.vectors.sum(-2), dim=-1)
    right_sum = normalize(right.vectors.sum(-2), dim=-1)
    return torch.einsum("...d,...d->...", left_sum, right_sum)


def greedy(left: Padded, right: Padded) -> Tensor:
    """Return the weighted mean of each word's cosine with its best match, over both directions."""
    both_are_words = left.mask[..., None] & right.mask[..., None, :]
    similar = cosines(left, right).masked_fill_(~both_are_words, -1)
    forth = (similar.amax(-1) * left.weights).sum(-1) / left.weights.sum(-1)
    back = (similar.amax(-2) * right.weights).sum(-1) / right.weights.sum(-1)
    return (forth + back) / 2


def optimal(left: Padded, right: Padded) -> Tensor:
    """Return the best one-to-one matching's total, divided by each sentence's length and averaged."""
    left_lengths, right_lengths = pair_lengths(left, right)
    matrices = cosines(left, right).contiguous().flatten(0, -3).numpy()
    pairs = zip(matrices, left_lengths.flatten().tolist(), right_lengths.flatten().tolist(), strict=True)
    totals = torch.tensor([_best_total(matrix[:rows, :columns]) for matrix, rows, columns in pairs])
    return totals.view(left_lengths.shape) * (1 / left_lengths + 1 / right_lengths) / 2


def _best_total(similar: np.ndarray) -> float:
    return float(similar[linear_sum_assignment(similar, maximize=True)].sum())
