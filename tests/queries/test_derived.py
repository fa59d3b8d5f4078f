"""Queries give the same answers from the derived tables as they do the slow way."""

import json
import random
import shutil
from itertools import product

import numpy as np
import pytest
from scipy.stats import false_discovery_control

import xllexeme
from tests import corpus
from xllexeme import Store, UserError
from xllexeme.queries import all_usages, ranker
from xllexeme.store.data_files import TableFolder

DERIVED = ("wordings", "remarks", "postings", "vocabulary", "means", "styles")
WORDS = ["".join(letters) for letters in product("gkptv", "ai", "gkptv", "aiy")]
# In how many of the later documents each new word is. Those of one author are consecutive.
NEW = {"radio": 12, "jazz": 10, "radar": 8, "Zeppelin": 9}


def document(number):
    """Later sentences have an opening that moves every word alike, and later documents have new words."""
    chance = random.Random(number)
    turn, late = divmod(number, 2)
    lines = ["sky cloud pilot " * 3 * late + " ".join(chance.sample(WORDS, 5)) for _ in range(40)]
    lines += [f"a {word}, {word}, {word} {number}" for word in NEW if late and turn < NEW[word]]
    lines += [f"a quill {chance.choice(WORDS)} {number}"] * (not late)
    lines += [f"a tango, tango, tango {number}"] * (late and turn % 5 == 0)
    author = "one" if turn < 10 else f"author{turn}"
    text = ".\n\n".join(lines)
    return {"id": f"d{number}", "date": 1850 + 100 * late + turn % 3, "author": author, "text": text}


def without_derived(store):
    slow = Store.open(store.snapshot.folder.location)
    for name in DERIVED:
        slow.snapshot.drop(name)
    return slow


@pytest.fixture(scope="module")
def stores(spark, one_pass_model, tmp_path_factory):
    """The store has layers, a copy, a part that is gone, and documents in no period. Then it gets units."""
    folder = tmp_path_factory.mktemp("derived")
    rows = [document(number) for number in range(60)]
    odd = [{"id": "old", "date": 1700, "text": "🐎 One radio, one ferry.", "author": "nobody"}]
    archive = corpus.write(folder / "archive", rows[:50] + odd)
    corpus.write(archive, [{"id": "gone", "date": 1600, "text": "A radio and a barge."}], prefix="gone")
    settings = {"model": one_pass_model, "match": "form", "periods": corpus.PERIODS, "sample": 20}
    settings |= {"min_count": 5, "stages": ["extract", "encode", "score"]}
    xllexeme.run(archive, folder / "store", **settings)
    (archive / "gone0.jsonl").unlink()
    corpus.write(archive, [*rows[50:], rows[1]], prefix="more")
    xllexeme.run(archive, folder / "store", **settings)
    plain = Store.open(folder / "store")
    xllexeme.run(archive, folder / "units", **settings, unit="author", max_words=2)
    return {"plain": plain, "units": Store.open(folder / "units")}


QUERIES = {
    "top": lambda store: store.top(7).to_pylist(),
    "any": lambda store: store.top(7, "any").to_pylist(),
    "all": lambda store: store.top(all=True).to_pylist(),
    "drift": lambda store: store.drift("GAGA").to_pylist(),
    "profile": lambda store: store.profile("gaga"),
    "turnover": lambda store: store.turnover(None).to_pylist(),
    "usages": lambda store: store.usages("gaga").to_pylist(),
    "every usage": lambda store: store.usages("gaga", all=True).to_pylist(),
    "some usages": lambda store: store.usages("Radio", 1950, "author=one", all=True).to_pylist(),
    "status": lambda store: store.status(),
}


@pytest.mark.parametrize("query", QUERIES)
def test_a_query_needs_no_derived_table(stores, query):
    answer = QUERIES[query](stores["plain"])
    assert answer
    assert answer == QUERIES[query](without_derived(stores["plain"]))


