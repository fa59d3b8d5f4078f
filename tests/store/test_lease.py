"""The lease needs only reading and writing, so a local folder stands in for an object store."""

import pytest

from xllexeme import UserError
from xllexeme.store.folder import LOCK, Folder
from xllexeme.store.lease import lease
from xllexeme.store.snapshots import Snapshot, snapshot_numbers


def test_a_lease_that_is_renewed_refuses_a_second_writer(tmp_path):
    folder = Folder.at(tmp_path)
    with lease(folder, 0.1), pytest.raises(UserError, match="another run is writing"), lease(folder, 12):
        pytest.fail("two writers hold the store")
    assert not (tmp_path / LOCK).exists()


def test_the_lease_of_a_dead_writer_is_taken_over(tmp_path):
    (tmp_path / LOCK).write_text("dead")
    with lease(Folder.at(tmp_path), 0.1):
        assert (tmp_path / LOCK).read_text() != "dead"


def test_a_writer_that_lost_its_lease_publishes_nothing_and_leaves_the_new_one(tmp_path):
    folder = Folder.at(tmp_path)
    folder.create()
    with lease(folder, 600), pytest.raises(UserError, match="another writer took over"):
        (tmp_path / LOCK).write_text("successor")
        Snapshot.newest(folder).publish()
    assert snapshot_numbers(folder) == []
    assert (tmp_path / LOCK).read_text() == "successor"
