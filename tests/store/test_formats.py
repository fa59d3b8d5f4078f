"""A store of every released format must keep opening and migrating, with its vectors reused."""

import json
import shutil
import tarfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from deltalake import DeltaTable

import xllexeme
from tests import corpus
from tests.corpus import assert_same, contents
from xllexeme import Store
from xllexeme.common.schemas import LAYOUTS
from xllexeme.store.folder import FORMAT
from xllexeme.store.upkeep.verify import find_problems

FORMATS = Path(__file__).parent / "formats"
# Each holds a store, the archive and the random model that it was built from, and its expected contents.
RELEASED = sorted(FORMATS.glob("*.tar.xz"))
DERIVED = {"holders", "wordings", "remarks", "postings", "vocabulary", "matrices", "means", "styles"}


def unpack(packed, folder):
    with tarfile.open(packed) as archive:
        archive.extractall(folder, filter="data")
    return folder / "store"


def expected_in(folder):
    return tuple(json.loads((folder / "contents.json").read_text()))


def assert_as_released(store, expected):
    scores, usages = contents(store)
    assert ([{name: row[name] for name in expected[0][0]} for row in scores], usages) == expected
    assert find_problems(store) == []


def assert_finds_a_usage(store, model, usages):
    usage = next(row for row in usages if row["word"] == "plane")
    marked = usage["text"].replace("plane", "<t>plane</t>")
    assert Store.open(store, model=str(model)).similar(marked, 1)["text"].to_pylist() == [usage["text"]]


def counts_and_occurrences(store):
    """Senses are left out, since a migration finds them anew."""
    opened = Store.open(store)
    return [
        (opened.frequencies(word), opened.usages(word, all=True).drop_columns("sense").to_pylist())
        for word in ("plane", "horse")
    ]


def migrate(cli, store):
    status, output, errors = cli("migrate", "--store", store, "--format", "json")
    assert status == 0, errors
    return json.loads(output)


def assert_equals_a_rebuild(store, folder):
    xllexeme.run(folder / "archive", folder / "fresh", **Store.open(store).status()["settings"])
    assert_same(contents(store), contents(folder / "fresh"))


@pytest.mark.parametrize("packed", RELEASED, ids=lambda packed: packed.name)
def test_a_released_store_opens_whole_and_refreshes(packed, spark, tmp_path):
    store = unpack(packed, tmp_path)
    expected = expected_in(tmp_path)
    assert_as_released(store, expected)
    assert Store.open(store).report(tmp_path / "report", glosses=0)["pages"] > 0
    assert Store.open(store, 1).drift("plane")["n_a"].to_pylist() == [6]
    assert_finds_a_usage(store, tmp_path / "model", expected[1])
    assert xllexeme.run(tmp_path / "archive", store, model=tmp_path / "model")["encoded"] == 0
    assert_equals_a_rebuild(store, tmp_path)
    assert contents(store)[1] == expected[1]
    refreshed = Store.open(store)
    assert (refreshed.status()["format"], find_problems(store)) == (FORMAT, [])
    assert refreshed.snapshot.manifest.files.keys() >= DERIVED
    version = refreshed.snapshot.manifest.tables["documents"]
    columns = DeltaTable(store / "documents", version=version).schema().fields
    assert {column.name for column in columns} == set(LAYOUTS["documents"].schema.names)


@pytest.mark.parametrize("number", [1, 2])
def test_a_store_migrates_without_its_archive_and_model(number, spark, cli, tmp_path):
    """The store remembers places for both that do not exist."""
    store = unpack(FORMATS / f"format-{number}.tar.xz", tmp_path)
    expected = expected_in(tmp_path)
    before = Store.open(store).snapshot.manifest
    counted = counts_and_occurrences(store)
    report = migrate(cli, store)
    assert (report["snapshot"], report["format"], set(report["built"]) >= DERIVED) == (3, FORMAT, True)
    after = Store.open(store).snapshot.manifest
    for name in ("documents", "sentences", "usages", "samples", before.models[0].table):
        assert after.files[name] == before.files[name]
    scores, usages = contents(store)
    assert (usages, counts_and_occurrences(store), find_problems(store)) == (expected[1], counted, [])
    # The first format had another test, and both had another `change`.
    for name in ("word", "apd", "prt", "shift", *(["p", "q"] if number > 1 else [])):
        assert [row[name] for row in scores] == pytest.approx([row[name] for row in expected[0]], abs=1e-5)
    assert_finds_a_usage(store, tmp_path / "model", usages)
    assert migrate(cli, store) == {"snapshot": 3, "format": FORMAT, "built": []}
    assert xllexeme.run(tmp_path / "archive", store, model=tmp_path / "model")["encoded"] == 0
    assert contents(store)[1] == expected[1]