@pytest.mark.parametrize("between", [None, "any", (1850, 1950)])
def test_the_first_rows_are_those_of_the_whole_ranking(stores, between):
    every = stores["plain"].top(None, between).to_pylist()
    assert [row["flag"] for row in every].count("style") > len(WORDS) / 2
    for n in (1, 5, 40, 1000):
        assert stores["plain"].top(n, between).to_pylist() == every[:n]
    if between != "any":
        assert stores["plain"].top(all=True).to_pylist() == every


def test_q_is_benjamini_hochberg_over_the_pair(stores, store):
    for opened in (stores["plain"], store):
        rows = [row for row in opened.top(all=True).to_pylist() if row["p"] is not None]
        for pair in {(row["period_a"], row["period_b"]) for row in rows}:
            p, q = np.array([[r["p"], r["q"]] for r in rows if (r["period_a"], r["period_b"]) == pair]).T
            assert q == pytest.approx(false_discovery_control(p))


def test_turnover_counts_a_copy_once_and_an_author_once(stores):
    def found(store, n):
        return [(row["word"], row["units"], row["flag"]) for row in store.turnover(n).to_pylist()]

    assert {("radio", 12, None), ("zeppelin", 9, "name")} < set(found(stores["plain"], None))
    assert found(stores["plain"], 2) == found(without_derived(stores["plain"]), 2)
    every = found(stores["units"], None)
    assert {("radio", 3, None), ("jazz", 1, "document"), ("tango", 5, None)} < set(every)
    assert every == found(without_derived(stores["units"]), None)
    for n in (1, 4, 5):
        assert found(stores["units"], n) == [*every[:n], ("quill", 21, None)]


def test_all_gives_every_occurrence_of_any_word(stores, cli):
    store = stores["plain"]
    rows = store.usages("radio", all=True).to_pylist()
    assert [(row["document"], row["period"]) for row in rows[:7]] == [
        ("old", None),
        *[("d1", "1900-1999")] * 6,
    ]
    assert [row["text"][row["start"] : row["end"]] for row in rows] == ["radio"] * 40
    assert store.usages("radio", all=True).schema == store.usages("gaga").schema
    assert (
        len(store.usages("radio", 1850, all=True)) == len(store.usages("radio", where="id=x", all=True)) == 0
    )
    arguments = ["usages", "Ferry", "--all", "--store", store.snapshot.folder.location]
    assert "one [ferry]." in cli(*arguments)[1]
    assert json.loads(cli(*arguments, "--format", "json")[1])[0]["metadata"]["author"] == "nobody"
    assert "did you mean author" in cli(*arguments, "--where", "autor=one")[2]
    for opened in (store, without_derived(store)):
        with pytest.raises(UserError, match="'barge' is not in the archive"):
            opened.usages("barge", all=True)


def test_all_finds_forms_other_languages_and_words_that_are_not_listed(built, store):
    listed = Store.open(built / "listed")
    for word, count in {"planes": 145, "carpenters": None, "songs": 48}.items():
        texts = [opened.usages(word, all=True)["text"].to_pylist() for opened in (store, listed)]
        assert texts[0] == texts[1]
        assert count in (len(texts[0]), None)
    assert len(store.usages("pferd", all=True)) == 24
    assert listed.usages("Old wood", all=True)["document"].to_pylist() == ["first"]


@pytest.mark.parametrize("where", [(), "author=one"])
def test_all_refuses_more_than_its_limit(stores, monkeypatch, where):
    monkeypatch.setattr(all_usages, "MOST_USAGES", 15)
    with pytest.raises(UserError, match="over 15 usages"):
        stores["plain"].usages("radio", where=where, all=True)
    assert len(stores["plain"].usages("radio", where="year=1951", all=True)) == 12


