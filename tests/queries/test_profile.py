"""Words' profiles in a real store."""

import numpy as np
import pytest

from tests.queries.stores import PERIODS
from xllexeme import Store


def test_a_profile_agrees_with_the_other_queries(store):
    profile = store.profile("Planes")
    scores, usages = profile["scores"], store.usages("plane").to_pylist()
    assert (profile["turned"], scores["period_a"], scores["period_b"]) == (PERIODS[2], PERIODS[0], PERIODS[2])
    assert {period["period"]: period["count"] for period in profile["periods"]} == store.frequencies("plane")
    by_jsd = store.top(None, by="jsd").to_pylist()
    assert [row["jsd"] for row in by_jsd] == sorted((row["jsd"] for row in by_jsd), reverse=True)
    row = next(row for row in by_jsd if row["word"] == "plane")
    assert {name: scores[name] for name in row} == pytest.approx(row)
    assert all(low <= scores[name] <= high for name, (low, high) in scores["intervals"].items())
    assert np.sum([sense["shares"] for sense in profile["senses"]], axis=0) == pytest.approx([1, 1, 1])
    examples = [usage for sense in profile["senses"] for usage in sense["examples"]]
    assert examples
    assert {(u["text"], u["start"]) for u in examples} <= {(u["text"], u["start"]) for u in usages}
    assert all(
        len(period["nearest"]) == 8 and "plane" not in period["nearest"] for period in profile["periods"]
    )


@pytest.mark.parametrize("name", ["store", "listed"])
def test_the_earliest_usage_need_not_be_sampled_or_in_a_period(built, name):
    earliest = Store.open(built / name).profile("plane", nearest=False)["earliest"]
    assert (earliest["document"], earliest["text"][earliest["start"] : earliest["end"]]) == (
        "first",
        "planes",
    )


def test_frequency_is_per_running_word_even_for_a_word_list(built, store):
    sizes = [sum(Store.open(built / name).snapshot.manifest.tokens.values()) for name in ("store", "listed")]
    assert sizes[0] == sum(store.snapshot.table("frequencies").read()["count"].to_pylist()) == sizes[1] - 5


def test_the_terminal_shows_senses_and_the_turn(cli, built):
    for command in ("drift", "profile"):
        status, output, _ = cli(command, "plane", "--store", built / "store")
        assert (status, "[plane]" in output, "Two [planes] of old wood." in output) == (0, True, True)
        assert ["turned", PERIODS[2]] in [line.split() for line in output.splitlines()]
