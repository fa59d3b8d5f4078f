"""The measures that need senses, intervals and the turn, on vectors whose senses are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, jensenshannon

from xllexeme.change.clustered_pair import ClusteredPair
from xllexeme.change.intervals import intervals
from xllexeme.change.measures import compute_measures
from xllexeme.change.scores import WordChange
from xllexeme.change.turning import turning_point


def vectors_of(senses, chance, noise=0.05, common=0.5):
    return np.eye(32)[senses] + common + noise * chance.standard_normal((len(senses), 32))


@given(st.integers(0, 999))
def test_computed_measures_equal_their_definitions(seed):
    chance = np.random.default_rng(seed)
    periods, senses, vectors = np.arange(30) % 3, chance.integers(0, 4, 30), chance.standard_normal((30, 6))
    distances = cdist(vectors[periods == 0], vectors[periods == 2], "cosine")
    counts = (np.bincount(senses[periods == period], minlength=4) for period in (0, 2))
    expected = {
        "jsd": jensenshannon(*counts, 2) ** 2,
        "amd": (distances.min(0).mean() + distances.min(1).mean()) / 2,
    }
    found = compute_measures(ClusteredPair(WordChange(vectors, periods, np.arange(30)), senses, 0, 2))
    assert found == pytest.approx(expected, abs=1e-5)


def test_intervals_hold_the_true_scores_when_documents_differ():
    def word(chance, units):
        unit = np.repeat(np.arange(units), 5)
        periods = (unit >= units // 2).astype(int)
        senses = (chance.random(units) < 0.1 + 0.5 * periods[::5]).astype(int)[unit]
        return WordChange(vectors_of(senses, chance), periods, unit), senses

    chance = np.random.default_rng(0)
    truth = word(chance, 20000)[0].scores(0, 1, None)
    found = [intervals(*word(chance, 60), seed) for seed in range(150)]
    for name in ("apd", "prt", "shift"):
        bounds = [by_measure[name] for by_measure in found]
        assert 0.85 < np.mean([low <= getattr(truth, name) <= high for low, high in bounds]) < 0.995
    assert intervals(*word(chance, 4), 0) == {}


@pytest.mark.parametrize("first", [1, 2, 4])
def test_the_turn_is_the_first_period_of_the_new_sense(first):
    periods = np.repeat(np.arange(5), 20)
    vectors = vectors_of((periods >= first).astype(int), np.random.default_rng(first))
    assert turning_point(WordChange(vectors, periods, np.arange(100)).shift) == first
