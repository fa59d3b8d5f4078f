"""A run that is killed, or whose disk fills, in the middle of a compaction."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from tests import corpus
from tests.corpus import assert_same, contents
from tests.store.upkeep.keeper import brief_rows, put
from xllexeme.pipeline import compact
from xllexeme.store.folder import Folder
from xllexeme.store.snapshots import Snapshot

pytestmark = pytest.mark.soak


def layers(store):
    return len(Snapshot.newest(Folder.at(store)).table("usages").layers)


@pytest.fixture
def due(keeper):
    """A store whose next run compacts, and its contents before and after that run."""
    # One file is edited, since many small ones would be merged, and then all is counted afresh.
    for night in "abcdefghij":
        if layers(keeper.store) == 8:
            break
        put(keeper.archive / "nightly.jsonl", brief_rows(f"night{night}"))
        keeper.do("run", keeper.archive)
    put(keeper.archive / "nightly.jsonl", brief_rows("last"))
    original = shutil.copytree(keeper.store, keeper.folder / "original")
    keeper.do("run", keeper.archive)
    assert layers(keeper.store) < layers(original) == 8
    return original, contents(original), contents(keeper.store)


def assert_recovers(keeper, after):
    keeper.do("run", keeper.archive)
    assert_same(contents(keeper.store), after)
    keeper.do("vacuum", "--keep", 1)
    needed = set(Snapshot.newest(Folder.at(keeper.store)).data_files())
    written = [*keeper.store.glob("*/*.parquet"), *keeper.store.rglob("*.partial")]
    assert {str(file.relative_to(keeper.store)) for file in written} <= needed
    assert keeper.do("verify")["ok"]


def kill_in_compaction(keeper, table):
    """Kill a run and its executors as soon as the compaction of a table has begun to write."""
    command = [corpus.program("xllexeme"), "run", keeper.archive, "--store", keeper.store]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("compacting" in line and table in line for line in process.stderr)
        files = set(os.listdir(keeper.store / table))
        while set(os.listdir(keeper.store / table)) == files and process.poll() is None:
            time.sleep(0.001)
        for each in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
    assert process.returncode == -signal.SIGKILL


def test_a_run_that_is_killed_in_a_compaction_loses_nothing(keeper, due):
    original, before, after = due
    for table in ("wordings", "usages"):
        shutil.rmtree(keeper.store)
        shutil.copytree(original, keeper.store)
        kill_in_compaction(keeper, table)
        assert (contents(keeper.store), keeper.do("verify")["ok"]) == (before, True)
        assert_recovers(keeper, after)


def test_a_disk_that_fills_in_a_compaction_loses_nothing(keeper, due, disk, monkeypatch):
    original, before, after = due
    keeper.store = disk / "store"
    plan = compact.plan_compactions
    for kilobytes_left in (0, 24):

        def filling(snapshot, left=kilobytes_left << 10):
            planned = plan(snapshot)
            if planned:
                (disk / "filler").write_bytes(bytes(psutil.disk_usage(str(disk)).free - left))
            return planned

        shutil.rmtree(keeper.store, ignore_errors=True)
        shutil.copytree(original, keeper.store)
        with monkeypatch.context() as patch:
            patch.setattr(compact, "plan_compactions", filling)
            assert keeper.attempt("run", keeper.archive)[0] != 0
        assert any(words in keeper.said for words in ("is full", "No space left"))
        assert (contents(keeper.store), keeper.do("verify")["ok"]) == (before, True)
        (disk / "filler").unlink()
        assert_recovers(keeper, after)
