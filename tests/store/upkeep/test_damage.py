"""Damage to a store is seen, and nothing is deleted on the strength of it."""

import errno
import json
import shutil

import pytest

from tests.corpus import contents
from tests.store.upkeep.keeper import Keeper, put, row
from xllexeme.store.folder import Folder

OLDER, NEWEST = "snapshots/00000001.json", "snapshots/00000002.json"


@pytest.fixture(scope="module")
def refreshed():
    return {}


@pytest.fixture
def keeper(keeper, refreshed, tmp_path_factory) -> Keeper:
    """The store has two snapshots, an appended document and a forgotten one."""
    if not refreshed:
        keeper.do("forget", "d003")
        keeper.do("run", put(keeper.folder / "feed" / "today.jsonl", [row("appended")]), "--append")
        refreshed["store"] = shutil.copytree(keeper.store, tmp_path_factory.mktemp("refreshed") / "store")
    shutil.rmtree(keeper.store)
    shutil.copytree(refreshed["store"], keeper.store)
    return keeper


def cut(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def misname(file):
    snapshot = json.loads(file.read_text())
    snapshot["files"]["sentences"][0][0] = "part-0.parquet"
    file.write_text(json.dumps(snapshot))


def files_in(store):
    return {file: file.stat().st_size for file in store.rglob("*") if file.is_file()}


DAMAGE = {
    "no snapshots": lambda store: shutil.rmtree(store / "snapshots"),
    "no newest": lambda store: (store / NEWEST).unlink(),
    "newest {}": lambda store: put(store / NEWEST, "{}"),
    "newest []": lambda store: put(store / NEWEST, "[]"),
    "newest cut": lambda store: cut(store / NEWEST),
    "newest misnames a file": lambda store: misname(store / NEWEST),
    "newest is the older": lambda store: shutil.copy(store / OLDER, store / NEWEST),
    "marker {}": lambda store: put(store / "xllexeme-store.json", "{}"),
    "no marker": lambda store: (store / "xllexeme-store.json").unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_record_of_the_store_stops_every_writer_and_can_be_repaired(keeper, damage):
    expected = contents(keeper.store)
    DAMAGE[damage](keeper.store)
    before = files_in(keeper.store)
    for command in (["vacuum", "--keep", 1], ["run", keeper.archive], ["forget", "d001"]):
        assert "see `xllexeme verify`" in keeper.refuse(*command)
    if damage != "no newest":
        assert "see `xllexeme verify`" in keeper.refuse("top")
    assert files_in(keeper.store) == before
    status, report = keeper.attempt("verify")
    assert (status, report["ok"], "--repair" in keeper.said) == (2, False, True)
    assert "xllexeme verify" not in keeper.said + str(report)
    assert keeper.do("verify", "--repair")["ok"]
    assert contents(keeper.store) == expected


def test_with_every_snapshot_lost_the_advice_is_a_backup(keeper):
    shutil.rmtree(keeper.store / "snapshots")
    (keeper.store / "newest-snapshot.json").unlink()
    before = files_in(keeper.store)
    for command in (["top"], ["run", keeper.archive], ["vacuum"], ["verify", "--repair"]):
        assert "backup" in keeper.refuse(*command)
    assert files_in(keeper.store) == before


@pytest.mark.parametrize("mend", [["verify", "--repair"], ["vacuum", "--keep", 1]])
def test_a_damaged_older_snapshot_is_seen_and_can_be_dropped(keeper, mend):
    cut(keeper.store / OLDER)
    assert OLDER in keeper.attempt("verify")[1]["problems"][0]
    assert keeper.do("verify", "--snapshot", 2)["ok"]
    keeper.refuse("vacuum")
    keeper.do(*mend)
    assert keeper.do("verify")["ok"]


def test_queries_work_beside_a_damaged_older_snapshot(keeper):
    expected = keeper.do("top")
    cut(keeper.store / OLDER)
    assert keeper.do("top") == expected
    assert [kept["snapshot"] for kept in keeper.do("status")["snapshots"]] == [2]
    assert "leaving out snapshot 1" in keeper.said
    assert OLDER in keeper.refuse("top", "--since", 1)


def test_the_search_for_the_newest_scores_passes_over_a_damaged_snapshot(keeper):
    expected = keeper.do("top", "--snapshot", 1)
    keeper.extract(None, "--seed", 1)
    cut(keeper.store / NEWEST)
    assert keeper.do("top") == expected
    assert "leaving out snapshot 2" in keeper.said


def test_a_damaged_note_of_an_interrupted_forget_is_seen_and_repaired(keeper):
    put(keeper.store / "unfinished.json", '{"request": "d00')
    assert "see `xllexeme verify`" in keeper.refuse("run", keeper.archive)
    assert "unfinished.json" in keeper.attempt("verify")[1]["problems"][0]
    assert "xllexeme verify" not in keeper.said
    assert keeper.do("verify", "--repair")["ok"]
    assert "give that command again" in keeper.said
    assert keeper.do("forget", "d001")["documents"] == 1


@pytest.mark.parametrize("damage", [cut, lambda file: file.unlink(), lambda file: put(file, "")])
@pytest.mark.parametrize("version", [0, 1])
def test_a_damaged_delta_log_is_seen_and_repaired(keeper, damage, version):
    damage(keeper.store / "usages" / "_delta_log" / f"{version:020}.json")
    assert "usages/_delta_log" in keeper.attempt("verify")[1]["problems"][0]
    assert keeper.do("verify", "--repair")["ok"]


def test_vacuum_keeps_no_damaged_snapshot_over_a_sound_one(keeper):
    name = json.loads((keeper.store / NEWEST).read_text())["files"]["usages"][0][0]
    content = bytearray((keeper.store / "usages" / name).read_bytes())
    content[len(content) // 3] ^= 0xFF
    put(keeper.store / "usages" / name, bytes(content))
    before = files_in(keeper.store)
    assert "nothing was deleted" in keeper.refuse("vacuum", "--keep", 1)
    assert files_in(keeper.store) == before


def test_vacuum_frees_space_when_nothing_can_be_written(keeper, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    expected = contents(keeper.store)
    with monkeypatch.context() as patch:
        patch.setattr(Folder, "writing", full)
        report = keeper.do("vacuum", "--keep", 1)
    assert (report["snapshots_kept"], report["bytes_freed"] > 0) == (1, True)
    assert (contents(keeper.store), keeper.do("verify")["ok"]) == (expected, True)


@pytest.mark.parametrize("finisher", ["forget", "vacuum"])
def test_a_forget_that_is_stopped_at_any_write_is_finished_later(keeper, refreshed, monkeypatch, finisher):
    writing = Folder.writing
    keeper.do("forget", "today.jsonl#1")
    expected = contents(keeper.store), keeper.do("turnover", "--all")
    for allowed in range(1 if finisher == "forget" else 2, 100, 4):
        shutil.rmtree(keeper.store)
        shutil.copytree(refreshed["store"], keeper.store)
        writes = iter(range(allowed))

        def failing(folder, name, writes=writes):
            if next(writes, None) is None:
                raise KeyboardInterrupt
            return writing(folder, name)

        with monkeypatch.context() as patch:
            patch.setattr(Folder, "writing", failing)
            if keeper.attempt("forget", "today.jsonl#1")[0] == 0:
                break
        assert keeper.do("verify")["ok"]
        keeper.do(*(["forget", "today.jsonl#1"] if finisher == "forget" else ["vacuum"]))
        assert (contents(keeper.store), keeper.do("turnover", "--all")) == expected
        assert (keeper.traces("appended"), keeper.do("verify")["ok"]) == ([], True)
    assert allowed > 12
