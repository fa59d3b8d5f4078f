import json
import shutil

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xllexeme
from tests import corpus
from xllexeme.similarity import PassageSearch
from xllexeme.similarity.search.passages import best_passages
from xllexeme.store.folder import Folder
from xllexeme.store.locks import is_pinned, writer_lock
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.forget import forget
from xllexeme.store.upkeep.vacuum import vacuum
from xllexeme.store.upkeep.verify import find_problems

SECRET, REPRINTED = "The plane hid Quixotic horses.", "She saw the new bank. We went to the old sky."
EXTRA = [
    {"id": "secret", "date": "1950", "text": SECRET},
    {"id": "first", "date": "1850-03-01", "text": f"It was flat. {REPRINTED} He flew."},
    {"id": "reprint", "date": "1951", "text": REPRINTED, "genre": "c"},
]


@pytest.fixture(scope="module")
def original(spark, one_pass_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    corpus.write(folder / "archive", corpus.documents(), files=2)
    corpus.write(folder / "archive", EXTRA, files=3, prefix="extra")
    xllexeme.run(folder / "archive", folder / "store", model=one_pass_model, **corpus.SETTINGS)
    return folder


@pytest.fixture
def store(original, tmp_path):
    return shutil.copytree(original / "store", tmp_path / "store")


def documents_of(search, passage):
    return search.find(passage, 1000)["document"].to_pylist()


def test_a_passage_finds_its_reprints_with_their_places(cli, store, one_pass_model, tmp_path):
    (tmp_path / "passages.txt").write_text(f"{SECRET}\n\n{REPRINTED}\n")
    options = "--store", store, "--model", one_pass_model, "-n", 2, "--format", "json"
    rows = json.loads(cli("similarity", "search", "--file", tmp_path / "passages.txt", *options)[1])
    assert [(row["query"], row["score"] > 0.9995) for row in rows] == [
        (1, True),
        (1, False),
        (3, True),
        (3, True),
    ]
    assert {(row["document"], row["date"]) for row in rows[2:]} == {
        ("first", "1850-03-01"),
        ("reprint", "1951"),
    }
    texts = {document["id"]: document["text"] for document in [*EXTRA, *corpus.documents()]}
    assert all(texts[row["document"]][row["start"] : row["end"]] == row["text"] for row in rows)
    for condition, expected in (("genre=c", ["reprint"]), ("genre=none", [])):
        rows = json.loads(cli("similarity", "search", REPRINTED, "--where", condition, *options)[1])
        assert [row["document"] for row in rows] == expected
    assert "is empty" in cli("similarity", "search", " ", *options)[2]


def test_vectors_outlast_upkeep_and_a_refresh_encodes_only_what_is_new(
    original, store, one_pass_model, tmp_path
):
    first = PassageSearch(store, one_pass_model)
    assert documents_of(first, SECRET)[0] == "secret" and first.encoded > 100
    archive = shutil.copytree(original / "archive", tmp_path / "archive")
    corpus.write(archive, [{"id": "new", "date": "1960", "text": "A cloud hid the pilot."}], prefix="extra")
    xllexeme.run(archive, store)
    del first
    vacuum(store, keep=1)
    second = PassageSearch(store, one_pass_model)
    assert "secret" not in documents_of(second, SECRET)
    assert (documents_of(second, "A cloud hid the pilot.")[0], second.encoded) == ("new", 1)
    assert find_problems(store) == []


def test_forget_removes_a_sentences_vector_too(store, one_pass_model):
    def vectors():
        tables = (pq.read_table(file) for file in store.glob("vectors-*/*.parquet"))
        return sum(table["form"].to_pylist().count("") for table in tables)

    search = PassageSearch(store, one_pass_model)
    assert "secret" in documents_of(search, SECRET)
    forget(store, "secret")
    assert (vectors(), find_problems(store)) == (search.encoded - 1, [])
    for searcher in (
        search,
        PassageSearch(store, one_pass_model),
        PassageSearch(store, one_pass_model, snapshot=1),
    ):
        assert not {"secret", ""} & set(documents_of(searcher, SECRET))
    assert vectors() == search.encoded - 1


def test_a_busy_store_is_searched_and_left_alone(store, one_pass_model, caplog):
    before, search = sorted(store.rglob("*")), PassageSearch(store, one_pass_model)
    with writer_lock(Folder.at(store)):
        assert documents_of(search, SECRET)[0] == "secret"
    assert sorted(store.rglob("*")) == before and "cannot be kept" in caplog.text


def test_the_searched_snapshot_is_pinned_only_during_the_search(store, one_pass_model):
    folder = Folder.at(store)
    number = Snapshot.for_reading(folder).manifest.number
    pinned = []

    def conditions():
        pinned.append(is_pinned(folder, number))
        yield "genre=c"

    search = PassageSearch(store, one_pass_model)
    search.find(REPRINTED, where=conditions())
    assert pinned == [True] and not is_pinned(folder, number)


@given(st.lists(st.integers(1, 6), min_size=1, max_size=6), st.integers(1, 5), st.integers(0, 99))
def test_passages_are_the_best_stay_in_a_document_and_never_overlap(lengths, size, seed):
    owners = np.repeat(np.arange(len(lengths)), lengths)
    scores = np.random.default_rng(seed).uniform(-1, 1, (size, len(owners))).astype(np.float32)
    found = best_passages(scores, owners, 4)
    windows = (scores[:, n : n + size][:, owners[n : n + size] == owners[n]] for n in range(len(owners)))
    assert found[0][0] == pytest.approx(max(window.max(1).mean() for window in windows), abs=1e-5)
    for score, first, stop in found:
        assert owners[first] == owners[stop - 1] and stop - first <= size
        assert score == pytest.approx(scores[:, first:stop].max(1).mean(), abs=1e-5)
    covered = [n for _, first, stop in found for n in range(first, stop)]
    assert len(covered) == len(set(covered))
