"""How well distances tell pairs of one meaning from the others."""

import numpy as np
from scipy.stats import rankdata


def accuracy(distances: np.ndarray, same: np.ndarray, threshold: float) -> float:
    """Return the share of pairs that are called right if a distance below `threshold` means "same"."""
    return float(np.mean((distances < threshold) == same))


def best_threshold(distances: np.ndarray, same: np.ndarray) -> float:
    """Return the distance below which calling a pair "same" is most often right."""
    values, value_of_pair = np.unique(distances.astype(np.float64), return_inverse=True)
    # Raising the threshold past a pair wins one if its meanings are the same, and else loses one.
    gain_at_value = np.bincount(value_of_pair, np.where(same, 1, -1))
    gains = np.concatenate([[0], np.cumsum(gain_at_value)])
    midpoints = (values[:-1] + values[1:]) / 2
    thresholds = np.concatenate([values[:1], midpoints, values[-1:] + 1e-6])
    return float(thresholds[np.argmax(gains)])


def area_under_curve(distances: np.ndarray, same: np.ndarray) -> float | None:
    """Return the chance that a pair of one meaning is closer than a pair of two. It needs no threshold."""
    same_count = int(same.sum())
    different_count = int((~same).sum())
    if not same_count or not different_count:
        return None
    rank_sum = rankdata(distances)[~same].sum()
    lowest_rank_sum = different_count * (different_count + 1) / 2
    return float((rank_sum - lowest_rank_sum) / (same_count * different_count))