def test_a_store_with_takedowns_and_feeds_migrates(spark, cli, tmp_path):
    store = unpack(FORMATS / "upkeep" / "format-2.tar.xz", tmp_path)
    before = contents(store)[1]
    earlier = {file: file.read_bytes() for file in store.glob("snapshots/*")}
    migrate(cli, store)
    assert (contents(store)[1], find_problems(store)) == (before, [])
    assert {file: file.read_bytes() for file in earlier} == earlier


def test_migrate_restores_what_forget_dropped_although_the_lists_are_gone(
    spark, cli, one_pass_model, tmp_path
):
    store = tmp_path / "store"
    lists = {"words": "plane\nhorse\nthe old\n", "exclude": "river\n", "spellings": "shew,show\n"}
    for name, content in lists.items():
        (tmp_path / f"{name}.txt").write_text(content)
    files = {name: str(tmp_path / f"{name}.txt") for name in lists}
    archive = corpus.write(tmp_path / "archive", corpus.documents())
    xllexeme.run(archive, store, model=one_pass_model, **corpus.SETTINGS, **files)
    assert cli("forget", "d001", "--store", store)[0] == 0
    before = contents(store)[1], counts_and_occurrences(store)
    hidden = {file: Path(file).rename(f"{file}.away") for file in files.values()}
    assert {"postings", "vocabulary", "means"} <= set(migrate(cli, store)["built"])
    for file, away in hidden.items():
        away.rename(file)
    assert ((contents(store)[1], counts_and_occurrences(store)), find_problems(store)) == (before, [])


def marked_format(store):
    return json.loads((store / "xllexeme-store.json").read_text())["format"]


def kill_migration(store, folder):
    """Kill a migration as soon as it has written a new file in one of the store's folders."""
    before = set(store.glob(f"{folder}/*"))
    process = psutil.Popen([corpus.program("xllexeme"), "migrate", "--store", store])
    while not set(store.glob(f"{folder}/*")) - before:
        assert process.poll() is None
        time.sleep(0.005)
    for victim in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            victim.kill()
    process.wait()


@pytest.mark.soak
def test_a_killed_migration_loses_nothing(tmp_path):
    store = unpack(FORMATS / "format-2.tar.xz", tmp_path)
    expected = expected_in(tmp_path)
    for moment in ("holders", "frequencies", "index", "matrices", "frequencies/_delta_log"):
        kill_migration(store, moment)
        if Store.open(store).status()["snapshot"] > 2:
            break
        assert_as_released(store, expected)
        assert marked_format(store) == 2 or moment.endswith("_delta_log")
    assert corpus.command("migrate", "--store", store).returncode == 0
    assert_same(contents(store), expected)
    assert (marked_format(store), find_problems(store)) == (FORMAT, [])


@pytest.mark.soak
def test_a_migration_on_a_full_disk_loses_nothing(spark, cli, disk, tmp_path):
    original = unpack(FORMATS / "format-2.tar.xz", tmp_path)
    expected = expected_in(tmp_path)
    store = disk / "store"
    for kilobytes in range(0, 400, 12):
        shutil.rmtree(store, ignore_errors=True)
        (disk / "filler").unlink(missing_ok=True)
        shutil.copytree(original, store)
        (disk / "filler").write_bytes(bytes(psutil.disk_usage(str(disk)).free - (kilobytes << 10)))
        status, _, errors = cli("migrate", "--store", store)
        if status == 0:
            break
        assert any(words in errors for words in ("is full", "No space left"))
        assert_as_released(store, expected)
        assert marked_format(store) == 2
    assert 0 < kilobytes < 396
    assert_same(contents(store), expected)
    assert (marked_format(store), find_problems(store)) == (FORMAT, [])
