"""Running again: only what changed, and nothing lost."""

import os
import random
import shutil

import pytest

import xllexeme
from tests import corpus
from tests.corpus import SETTINGS, assert_same, contents
from xllexeme import Store, UserError
from xllexeme.pipeline import job
from xllexeme.pipeline.stages import STAGES
from xllexeme.store.folder import Folder
from xllexeme.store.locks import writer_lock


@pytest.fixture
def run(spark, one_pass_model, tmp_path):
    def run(archive=tmp_path / "archive", store=tmp_path / "store", **options):
        return xllexeme.run(archive, store, **{"model": one_pass_model, **SETTINGS, **options})

    return run


@pytest.fixture
def archive(tmp_path):
    return corpus.write(tmp_path / "archive", corpus.documents(), files=6)


@pytest.fixture
def store(run, archive, tmp_path):
    run()
    return tmp_path / "store"


def edit_at_random(archive, chance, step):
    files = sorted(archive.glob("*.jsonl"))
    for number, action in enumerate(chance.choices(["add", "reprint", "edit", "move", "delete"], k=3)):
        name = f"{step}-{number}-"
        chosen = files.pop(chance.randrange(len(files)))
        fresh = [corpus.document(f"n{name}{n}", chance.randrange(1800, 2000)) for n in range(3)]
        if action == "add":
            corpus.write(archive, fresh, prefix=name)
        elif action == "reprint":
            corpus.write(
                archive, [chance.choice(corpus.documents()) | {"id": f"r{name}", "date": "1805"}], prefix=name
            )
        elif action == "edit":
            chosen.write_text(chosen.read_text().replace("river", "water", 2))
        elif action == "move":
            chosen.rename(archive / f"moved{name}.jsonl")
        elif len(files) > 4:
            chosen.unlink()


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(1, 6))])
def test_any_history_gives_a_fresh_builds_results(run, archive, store, tmp_path, seed):
    chance = random.Random(seed)
    for step in range(3):
        edit_at_random(archive, chance, step)
        refreshed = run()
        fresh = run(store=tmp_path / f"fresh{step}")
        assert refreshed["documents"] == fresh["documents"]
        assert refreshed["encoded"] < fresh["encoded"] / 2
        assert_same(contents(store), contents(tmp_path / f"fresh{step}"))


def test_no_change_starts_no_spark_and_publishes_nothing(run, store, monkeypatch):
    monkeypatch.delattr(job, "spark_context")
    summary = run()
    assert [summary[key] for key in ("snapshot", "files_read", "encoded", "tokens")] == [1, 0, 0, 0]
    assert summary["reused"] == summary["usages"]


def test_only_what_a_new_file_touches_is_redone(run, archive, store):
    run(sample=100)
    corpus.write(archive, [{"id": "new", "date": "1950", "text": "Horses, horses!"}], prefix="new")
    summary = run(sample=100)
    assert [summary[key] for key in ("files_read", "encoded", "scores_computed", "shards_built")] == [
        1,
        2,
        1,
        1,
    ]
    assert (
        Store.open(store, 2).drift("horse")["n_b"][0].as_py(),
        Store.open(store).drift("horse")["n_b"][0].as_py(),
    ) == (36, 38)
    moved = [
        row["word"]
        for row in Store.open(store).top(all=True, by="apd", since=2).to_pylist()
        if row["apd"] != row["apd_before"]
    ]
    assert moved == ["horse"]


def test_an_edit_that_keeps_size_and_time_is_noticed(run, archive, store):
    file = archive / "texts0.jsonl"
    stat = file.stat()
    file.write_text(file.read_text().replace("river", "water"))
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert run()["files_read"] == 1


def test_append_deletes_nothing(run, archive, store, tmp_path):
    corpus.write(archive / "monday", [corpus.document("m", 1950)])
    (archive / "texts0.jsonl").rename(tmp_path / "aside")
    assert run(archive / "monday", append=True)["documents"] == 25
    (tmp_path / "aside").rename(archive / "texts0.jsonl")
    for name in ("tuesday", "wednesday"):
        feed = corpus.write(
            tmp_path / "feed", [corpus.document(name, 1950), corpus.document("again", 1950, seed=name)]
        )
        summary = run(feed, append=True)
    assert (summary["documents"], summary["files_read"]) == (28, 1)
    assert run()["documents"] == 28
    assert run(match="form")["documents"] == 28


def test_an_accident_to_the_archive_publishes_nothing(run, archive, store, tmp_path):
    def refused(message):
        with pytest.raises(UserError, match=message):
            run()
        assert contents(store) == before

    before = contents(store)
    files = sorted(archive.iterdir())
    archive.rename(tmp_path / "unmounted")
    refused("no such file")
    archive.mkdir()
    refused("no files to read")
    for file in files[:2]:
        (tmp_path / "unmounted" / file.name).rename(file)
    refused("4 of the archive's 6 files have vanished")
    for content, message in ((b"", "--confirm"), (b"\xff\xfe" * 50, "8 documents were read and 4 rejected")):
        for file in files[2:]:
            file.write_bytes(content)
        refused(message)
    assert run(confirm=True)["documents"] == run()["documents"] == 8


def test_an_interrupted_run_shows_nothing_and_its_vectors_are_kept(run, archive, store, monkeypatch):
    before = contents(store)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setitem(STAGES, "score", STAGES["score"]._replace(run=lambda job: 1 / 0))
        run(sample=30)
    assert contents(store) == before
    summary = run(sample=30)
    assert summary["encoded"] == 0
    assert summary["usages"] > len(before[1])


def test_a_second_writer_is_refused(run, store):
    with writer_lock(Folder.at(store)), pytest.raises(UserError, match="another run is writing"):
        run()
    assert run()["encoded"] == 0


def test_a_store_can_be_moved_and_can_lie_in_its_archive(run, archive, store):
    before = contents(store)
    moved = shutil.move(store, archive / "store")
    assert run(store=moved)["files_read"] == 0
    assert contents(moved) == before


def test_going_from_16_bits_to_8_encodes_nothing_and_gives_a_fresh_builds_results(run, store, tmp_path):
    wide = tmp_path / "wide"
    run(store=wide, vector_bits=16)
    assert [model["bits"] for model in Store.open(wide).status()["models"]] == [16]
    assert run(store=wide, vector_bits=8)["encoded"] == 0
    assert_same(contents(wide), contents(store))