def test_a_forgotten_document_is_in_no_answer(stores, cli, tmp_path):
    shutil.copytree(stores["plain"].snapshot.folder.location, tmp_path / "store")
    assert cli("forget", "d3", "--store", tmp_path / "store")[0] == 0
    store = Store.open(tmp_path / "store")
    before = stores["plain"].usages("radio", all=True).to_pylist()
    assert store.usages("radio", all=True).to_pylist() == [row for row in before if row["document"] != "d3"]
    assert store.status()["documents"] == stores["plain"].status()["documents"] - 1
    assert {row["word"]: row["units"] for row in store.turnover().to_pylist()}["radio"] == 11
    assert store.profile("gaga")["earliest"] == stores["plain"].profile("gaga")["earliest"]


def test_a_rare_word_costs_only_its_sentence(stores, monkeypatch):
    taken = []
    take = TableFolder.take

    def counting(table, name, rows, *others, **options):
        taken.append(len(rows))
        return take(table, name, rows, *others, **options)

    monkeypatch.setattr(TableFolder, "take", counting)
    stores["plain"].usages("ferry", all=True)
    assert taken == [1]


def test_a_word_may_be_rare_in_one_part_and_frequent_in_another(stores):
    store = stores["plain"]
    postings = store.snapshot.table("postings").read()
    placed = set(postings.filter(postings["usage_rows"].is_valid())["word"].to_pylist())
    searched = set(postings.filter(postings["usage_rows"].is_null())["word"].to_pylist())
    assert placed & searched
    for word in sorted(placed & searched)[:5]:
        for filters in ({}, {"period": 1950}, {"where": "author=one"}):
            found = store.usages(word, all=True, **filters)
            assert found == without_derived(store).usages(word, all=True, **filters)


@pytest.mark.parametrize("periods", [12, 42])
def test_a_word_of_many_periods_has_all_its_pairs(spark, one_pass_model, tmp_path, periods):
    rows = [corpus.document(f"d{n}", 1880 + n % periods, sentences=2) for n in range(3 * periods)]
    settings = {"periods": "1y", "min_count": 3, "words": ["plane"], "stages": ["extract", "encode", "score"]}
    xllexeme.run(corpus.write(tmp_path / "a", rows), tmp_path / "store", model=one_pass_model, **settings)
    store = Store.open(tmp_path / "store")
    pairs = {(row["period_a"], row["period_b"]): row for row in store.drift("plane").to_pylist()}
    assert len(pairs) == len(store.top(all=True)) == periods * (periods - 1) // 2
    untested = pairs["1882", "1890"]
    [tested] = store.top(1, (1882, 1890)).to_pylist()
    assert (untested["p"], tested["p"] > 0) == (None, True)
    for name in ("n_a", "n_b", "apd", "prt", "shift"):
        assert untested[name] == pytest.approx(tested[name], abs=1e-6)
    assert store.profile("plane")["matrices"]["shift"][10][2] == untested["shift"]


@pytest.mark.parametrize("periods", [12, 42])
def test_the_strongest_pairs_are_found_a_few_words_at_a_time(
    spark, one_pass_model, tmp_path, monkeypatch, periods
):
    rows = [corpus.document(f"d{n}", 1880 + n % periods, sentences=4) for n in range(3 * periods)]
    settings = {"periods": "1y", "min_count": 3, "max_words": 4, "stages": ["extract", "encode", "score"]}
    xllexeme.run(corpus.write(tmp_path / "a", rows), tmp_path / "store", model=one_pass_model, **settings)
    store = Store.open(tmp_path / "store")
    at_once = {by: store.top(None, "any", by).to_pylist() for by in ("change", "apd", "shift")}
    assert len(at_once["change"]) > 1
    for by in ("apd", "shift"):
        for row in at_once[by]:
            assert row[by] == max(pair[by] for pair in store.drift(row["word"]).to_pylist())
    monkeypatch.setattr(ranker, "_PAIRS_AT_ONCE", 1)
    assert {by: store.top(None, "any", by).to_pylist() for by in at_once} == at_once
