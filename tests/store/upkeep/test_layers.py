"""`forget` and `vacuum` in a store whose tables have several layers."""

import shutil

import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable

import xllexeme
from tests import corpus
from tests.corpus import contents
from tests.store.upkeep.keeper import FLAGS, Keeper, brief_rows, put, row
from tests.store.upkeep.states import TOTALS, about, state_of
from xllexeme import Store
from xllexeme.cli.main import main
from xllexeme.store.extra_samples import UsageTables
from xllexeme.store.folder import Folder
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.vectors import vector_keys

SECRET = [row("zanzibar", year, id="secret", author="Quixote") for year in (1850, 1950)]
SECRET[1]["text"] += " We saw Zanzibar by the Plane. " + corpus.documents()[1]["text"]


@pytest.fixture(scope="module")
def built(built):
    """The usual store after two more nights, of which the first brought the secret."""
    archive = built / "work" / "archive"
    for name, rows in [("secret", SECRET), ("later", brief_rows("later"))]:
        put(archive / f"{name}.jsonl", rows)
        assert main(["run", str(archive), "--store", str(built / "built")]) == 0
    shutil.copytree(archive, built / "original", dirs_exist_ok=True)
    snapshot = Snapshot.newest(Folder.at(built / "built"))
    assert not any(snapshot.table(name).is_plain for name in ("frequencies", "usages", "matrices", "means"))
    return built


def newest(keeper):
    return Snapshot.newest(Folder.at(keeper.store))


def assert_delta_reads_all(keeper):
    snapshot = newest(keeper)
    for table in map(snapshot.table, snapshot.manifest.files):
        if table.layout.delta:
            version = DeltaTable(keeper.store / table.name, snapshot.manifest.tables[table.name])
            assert sum(pq.read_metadata(uri).num_rows for uri in version.file_uris()) == len(table.read())
    assert keeper.do("verify")["ok"]


def test_forget_leaves_the_counts_of_a_rebuild_and_nothing_under_the_top_layer(
    keeper, speaking_cli, tmp_path
):
    keeper.do("forget", "secret", "--confirm")
    assert keeper.traces("zanzibar", "quixote", "secret\x00") == []
    assert_delta_reads_all(keeper)
    rebuilt = Keeper(tmp_path, speaking_cli)
    shutil.copytree(keeper.archive, rebuilt.archive, ignore=shutil.ignore_patterns("secret.jsonl"))
    rebuilt.extract(None, *FLAGS)
    found = newest(keeper)
    expected = newest(rebuilt)
    assert found.table("frequencies").read() == expected.table("frequencies").read()
    assert all(getattr(found.manifest, name) == getattr(expected.manifest, name) for name in TOTALS)


def test_forget_takes_an_emptied_period_out_of_a_matrix_and_keeps_the_other_scores(
    spark, speaking_cli, one_pass_model, tmp_path
):
    keeper = Keeper(tmp_path, speaking_cli)
    corpus.write(keeper.archive, [corpus.document(f"d{year}", year) for year in range(1805, 1935, 10)])
    flags = ["--periods", "10y", "--min-count", 1, "--words", "plane,horse", "--model", one_pass_model]
    keeper.do("run", keeper.archive, *flags)
    assert newest(keeper).table("matrices").read()["apd"].null_count == 0

    def scores():
        rows = Store.open(keeper.store).top(all=True).drop_columns("q").to_pylist()
        return {(score["word"], score["period_a"], score["period_b"]): score for score in rows}

    before = scores()
    keeper.do("forget", "d1855")
    assert scores() == {key: score for key, score in before.items() if "1850-1859" not in key}
    assert len(scores()) < len(before)


def test_deleted_text_goes_with_its_last_snapshot_from_all_later_ones(keeper):
    (keeper.archive / "secret.jsonl").unlink()
    keeper.do("run", keeper.archive)
    put(keeper.archive / "last.jsonl", brief_rows("last"))
    keeper.do("run", keeper.archive)
    answers = {number: contents(keeper.store, number) for number in (4, 5)}
    reader = Store.open(keeper.store, 4)
    files = [keeper.store / path for path in reader.snapshot.data_files()]
    keeper.do("vacuum", "--keep", 3)
    assert all(file.exists() for file in files)
    del reader
    assert keeper.do("vacuum", "--keep", 3)["snapshots_kept"] == 3
    assert keeper.traces("zanzibar", "quixote", "secret.jsonl") == []
    assert {number: contents(keeper.store, number) for number in answers} == answers
    assert keeper.do("verify")["ok"]
    assert keeper.do("vacuum", "--keep", 3)["files_deleted"] == 0


def test_deleted_text_goes_if_only_extract_has_seen_the_deletion(keeper):
    (keeper.archive / "secret.jsonl").unlink()
    keeper.extract()
    keeper.do("vacuum")
    keeper.do("run", keeper.archive)
    keeper.do("vacuum", "--keep", 1)
    assert (keeper.traces("zanzibar", "quixote"), keeper.do("verify")["ok"]) == ([], True)


def test_the_vectors_of_a_failed_run_go_if_their_text_never_comes(keeper, monkeypatch):
    file = put(keeper.archive / "a.jsonl", [row("timbuktu", year) for year in (1850, 1950)])
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Snapshot, "publish", lambda _: 1 / 0)
        xllexeme.run(keeper.archive, keeper.store)
    file.unlink()
    keeper.do("run", keeper.archive)
    assert keeper.traces("timbuktu")
    keeper.do("vacuum", "--keep", 1)
    assert keeper.traces("timbuktu") == []


def test_a_vacuum_after_additions_reads_only_one_nights_files_and_writes_none(keeper, monkeypatch):
    folder = Folder.at(keeper.store)
    night = set(Snapshot(folder, 2).data_files()) - set(Snapshot(folder, 1).data_files())
    before = set(keeper.store.rglob("*"))
    opened = []
    original = Folder.open
    monkeypatch.setattr(Folder, "open", lambda folder, name: opened.append(name) or original(folder, name))
    assert keeper.do("vacuum", "--keep", 2)["snapshots_dropped"] == 1
    assert set() < {name for name in opened if not name.endswith(".json")} <= night
    assert set(keeper.store.rglob("*")) < before


def test_compact_gives_every_table_a_delta_version_and_changes_no_row(keeper):
    before = state_of(keeper.store)
    assert "usages" not in newest(keeper).manifest.tables
    keeper.do("vacuum", "--keep", 1)
    assert not list(keeper.store.glob("usages/_delta_log/*"))
    keeper.do("vacuum", "--keep", 1, "--compact")
    snapshot = newest(keeper)
    assert all(len(snapshot.table(name).layers) <= 1 for name in snapshot.manifest.files)
    assert_delta_reads_all(keeper)
    assert state_of(keeper.store) == about(before)


def test_drop_vectors_keeps_none_for_a_replaced_usage(keeper):
    keeper.do("run", keeper.archive, "--sample", 3)
    put(keeper.archive / "more.jsonl", [corpus.document("more", 1950, sentences=20)])
    keeper.do("run", keeper.archive)
    usages = newest(keeper).table("usages")
    assert usages.rows > len(usages.read())
    keeper.do("vacuum", "--keep", 1, "--drop-vectors")
    [model] = keeper.do("status")["models"]
    keys = {key for table in UsageTables.of(newest(keeper)) for key in vector_keys(table.read())}
    assert (model["vectors"], keeper.do("verify")["ok"]) == (len(keys), True)
