"""Rankings, profiles and exports of a real store."""

import csv
import json
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.report.conftest import FORMULA, PERIODS
from xllexeme import Encoder, Store
from xllexeme.common.columns import with_column
from xllexeme.datasets.wug import read_uses
from xllexeme.queries.ranking import ranked
from xllexeme.store import shards as index


def test_a_look_alike_ranks_by_a_quarter_of_its_change(store):
    rows = store.top(4)
    for name, values in {"change": [0.8, 0.3, 0.1, -0.2], "flag": ["name", None, None, "name"]}.items():
        rows = with_column(rows, name, pa.array(values))
    order = [ranked(rows, "change", store.snapshot, lower)["change"].to_pylist() for lower in (True, False)]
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


def test_a_profile_agrees_with_the_other_queries(store):
    profile = store.profile("Planes")
    scores, usages = profile["scores"], store.usages("plane").to_pylist()
    assert (profile["turned"], scores["period_a"], scores["period_b"]) == (PERIODS[2], PERIODS[0], PERIODS[2])
    assert {own["period"]: own["count"] for own in profile["periods"]} == store.frequencies("plane")
    by_jsd = store.top(None, by="jsd").to_pylist()
    assert [row["jsd"] for row in by_jsd] == sorted((row["jsd"] for row in by_jsd), reverse=True)
    row = next(row for row in by_jsd if row["word"] == "plane")
    assert {name: scores[name] for name in row} == pytest.approx(row)
    assert all(low <= scores[name] <= high for name, (low, high) in scores["intervals"].items())
    assert np.sum([sense["shares"] for sense in profile["senses"]], axis=0) == pytest.approx([1, 1, 1])
    examples = [usage for sense in profile["senses"] for usage in sense["examples"]]
    assert examples
    assert {(u["text"], u["start"]) for u in examples} <= {(u["text"], u["start"]) for u in usages}
    assert all(len(own["nearest"]) == 8 and "plane" not in own["nearest"] for own in profile["periods"])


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


def test_words_that_appear_and_disappear(store):
    found = {
        row["word"]: (row["trend"], row["count_a"], row["count_b"], row["units"])
        for row in store.turnover().to_pylist()
    }
    assert (found["radio"], found["coach"]) == (("appears", 0, 16, 16), ("disappears", 16, 0, 16))
    assert "plane" not in found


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


def test_a_filtered_search_looks_in_every_list():
    vectors = np.random.default_rng(0).standard_normal((3000, 16)).astype(np.float32)
    shard, among = index.fill(index.train(vectors, 3000, None), vectors, None)[0], np.arange(3000) % 1000 == 7
    shard.nprobe = 1
    assert sorted(row for _, row in index.search(shard, vectors[0], 5, among)) == [7, 1007, 2007]


def test_the_terminal_shows_senses_and_the_turn(cli, built):
    for command in ("drift", "profile"):
        status, output, _ = cli(command, "plane", "--store", built / "store")
        assert (status, "[plane]" in output, "Two [planes] of old wood." in output) == (0, True, True)
        assert ["turned", PERIODS[2]] in [line.split() for line in output.splitlines()]


def test_exports_hold_what_the_store_holds(cli, built, store, one_pass_model, tmp_path):
    arguments = ["export", "--store", built / "store", "--out", tmp_path, "--words", "Horses,plane"]
    assert cli(*arguments, "--", "matrices", "usages", "vectors")[0] == 0
    arrays, plane = np.load(tmp_path / "matrices.npz"), store.drift("plane").to_pylist()
    assert (arrays["words"].tolist(), arrays["periods"].tolist()) == (["horse", "plane"], PERIODS)
    assert arrays["shift"][1, 2, 0] == arrays["shift"][1, 0, 2] == plane[1]["shift"]
    with (tmp_path / "scores.csv").open() as file:
        assert [float(row["apd"]) for row in csv.DictReader(file)] == pq.read_table(
            tmp_path / "scores.parquet"
        )["apd"].to_pylist()
    rows = pq.read_table(tmp_path / "vectors.parquet").to_pylist()
    expected = Encoder.load(one_pass_model).encode((row["text"], row["start"], row["end"]) for row in rows)
    np.testing.assert_allclose(np.load(tmp_path / "vectors.npy"), expected, atol=0.01)
    file = tmp_path / "wug" / "data" / "horse" / "uses.csv"
    uses = read_uses(file).values()
    assert len(uses) == len(store.usages("horse"))
    assert {text[start:end] for (text, start, end), _ in uses} == {"horse", "horses"}
    cells = file.read_text().replace("\n", "\t").split("\t")
    assert {cell[:2] for cell in cells if FORMULA in cell} == {"'="}


def test_an_export_replaces_only_its_own_files(cli, built, tmp_path):
    arguments = ["export", "--store", built / "store", "-n", 2, "--out", tmp_path]
    (tmp_path / "vectors.npy").write_text("mine")
    assert [cli(*arguments, kind)[0] for kind in ("matrices", "matrices", "usages")] == [0, 0, 0]
    assert "may hold judgments" in cli(*arguments, "usages")[2]
    assert "not written by xllexeme" in cli(*arguments, "vectors")[2]
    assert (tmp_path / "vectors.npy").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["top", "--between", "1750"], "two different periods"),
        (["top", "--between", "1750", "1850", "1950"], "two different periods"),
        (["profile", "coach", "--between", "1750", "1950"], "not frequent enough in 1700-1799 and 1900-1999"),
        (["similar", "a <t>horse</t>", "--language", "fr"], "only in de, en"),
        (["drift", "plane", "--beside-store", "x"], "needs --beside"),
        (["export", "matrix", "--out", "x"], "did you mean matrices"),
        (["report", "--pages", "-1", "--out", "x"], "cannot be negative"),
        (["report", "--out", __file__], "is a file"),
    ],
)
def test_bad_requests_are_named(cli, built, arguments, message):
    status, _, errors = cli(*arguments, "--store", built / "store")
    assert (status, message in errors) == (2, True)
