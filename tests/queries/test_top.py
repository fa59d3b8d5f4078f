"""Rankings of a real store."""

from collections import Counter

import pyarrow as pa
import pytest

from tests.queries.stores import PERIODS
from xllexeme import Store
from xllexeme.change.measures import MEASURES, STORED
from xllexeme.change.thresholds import SIGNIFICANT
from xllexeme.change.weighing import bar_of
from xllexeme.common.columns import with_column
from xllexeme.common.schemas import SCORES
from xllexeme.queries.ranker import Ranker
from xllexeme.scoring.weighted import with_change_by_pair


def test_a_look_alike_ranks_by_a_quarter_of_its_change(store):
    rows = store.top(4)
    for name, values in {"change": [0.8, 0.3, 0.1, -0.2], "flag": ["name", None, None, "name"]}.items():
        rows = with_column(rows, name, pa.array(values))
    rankers = [Ranker.of(store.snapshot, keep_look_alikes=keep) for keep in (False, True)]
    order = [ranker.ordered(rows)["change"].to_pylist() for ranker in rankers]
    assert order == [[0.3, 0.8, 0.1, -0.2], [0.8, 0.3, 0.1, -0.2]]


def test_any_takes_each_words_strongest_pair_and_corrects_for_the_choice(store):
    best, pairs = store.top(None, "any").to_pylist(), store.drift("plane").to_pylist()
    assert Counter(row["word"] for row in best) == Counter(set(store.top(all=True)["word"].to_pylist()))
    plane, plain = (
        next(row for row in best if row["word"] == "plane"),
        max(pairs, key=lambda row: row["change"]),
    )
    assert (plane["period_a"], plane["period_b"]) == (plain["period_a"], PERIODS[2])
    assert plane["p"] == pytest.approx(3 * plain["p"])
    assert 0 < plane["change"] < plain["change"]


def test_any_tests_a_pair_that_the_run_left_untested(built):
    listed = Store.open(built / "listed")
    pairs = listed.drift("plane").to_pylist()
    untested = max(
        (row for row in pairs if row["p"] is None and min(row["n_a"], row["n_b"]) > 6),
        key=lambda row: row["shift"],
    )
    asked = listed.top(None, (untested["period_a"], untested["period_b"])).to_pylist()
    assert next(row for row in asked if row["word"] == "planes")["p"] < 0.5
    best = next(row for row in listed.top(None, "any").to_pylist() if row["word"] == "planes")
    assert best["period_a"] < "1900" < best["period_b"]


@pytest.mark.parametrize("measure", MEASURES)
def test_every_measure_of_the_registry_ranks_words_and_is_in_a_profile(store, measure):
    values = store.top(None, PERIODS[1:], by=measure, keep_look_alikes=True)[measure].to_pylist()
    assert len(set(values)) > 1
    assert values == sorted(values, reverse=True)
    assert measure in store.profile("plane", nearest=False)["scores"]
    assert (measure in STORED) == (measure in SCORES.schema.names)


def test_change_is_weighed_among_all_words_of_its_pair_however_a_row_is_asked_for(store):
    rows = store.top(None, PERIODS[1:])
    expected = with_change_by_pair(rows)["change"].to_pylist()
    assert rows["change"].to_pylist() == pytest.approx(expected)
    assert bar_of(rows["p"].to_numpy()) != SIGNIFICANT
    for row in rows.to_pylist()[-2:]:
        assert row["change"] in store.drift(row["word"])["change"].to_pylist()
