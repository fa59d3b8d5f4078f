"""`vacuum` on a disk that is really full."""

import shutil

import psutil
import pytest

from tests.corpus import contents
from tests.store.upkeep.keeper import put, row

pytestmark = pytest.mark.soak


@pytest.fixture
def refreshed(keeper):
    """A store with several files of vectors, and an older snapshot that holds a deleted text."""
    deleted = put(keeper.archive / "deleted.jsonl", [row("zanzibar")])
    put(keeper.archive / "added.jsonl", [row("added")])
    keeper.do("run", keeper.archive)
    deleted.unlink()
    keeper.do("run", keeper.archive)
    return keeper.store


def copy_onto(disk, store, kilobytes_left):
    shutil.rmtree(disk / "store", ignore_errors=True)
    (disk / "filler").unlink(missing_ok=True)
    shutil.copytree(store, disk / "store")
    (disk / "filler").write_bytes(bytes(psutil.disk_usage(str(disk)).free - (kilobytes_left << 10)))
    return disk / "store"


def test_vacuum_frees_a_full_disk_and_clears_deleted_text(keeper, refreshed, disk):
    keeper.store = copy_onto(disk, refreshed, 0)
    assert psutil.disk_usage(str(disk)).free == 0
    assert keeper.do("vacuum", "--keep", 1)["snapshots_kept"] == 1
    assert psutil.disk_usage(str(disk)).free > 0
    assert (keeper.traces("zanzibar"), keeper.do("verify")["ok"]) == ([], True)
    assert contents(keeper.store) == contents(refreshed)


def test_vacuum_loses_nothing_wherever_the_room_runs_out(keeper, refreshed, disk):
    expected = contents(refreshed)
    # A page more each time moves the failure through the compacted files, the logs and the snapshots.
    for kilobytes in range(0, 1000, 4):
        keeper.store = copy_onto(disk, refreshed, kilobytes)
        report = keeper.do("vacuum")
        was_short = "too full" in keeper.said
        # The room may also run out in an earlier snapshot, once the compacted one is published.
        assert report["snapshots_kept"] in ((3, 4) if was_short else (4,))
        assert keeper.do("verify")["ok"]
        (disk / "filler").unlink()
        keeper.do("vacuum", "--keep", 1)
        assert (contents(keeper.store), keeper.do("verify")["ok"]) == (expected, True)
        if not was_short:
            break
    assert 0 < kilobytes < 996
