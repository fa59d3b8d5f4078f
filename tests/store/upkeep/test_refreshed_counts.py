"""After any history, the `extract` stage leaves the counts, postings and samples of a rebuild."""

import pytest

from tests.store.upkeep.chronicle import Chronicle

DECADES = [*range(1805, 1925, 10)]
CASES = {
    "growing periods": {"years": DECADES, "periods": "10y", "min_count": 6, "max_words": 25, "sample": 3},
    "word list": {
        "years": [1805, 1855, 1905, 1955],
        "periods": "1800-1849,1850-1899,1900-1949",
        "words": ["plane", "bank", "the old", "old river", "zeppelin", "murzu"],
        "where": ["genre=a"],
        "unit": "author",
        "min_count": 3,
        "sample": 8,
    },
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    ("seed", "rounds"), [(0, 1), *(pytest.param(seed, 3, marks=pytest.mark.soak) for seed in (1, 2, 3))]
)
def test_a_refresh_counts_and_draws_what_a_rebuild_does(spark, tmp_path, monkeypatch, case, seed, rounds):
    chronicle = Chronicle(tmp_path, monkeypatch, seed, stages=["extract"], **CASES[case])
    states = [chronicle.check(edits) for edits in chronicle.nights(rounds)]
    assert len({repr(state["usages"]) for state in states}) > 2
