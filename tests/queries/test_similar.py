"""Searching a real store, and setting one word beside another."""

import json

import pytest


def test_another_language_is_searched_and_set_beside(cli, built, store):
    assert set(store.similar("an old <t>horse</t>", language="German")["word"].to_pylist()) <= {
        "Pferd@de",
        "fressen@de",
        "der@de",
    }
    arguments = ["drift", "horse", "--store", built / "store", "--format", "json", "--beside"]
    rows = json.loads(cli(*arguments, "Pferd@de")[1])
    assert [row["word"] for row in rows] == ["horse"] * 3 + ["Pferd@de"] * 3
    assert min(row["apart_a"] for row in rows) > 0.01
    assert json.loads(cli(*arguments, "horse", "--beside-store", built / "store")[1])[0][
        "apart_b"
    ] == pytest.approx(0, abs=1e-6)
