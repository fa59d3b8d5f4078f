"""A whole run on real Spark, and the queries on its store."""

import csv
import io
import json
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import torch
from safetensors.torch import load_file, save_file
from scipy.spatial.distance import cdist

import xllexeme
from tests import corpus
from tests.corpus import SETTINGS, assert_same, contents
from tests.models import save_tiny_model
from xllexeme import Encoder, Store, UserError
from xllexeme.store import shards as index


@pytest.fixture(scope="module")
def built(spark, one_pass_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    archive = corpus.write(folder / "archive", corpus.documents(), files=3)
    return (
        archive,
        folder / "store",
        xllexeme.run(archive, folder / "store", model=one_pass_model, **SETTINGS),
    )


@pytest.fixture
def copy(built, tmp_path):
    return shutil.copytree(built[1], tmp_path / "store")


def spans_of(rows):
    return [(row["text"], row["start"], row["end"]) for row in rows]


def test_a_first_run_reports_its_work(built):
    summary = built[2]
    assert (summary["documents"], summary["files_read"], summary["rejected"]) == (24, 3, [])
    # The airfield's words are frequent only in the later period, so they have senses and no scores.
    unscored = sum(len(Store.open(built[1]).usages(word)) for word in corpus.AIRFIELD)
    assert summary["encoded"] == summary["usages"] == len(contents(built[1])[1]) + unscored
    assert summary["reused"] == 0 < summary["tokens"]


def test_the_changed_word_is_significant(built):
    rows = {row["word"]: row for row in Store.open(built[1]).top(all=True).to_pylist()}
    assert rows["plane"]["shift"] > rows["horse"]["shift"]
    assert rows["plane"]["q"] < 0.05 < rows["horse"]["q"]
    assert "pilot" not in rows


@pytest.mark.parametrize("kind", ["one_pass_model", "marked_model"])
def test_apd_is_the_double_sum_over_the_shown_usages(built, copy, kind, request):
    model = request.getfixturevalue(kind)
    xllexeme.run(built[0], copy, model=model, vector_bits=16)
    store = Store.open(copy)
    encoder = Encoder.load(model)
    sides = [encoder.encode(spans_of(store.usages("horses", year).to_pylist())) for year in (1850, 1950)]
    (row,) = store.drift("HORSE").to_pylist()
    assert (row["word"], row["n_a"], row["n_b"]) == ("horse", 12, 12)
    assert row["apd"] == pytest.approx(cdist(*sides, "cosine").mean(), abs=1e-4)


def test_partitioning_and_format_do_not_change_the_results(built, one_pass_model, tmp_path):
    rows = corpus.documents()[::-1]
    archive = corpus.write(tmp_path / "archive", rows[:17], files=7)
    pq.write_table(pa.Table.from_pylist(rows[17:]), archive / "more.parquet")
    xllexeme.run(archive, tmp_path / "store", model=one_pass_model, **SETTINGS)
    assert_same(contents(tmp_path / "store"), contents(built[1]))


def test_other_weights_at_the_same_path_get_new_vectors(built, copy, one_pass_model, tmp_path):
    model = shutil.copytree(one_pass_model, tmp_path / "model")
    assert xllexeme.run(built[0], copy, model=model)["encoded"] == 0
    save_tiny_model(model, seed=1)
    with pytest.raises(UserError, match="not the model that made these vectors"):
        Store.open(copy).similar("a <t>plane</t>")
    assert xllexeme.run(built[0], copy)["encoded"] == built[2]["usages"]
    assert Store.open(copy).drift("plane")["apd"] != Store.open(built[1]).drift("plane")["apd"]
    assert xllexeme.run(built[0], copy, model=one_pass_model)["encoded"] == 0


def test_a_deeper_sample_extends_the_smaller_one(built, copy):
    summary = xllexeme.run(built[0], copy, sample=20)
    assert (summary["files_read"], summary["reused"]) == (0, built[2]["usages"])
    samples = (Store.open(store).usages("plane", 1850) for store in (copy, built[1]))
    # More usages may divide into other senses.
    deep, shallow = (sample.drop_columns("sense").to_pylist() for sample in samples)
    assert (len(deep), deep[:12]) == (20, shallow)


def test_a_non_finite_vector_never_reaches_the_store(built, copy, one_pass_model, tmp_path):
    model = shutil.copytree(one_pass_model, tmp_path / "model")
    weights = {name: tensor.clone() for name, tensor in load_file(model / "model.safetensors").items()}
    weights["embeddings.LayerNorm.bias"][0] = torch.nan
    save_file(weights, model / "model.safetensors")
    before = set(copy.glob("vectors-*/*.parquet"))
    with pytest.raises(UserError, match=r"^the model gave a vector that is not finite"):
        xllexeme.run(built[0], copy, model=model)
    assert set(copy.glob("vectors-*/*.parquet")) == before
    assert_same(contents(copy), contents(built[1]))


def test_a_repeated_sentence_counts_once_for_the_earliest_document(spark, tmp_path):
    texts = [
        ("b", 1850, "A horse ran.  A horse\nran."),
        ("a", 1851, "A horse ran."),
        ("c", 1950, "A horse ran."),
    ]
    archive = corpus.write(tmp_path / "a", [{"id": i, "date": d, "text": t} for i, d, t in texts], files=3)
    xllexeme.run(archive, tmp_path / "s", stages=["extract"], periods=corpus.PERIODS, min_count=1)
    rows = Store.open(tmp_path / "s").usages("horse").to_pylist()
    assert [(row["document"], row["text"]) for row in rows] == [("b", "A horse ran."), ("c", "A horse ran.")]


def test_a_word_list_with_a_missing_period_twin_ids_and_bad_documents(spark, one_pass_model, tmp_path, cli):
    early = [
        {"id": "x", "date": 1850, "text": "=SUM(R&D) and/or Straße. A plane."},
        {"id": "n", "text": "Undated."},
    ]
    late = [
        {"id": "x", "date": 1950, "text": "R&D and/or Straße here."},
        {"id": "y", "date": 2050, "text": "R&D plane."},
    ]
    archive = corpus.write(tmp_path / "a", early + late, files=2)
    store = tmp_path / "s"
    (archive / "1850.txt").write_bytes(b"caf\xe9")
    words = "R&D,and/or,Straße,plane"
    summary = xllexeme.run(archive, store, model=one_pass_model, periods="100y", min_count=1, words=words)
    assert (summary["documents"], sum(summary["rejected_by_kind"].values())) == (3, 2)
    assert {row["word"] for row in Store.open(store).top(all=True).to_pylist()} == set(words.split(","))
    (row,) = Store.open(store).drift("plane").to_pylist()
    assert (row["period_a"], row["period_b"], row["p"], row["shift"]) == (
        "1800-1899",
        "2000-2099",
        None,
        None,
    )
    shown = list(csv.DictReader(io.StringIO(cli("usages", "r&d", "--store", store, "--format", "csv")[1])))
    assert [row["document"] for row in shown] == ["x", "x", "y"]
    assert shown[0]["text"].startswith("'=SUM")


def test_metadata_filters_and_units(built, copy):
    assert {
        dict(m)["genre"] for m in Store.open(copy).usages("plane", where="Genre=A")["metadata"].to_pylist()
    } == {"a"}
    summary = xllexeme.run(built[0], copy, where="genre=b")
    assert (summary["files_read"], summary["left_out"]["filtered_out"]) == (0, 12)
    xllexeme.run(built[0], copy, where=None, unit="genre")
    assert Store.open(copy).top()["change"].null_count == len(Store.open(copy).top())
    with pytest.raises(UserError, match=r"no document has the field 'genr' \(did you mean genre"):
        xllexeme.run(built[0], copy, unit="genr")


def test_a_mixed_archive_keeps_languages_apart(spark, tmp_path):
    texts = [("en", "The gifts came."), ("German", "Die Gifte kamen.")]
    rows = [
        {"date": year, "lang": language, "text": text} for year in (1850, 1950) for language, text in texts
    ]
    settings = {"language_field": "lang", "min_count": 1, "periods": "100y", "stages": ["extract"]}
    xllexeme.run(corpus.write(tmp_path / "a", rows), tmp_path / "s", **settings)
    store = Store.open(tmp_path / "s")
    assert [set(store.usages(word)["text"].to_pylist()) for word in ("gift", "Gift@de")] == [
        {t} for _, t in texts
    ]


def test_beyond_ten_periods_other_pairs_are_tested_when_asked(spark, one_pass_model, tmp_path):
    rows = [corpus.document(f"d{n}", 1840 + 10 * (n % 12)) for n in range(60)]
    archive = corpus.write(tmp_path / "a", rows)
    store = tmp_path / "s"
    xllexeme.run(archive, store, model=one_pass_model, periods="10y", words="plane,horse", min_count=5)
    drift = Store.open(store).drift("plane")
    assert (len(drift), len(drift) - drift["p"].null_count, drift["shift"].null_count) == (66, 12, 0)
    asked = Store.open(store).top(between=(1930, 1860))
    xllexeme.run(archive, store, periods="1860-1869,1930-1939")
    assert asked["p"].null_count == 0
    assert asked.equals(Store.open(store).top())


@pytest.mark.parametrize("quantised", [False, True])
def test_similar_finds_the_exact_neighbours(built, copy, one_pass_model, quantised, monkeypatch):
    if quantised:
        monkeypatch.setattr(index, "FLAT_UP_TO", 50)
        monkeypatch.setattr(index, "SHARD_VECTORS", 64)
        assert xllexeme.run(None, copy, stages=["index"], rebuild_index=True)["shards_built"] > 4
    store = Store.open(copy)
    encoder = Encoder.load(one_pass_model)
    usages = contents(copy)[1]
    assert store.status()["index"]["recall"] >= 0.95
    assert store.status()["index"]["kind"] == ("PCA,IVF,SQ4" if quantised else "flat")
    query = encoder.encode([("the pilot plane landed", 10, 15)])
    exact = np.sort(1 - cdist(query, encoder.encode(spans_of(usages)), "cosine")[0])[::-1]
    found = store.similar("the pilot <t>plane</t> landed", 5).to_pylist()
    expected = 1 - cdist(query, encoder.encode(spans_of(found)), "cosine")[0]
    np.testing.assert_allclose([row["similarity"] for row in found], expected, atol=5e-3)
    np.testing.assert_allclose(expected, exact[:5], atol=5e-3)
    narrowed = store.similar("a <t>plane</t>", 30, period=1850, where="genre=a").to_pylist()
    assert [(row["period"], dict(row["metadata"])["genre"]) for row in narrowed] == [("1800-1899", "a")] * 30


def test_stages_one_by_one_equal_a_run(built, one_pass_model, tmp_path, cli):
    store = tmp_path / "store"
    assert cli("extract", built[0], "--store", store, *corpus.FLAGS, "--model", one_pass_model)[0] == 0
    assert "xllexeme encode" in cli("score", "--store", store)[2]
    assert [cli(stage, "--store", store)[0] for stage in ("encode", "score", "index")] == [0, 0, 0]
    assert_same(contents(store), contents(built[1]))
    cli("extract", built[0], "--store", store, "--sample", 6)
    assert_same(contents(store), contents(built[1]))


def test_queries_print_tables_and_json(built, cli):
    store = ["--store", built[1]]
    (row,) = json.loads(cli("top", *store, "-n", 1, "--by", "apd", "--format", "json")[1])
    assert list(row)[:11] == [
        "word",
        "period_a",
        "period_b",
        "n_a",
        "n_b",
        "apd",
        "prt",
        "shift",
        "change",
        "p",
        "q",
    ]
    assert "1800-1899: 12 of 36" in cli("usages", "plane", *store)[1]
    assert cli("drift", "plane", *store)[1].split()[:4] == ["shift", "usages", "1800-1899", "1900-1999"]
    assert json.loads(cli("status", *store, "--format", "json")[1])["documents"] == 24
    assert "[plane]" in cli("similar", "The sky pilot <t>plane</t> landed.", *store)[1]


def test_plan_counts_what_a_run_encodes(built, one_pass_model, cli):
    planned = json.loads(
        cli("plan", built[0], *corpus.FLAGS, "--model", one_pass_model, "--format", "json")[1]
    )
    assert (planned["usages"], planned["periods"]) == (built[2]["usages"], built[2]["periods"])
    assert planned["tokens"] == pytest.approx(built[2]["tokens"], rel=0.05)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["drift", "plain"], "did you mean plane"),
        (["export", "--words", "pilot", "--out", "{}/out"], "was not sampled"),
        (["top", "--between", "1700", "1950"], "there is no period 1700"),
        (["top", "--snapshot", "9"], "there is no snapshot 9"),
        (["similar", "no marker"], "mark one word"),
        (["run", "{}", "--periods", "1700-1799,1800-1899"], "fewer than two periods"),
        (["run", "{}", "--words", "hors"], "did you mean horse"),
        (["run", "{}", "--min-count", "999"], "lower --min-count"),
    ],
)
def test_bad_requests_get_one_line(built, copy, cli, arguments, message):
    status, output, said = cli(*(argument.format(built[0]) for argument in arguments), "--store", copy)
    assert (status, output) == (2, "")
    assert message in said.splitlines()[-1]
