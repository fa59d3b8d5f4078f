"""Ids that last: a sense keeps the id of the earlier one with which it shares most usages."""

import numpy as np

from xllexeme.common.columns import positions_in_sorted

# An id passes on only to a sense that has this share of its usages, or has this share of its own from it.
_LEAST_OVERLAP = 0.5


def earlier_ids(keys: np.ndarray, earlier_keys: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Return the id that each usage had, or 0. Usages are known by their keys."""
    order = np.argsort(earlier_keys, kind="stable")
    return np.append(ids[order], 0)[positions_in_sorted(keys, earlier_keys[order])]


def lasting_ids(senses: np.ndarray, before: np.ndarray, last_id: int) -> np.ndarray:
    """Return each usage's id, given the number of its sense and the id that it had `before`, or 0.

    A sense without a forerunner takes an id above `last_id`, so that none is ever given twice.
    """
    ids = np.zeros(senses.max() + 1, np.int32)
    is_known = before > 0
    shared = np.zeros((len(ids), last_id + 1), np.int64)
    np.add.at(shared, (senses[is_known], before[is_known]), 1)
    least = _LEAST_OVERLAP * np.minimum(shared.sum(axis=1, keepdims=True), shared.sum(axis=0))
    shared[shared < least] = 0
    while shared.any():
        sense, old_id = np.unravel_index(shared.argmax(), shared.shape)
        ids[sense] = old_id
        shared[sense] = 0
        shared[:, old_id] = 0
    is_new = ids == 0
    ids[is_new] = last_id + 1 + np.arange(is_new.sum())
    return ids[senses]
