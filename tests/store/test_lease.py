"""The lease needs only reading and writing, so a local folder stands in for an object store."""

import pytest

from xllexeme import UserError
from xllexeme.store.folder import LOCK, Folder
from xllexeme.store.lease import lease


def test_a_lease_that_is_renewed_refuses_a_second_writer(tmp_path):
    folder = Folder.at(tmp_path)
    with lease(folder, 0.1), pytest.raises(UserError, match="another run is writing"), lease(folder, 12):
        pytest.fail("two writers hold the store")
    assert not (tmp_path / LOCK).exists()


def test_the_lease_of_a_dead_writer_is_taken_over(tmp_path):
    (tmp_path / LOCK).write_text("dead")
    with lease(Folder.at(tmp_path), 0.1):
        assert (tmp_path / LOCK).read_text() != "dead"
