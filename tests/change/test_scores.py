from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, cosine
from scipy.stats import false_discovery_control

from xllexeme.change.scores import WordChange, compare
from xllexeme.change.significance import false_discovery_rates, permutation_test


def usages(seed, units=12, size=60, gap=0.0, shared_units=False):
    """Two periods of vectors in which each unit has a style of its own."""
    chance = np.random.default_rng(seed)
    periods = np.repeat([0, 1], size)
    unit = np.arange(2 * size) % units if shared_units else np.arange(2 * size) % units + units * periods
    unit = np.where(chance.random(2 * size) < 0.3, unit[periods * size], unit)
    vectors = 1 + chance.normal(size=(2 * size, 16)) + chance.normal(size=(2 * units, 16))[unit]
    vectors[:, 0] += gap * periods
    return vectors * chance.uniform(0.5, 2, (2 * size, 1)), periods, unit


def plain_shift(vectors, periods, units):
    distances, apart = cdist(vectors, vectors, "cosine"), units[:, None] != units

    def mean(a, b):
        return distances[np.outer(periods == a, periods == b) & apart].mean()

    return mean(0, 1) - (mean(0, 0) + mean(1, 1)) / 2


@given(st.integers(0, 10**6), st.booleans())
def test_scores_equal_their_sums_over_pairs(seed, shared_units):
    vectors, periods, units = usages(seed, gap=1, shared_units=shared_units)
    change = WordChange(vectors, periods, units)
    scores, earlier, later = change.scores(0, 1, None), vectors[periods == 0], vectors[periods == 1]
    assert scores.apd == pytest.approx(cdist(earlier, later, "cosine").mean(), abs=1e-6)
    assert scores.prt == pytest.approx(cosine(earlier.mean(0), later.mean(0)), abs=1e-6)
    assert scores.shift == pytest.approx(plain_shift(vectors, periods, units), abs=1e-6)
    assert change.units_of(0, 1).plain.observed() == pytest.approx(scores.shift, abs=1e-6)


def damped_shift(vectors, periods, units):
    """The test's statistic, from its definition. Units are numbered from 0."""
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    members = units == np.unique(units)[:, None]
    roots, later = np.sqrt(members.sum(1)), members @ periods > 0
    rows = members @ (directions - directions.mean(0)) / roots[:, None]
    ridge = 3 * (rows**2).sum() / min(rows.shape)
    similarity = rows @ np.linalg.solve(rows.T @ rows + ridge * np.eye(rows.shape[1]), rows.T)

    def mean(one, other):
        pairs = np.outer(one, other) & ~np.eye(len(rows), dtype=bool)
        return similarity[pairs].sum() / np.outer(roots, roots)[pairs].sum()

    return ((mean(later, later) + mean(~later, ~later)) / 2 - mean(later, ~later)) * len(rows) / 100


@pytest.mark.parametrize("count", [5, 30], ids=["fewer units than dimensions", "more"])
def test_the_statistic_equals_its_definition(count):
    vectors, periods, units = usages(5, units=count, size=200, gap=1)
    found = WordChange(vectors, periods, units).units_of(0, 1).damped.observed()
    assert found == pytest.approx(damped_shift(vectors, periods, units), rel=1e-3)


@pytest.mark.parametrize("gap", [0, 9])
def test_few_units_are_permuted_in_every_way(gap):
    vectors, periods, units = usages(1, units=6, gap=gap)
    shifts = np.array(
        [damped_shift(vectors, np.isin(units, later) * 1, units) for later in combinations(range(12), 6)]
    )
    scores = WordChange(vectors, periods, units).scores(0, 1, seed=0)
    assert scores.p == pytest.approx((shifts >= shifts[0] - 1e-6).mean())
    size = scores.apd**2 * abs(scores.shift + scores.apd / 60) ** 0.5
    assert abs(scores.change) == pytest.approx(size / (1 + (scores.p / 0.05) ** 2))


def test_a_new_sense_is_found_behind_the_noise_of_old_ones():
    def z(pairs):
        return permutation_test(pairs, 0).z

    chance, periods = np.random.default_rng(0), np.repeat([0, 1], 50)
    vectors = 1 + 0.2 * chance.normal(size=(100, 64))
    vectors[:, :3] += 3 * chance.normal(size=(100, 3))
    vectors[75:, 3] += 2
    units = WordChange(vectors, periods, np.arange(100)).units_of(0, 1)
    assert z(units.plain) < 3 < z(units.damped)


def test_identical_usages_have_not_changed():
    scores = compare(np.ones((20, 8)) / 3, np.ones((20, 8)) / 3)
    assert (scores.p, scores.change) == pytest.approx((1, 0))


def test_standard_error_is_the_jackknife_over_units():
    vectors, periods, units = usages(2, units=6, gap=2)
    without = np.array([plain_shift(*(x[units != u] for x in (vectors, periods, units))) for u in range(12)])
    expected = np.sqrt(sum(side.var() * 5 for side in (without[:6], without[6:])))
    assert WordChange(vectors, periods, units).units_of(0, 1).plain.standard_error() == pytest.approx(
        expected, rel=1e-3
    )


def test_without_change_p_is_even_and_shift_is_zero_on_average():
    scores = [WordChange(*usages(seed)).scores(0, 1, seed) for seed in range(1500)]
    p, shifts = np.array([s.p for s in scores]), np.array([s.shift for s in scores])
    assert 0.035 < (p < 0.05).mean() < 0.065
    assert (false_discovery_rates(p) < 0.05).sum() == 0
    assert abs(shifts.mean()) < 3 * shifts.std() / np.sqrt(len(shifts))


def test_the_tail_approximation_is_near_a_long_count_and_errs_high():
    ratios = []
    for seed in range(16):
        pairs = WordChange(*usages(seed, units=20, gap=2.2)).units_of(0, 1).damped
        counted = (pairs.random_shifts(np.random.default_rng(1), 200_000) >= pairs.observed()).mean()
        if 2e-5 < counted < 5e-3:
            ratios.append(permutation_test(pairs, seed)[0] / counted)
    assert len(ratios) >= 2
    assert 0.5 < min(ratios) <= max(ratios) < 30


def test_too_few_units_give_a_shift_over_all_pairs_and_no_test():
    vectors, periods, _ = usages(3, gap=2)
    scores = WordChange(vectors, periods, periods).scores(0, 1, seed=0)
    assert (scores.p, scores.change) == (None, None)
    assert scores.shift == pytest.approx(plain_shift(vectors, periods, np.arange(len(periods))), abs=1e-6)


def test_a_single_usage_has_a_distance_and_no_shift():
    scores = compare(np.array([[1.0, 0]]), np.array([[0, 2.0], [0, 1.0]]))
    assert (scores.apd, scores.shift) == (1, None)


def test_units_names_do_not_matter():
    vectors, periods, units = usages(4, gap=1)
    assert WordChange(vectors, periods, units).scores(0, 1, 5) == WordChange(vectors, periods, -units).scores(
        0, 1, 5
    )


@given(st.lists(st.floats(1e-9, 1), min_size=1, max_size=40))
def test_q_is_benjamini_hochberg_over_the_tested_words(p):
    q = false_discovery_rates(np.array([np.nan, *p]))
    assert np.isnan(q[0])
    np.testing.assert_allclose(q[1:], false_discovery_control(p))
