"""Senses through a store's life: deepening, rare words, nights, `forget` and `vacuum`."""

import random
import shutil

import pyarrow.compute as pc
import pytest

import xllexeme
from tests import corpus
from tests.store.upkeep.states import about, state_of
from xllexeme import Store
from xllexeme.store.extra_samples import short_keys
from xllexeme.store.upkeep.forget import forget
from xllexeme.store.upkeep.vacuum import vacuum
from xllexeme.store.upkeep.verify import find_problems

SETTINGS = {"periods": corpus.PERIODS, "min_count": 10, "sample": 40}


def document(number, year, **words):
    """Each word stands between neighbours that say its sense, and a number makes each sentence another."""
    chance = random.Random(number)
    lines = [
        f"{' '.join([sense] * 3)} {word} {sense} {sense} {chance.randrange(10**4)}."
        for word, sense in words.items()
    ]
    return {"id": f"d{number}", "date": year, "text": "\n\n".join(lines)}


def documents():
    """A fifth of the later `plane` is new, `cloud` was rare and has changed, and `river` stays as it was."""
    earlier = [document(number, 1850, plane="wood", river="water") for number in range(200)]
    later = [document(n, 1950, plane="wood" if n % 5 else "sky", river="water") for n in range(200, 400)]
    clouds = [document(number, 1850, cloud="green") for number in range(400, 404)]
    return earlier + later + clouds + [document(number, 1950, cloud="money") for number in range(404, 434)]


@pytest.fixture(scope="module")
def built(one_pass_model, tmp_path_factory, spark):
    folder = tmp_path_factory.mktemp("senses")
    corpus.write(folder / "archive", documents())
    words = ["plane", "cloud", "river"]
    xllexeme.run(folder / "archive", folder / "store", model=one_pass_model, words=words, **SETTINGS)
    return folder


@pytest.fixture
def copy(built, tmp_path):
    return shutil.copytree(built, tmp_path / "copy")


def significant(store, **options):
    rows = Store.open(store).emerging(None, **options).to_pylist()
    return {row["word"]: row for row in rows if row["q"] < 0.05}


def test_emerging_has_the_small_sense_and_the_rare_word_with_their_evidence(built):
    store = Store.open(built / "store")
    found = significant(built / "store")
    assert found.keys() == {"plane", "cloud"}
    plane, cloud = found["plane"], found["cloud"]
    assert (plane["kind"], plane["period"], plane["n_before"], plane["label"][:3]) == (
        "new",
        "1900-1999",
        0,
        "sky",
    )
    assert plane["text"][plane["start"] : plane["end"]] == "plane" and "sky" in plane["text"]
    # The deeper sample has three times the usages, while the scored one stays as it was.
    assert plane["n"] / plane["share"] == pytest.approx(120)
    assert store.drift("plane").select(["n_a", "n_b"]).to_pylist() == [{"n_a": 40, "n_b": 40}]
    assert len(store.usages("plane")) == 80
    assert all("sky" in text for text in store.usages("plane", sense=plane["sense"])["text"].to_pylist())
    assert (cloud["n_before"], cloud["n"] / cloud["share"]) == (0, pytest.approx(30))
    assert not len(store.emerging(period=1850))


def test_what_only_the_extra_samples_show_needs_deepen_and_is_no_news(copy):
    xllexeme.run(copy / "archive", copy / "store", deepen=0)
    assert not significant(copy / "store")
    summary = xllexeme.run(copy / "archive", copy / "store", deepen=5)
    assert (summary["encoded"], summary["new_senses"]) == (0, [])
    assert significant(copy / "store").keys() == {"plane", "cloud"}
    assert not significant(copy / "store", since=2)


def test_a_night_keeps_the_ids_tells_the_new_sense_and_equals_a_rebuild(copy, one_pass_model):
    before = significant(copy / "store")
    night = [document(number, 1990, river="pilot") for number in range(500, 650)]
    corpus.write(copy / "archive", night, prefix="night")
    summary = xllexeme.run(copy / "archive", copy / "store")
    after = significant(copy / "store")
    assert {word: after[word]["sense"] for word in before} == {word: before[word]["sense"] for word in before}
    assert significant(copy / "store", since=1).keys() == {"river"}
    assert {row["word"] for row in summary["new_senses"]} == {"river"}
    words = ["plane", "cloud", "river"]
    xllexeme.run(copy / "archive", copy / "rebuilt", model=one_pass_model, words=words, **SETTINGS)
    assert state_of(copy / "store")["novelties"] == about(state_of(copy / "rebuilt")["novelties"])


def test_forget_and_vacuum_leave_the_ids_and_nothing_of_the_document(copy):
    store = Store.open(copy / "store")
    before = significant(copy / "store")["plane"]
    extra = store.snapshot.table("extra_usages").read()
    senses = store.profile("plane")["senses"]
    forget(copy / "store", before["document"])
    vacuum(copy / "store", keep=1, drop_vectors=True, compact=True)
    assert not find_problems(copy / "store")
    store = Store.open(copy / "store")
    gone = set(short_keys(extra)) - set(short_keys(store.snapshot.table("extra_usages").read()))
    assert gone
    for table, column in (("senses", "usages"), ("novelties", "typical")):
        assert gone.isdisjoint(pc.list_flatten(store.snapshot.table(table).read()[column]).to_pylist())
    after = significant(copy / "store")["plane"]
    assert after["sense"] == before["sense"] and after["document"] != before["document"]
    assert [sense["sense"] for sense in store.profile("plane")["senses"]] == [s["sense"] for s in senses]
