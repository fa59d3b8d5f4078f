"""Exports of a real store."""

import csv

import numpy as np
import pyarrow.parquet as pq

from tests.queries.stores import FORMULA, PERIODS
from xllexeme import Encoder
from xllexeme.datasets.wug import read_uses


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
    # A stored number has 8 bits, so it is off by up to half a step of its vector's largest number over 127.
    errors = np.abs(np.load(tmp_path / "vectors.npy") - expected).max(axis=1)
    assert (errors < np.abs(expected).max(axis=1) / 200).all()
    scores = pq.read_table(tmp_path / "scores.parquet").drop_columns("model").to_pylist()
    every = store.top(all=True).drop_columns("model").to_pylist()
    assert scores == [row for row in every if row["word"] in ("horse", "plane")]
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


def test_exports_have_the_senses_of_the_queries(store, tmp_path):
    store.export(tmp_path, ["senses", "usages", "vectors"], ["plane"])
    usages = store.usages("plane")
    assert pq.read_table(tmp_path / "vectors.parquet")["sense"] == usages["sense"]
    with (tmp_path / "wug" / "senses" / "plane.csv").open() as file:
        clusters = {row["identifier"]: int(row["cluster"]) for row in csv.DictReader(file, delimiter="\t")}
    assert list(clusters) == list(read_uses(tmp_path / "wug" / "data" / "plane" / "uses.csv"))
    assert list(clusters.values()) == usages["sense"].to_pylist()
    store.export(tmp_path, ["senses"], ["plane", "radio", "pilot"])
    rows = pq.read_table(tmp_path / "senses.parquet").to_pylist()
    for word in ("plane", "radio", "pilot"):
        assert [(row["sense"], row["share"], row["per_million"]) for row in rows if row["word"] == word] == [
            (sense["sense"], *numbers)
            for sense in store.profile(word, nearest=False)["senses"]
            for numbers in zip(sense["shares"], sense["per_million"], strict=True)
        ]
