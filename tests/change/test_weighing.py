"""The measure `change`, on words whose senses and topics are known."""

import numpy as np
import pytest

from xllexeme.change.intervals import intervals
from xllexeme.change.racing import Forecast, forecast, worth_deepening
from xllexeme.change.scores import WordChange
from xllexeme.change.weighing import HIGHEST_BAR, bar_of, size_of_change

SIZE = 60
PERIODS = np.repeat([0, 1], SIZE)


def word(seed, shares=(0.0, 0.0), drift=0.0):
    """A word with a second sense in these shares of the two periods, whose later usages all drift."""
    chance = np.random.default_rng(seed)
    senses = (chance.random(2 * SIZE) < np.array(shares)[PERIODS]).astype(int)
    vectors = np.eye(32)[senses] + 0.08 * chance.standard_normal((2 * SIZE, 32))
    vectors[:, 2] += drift * PERIODS
    return WordChange(vectors, PERIODS, np.arange(2 * SIZE))


def together(words):
    alone = [change.scores(0, 1, seed) for seed, change in enumerate(words)]
    bar = bar_of(np.array([scores.p for scores in alone]))
    return [scores.with_test(scores.p, bar) for scores in alone]


def test_a_new_sense_outranks_a_larger_shift_of_topic():
    sense, topic = together([word(0, shares=(0, 0.35)), word(1, drift=0.6)])
    assert topic.shift > sense.shift
    assert sense.change > topic.change > 0


def test_words_of_two_steady_senses_stay_at_zero_below_a_small_change():
    changed, *steady = together([word(0, drift=0.2), *(word(seed, (0.5, 0.5)) for seed in range(1, 100))])
    assert min(scores.apd for scores in steady) > 2 * changed.apd
    assert np.median([abs(scores.change) for scores in steady]) < changed.change / 1000
    assert sum(scores.change > changed.change for scores in steady) <= 1


def test_the_scale_of_a_models_distances_does_not_change_the_order():
    shift, apd = np.random.default_rng(0).uniform([-0.02, 0.1], [0.1, 0.6], (50, 2)).T
    orders = [np.argsort(size_of_change(scale * shift, scale * apd, 30, 40)) for scale in (1, 0.01)]
    np.testing.assert_array_equal(*orders)


def test_the_bar_rises_with_the_share_of_words_that_changed():
    unchanged = np.linspace(0.001, 1, 1000)
    some_changed = np.append(unchanged[::2], np.full(500, 1e-6))
    assert bar_of(unchanged) == pytest.approx(0.05 / 1000)
    assert 0.04 < bar_of(some_changed) < 0.06
    assert bar_of(np.full(1000, 1e-6)) == HIGHEST_BAR
    assert bar_of(np.array([0.5, np.nan])) == bar_of(np.array([])) == 0.05


def test_the_interval_of_change_holds_its_true_value():
    def interval(seed):
        change = word(seed, shares=(0.1, 0.6))
        scores = change.scores(0, 1, seed)
        low, high = intervals(change, np.zeros(2 * SIZE, int), seed, scores.change)["change"]
        assert low < scores.change < high
        return low, scores.change, high

    low, found, high = np.array([interval(seed) for seed in range(60)]).T
    assert ((low < np.median(found)) & (np.median(found) < high)).mean() > 0.85


def test_a_forecast_bounds_the_whole_samples_change_and_ends_at_it():
    words = [word(seed, shares=(0.1, 0.6)) for seed in range(30)]
    whole = [change.scores(0, 1, 0).change for change in words]
    first_usages = np.arange(2 * SIZE) % SIZE < 20
    bounds = [forecast(change.only(first_usages), 20 / SIZE, 0).bound for change in words]
    assert np.mean(np.array(bounds) >= whole) > 0.8
    assert forecast(words[0], 1, 0).expected == pytest.approx(whole[0], rel=1e-3)


def test_a_doubted_word_holds_no_place_in_a_race():
    forecasts = {"doubted": Forecast(0.9, 0.9, p=0.9), "small": Forecast(0.05, 0.1, p=1e-4)}
    assert worth_deepening(forecasts, {"small"}, top=1) == {"small"}
    forecasts["sure"] = Forecast(0.2, 0.2, p=1e-4)
    assert worth_deepening(forecasts, {"small"}, top=1) == set()
