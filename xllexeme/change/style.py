"""Shifts that are no more than the style: how an ordinary word's mean moves between two periods."""

import numpy as np

from xllexeme.change.thresholds import SHARE_LEFT

FLAG = "style"
REASON = "it moved as all words did between these periods"


def is_mere_style(shifts: np.ndarray, moves: np.ndarray, style: np.ndarray) -> np.ndarray:
    """Mark the shifts of which little is left once the style is taken out of the words' `moves`."""
    return shifts - moves @ style + style @ style / 2 < SHARE_LEFT * shifts
