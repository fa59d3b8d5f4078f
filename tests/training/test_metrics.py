import numpy as np
import pytest

from xllexeme.training.metrics import accuracy, area_under_curve, best_threshold


def test_pair_metrics_by_hand():
    distances, same = np.array([0.1, 0.2, 0.2, 0.3, 0.4, 0.6]), np.array([1, 1, 0, 1, 0, 0], bool)
    assert best_threshold(distances, same) == pytest.approx(0.35)
    assert accuracy(distances, same, 0.35) == 5 / 6
    assert area_under_curve(distances, same) == 7.5 / 9
