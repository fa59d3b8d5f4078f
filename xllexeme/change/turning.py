"""The period in which a word turned."""

import numpy as np


def turning_point(shift: np.ndarray) -> int | None:
    """Return the first period after the split that best parts earlier from later ones, if any split does.

    `shift` holds the word's shift between every two of its periods.
    """
    shift = np.nan_to_num(shift)
    count = len(shift)

    def gain(first: int) -> float:
        weights = np.where(np.arange(count) < first, 1 / first, -1 / (count - first))
        # Shifts are half squared distances, so this is the fall in squared error from fitting a step.
        return -weights @ shift @ weights * first * (count - first)

    best = max(range(1, count), key=gain, default=None)
    return best if best is not None and gain(best) > 0 else None
