"""Readers take no lock. Whatever a writer does while they look, they see no damage."""

import shutil
from itertools import count

import pytest

from tests.store.upkeep.keeper import put, row
from xllexeme import Store, UserError
from xllexeme.store import delta
from xllexeme.store.folder import Folder
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.forget import forget
from xllexeme.store.upkeep.vacuum import vacuum
from xllexeme.store.upkeep.verify import find_problems


def interrupt(patch, method, number, action):
    """Do something just before a method of Folder is called for the given time. The list says if it was."""
    original = getattr(Folder, method)
    calls = count(1)
    done = []

    def interrupted(folder, name):
        if next(calls) == number:
            done.append(action())
        return original(folder, name)

    patch.setattr(Folder, method, interrupted)
    return done


def test_verify_passes_at_every_step_of_a_runs_publishing(keeper, monkeypatch):
    put(keeper.archive / "new.jsonl", [row("new")])
    found = []
    commit = delta.commit
    write_json = Folder.write_json

    def committing(table):
        version = commit(table)
        found.append(find_problems(keeper.store))
        return version

    def writing(folder, name, content):
        write_json(folder, name, content)
        found.append(find_problems(keeper.store))

    monkeypatch.setattr(delta, "commit", committing)
    monkeypatch.setattr(Folder, "write_json", writing)
    keeper.do("run", keeper.archive)
    assert len(found) >= 9
    assert not any(found)


def publish(store):
    snapshot = Snapshot.newest(Folder.at(store))
    samples = snapshot.table("samples")
    snapshot.put(samples.with_files([samples.write(samples.read())]))
    snapshot.publish()


WRITERS = {
    "run": publish,
    "vacuum": lambda store: vacuum(store, 1),
    "forget": lambda store: forget(store, "d003"),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_verify_passes_whenever_a_writer_comes_between_its_reads(keeper, monkeypatch, tmp_path, writer):
    publish(keeper.store)
    for number in (1, 2, 3, 4, 5, 10, 20, 30):
        store = shutil.copytree(keeper.store, tmp_path / str(number))
        with monkeypatch.context() as patch:
            done = interrupt(patch, "open", number, lambda store=store: WRITERS[writer](store))
            assert find_problems(store) == []
        assert done


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_first_snapshot_that_is_just_being_published_is_not_taken_for_lost(keeper, monkeypatch, number):
    first = keeper.store / "snapshots" / "00000001.json"
    pending = first.rename(first.with_name("first.pending"))
    (keeper.store / "newest-snapshot.json").unlink()
    interrupt(monkeypatch, "entries", number, lambda: pending.rename(first))
    assert Store.open(keeper.store).status()["snapshot"] == 1


def test_a_snapshot_that_is_dropped_while_it_is_opened_gets_one_line(keeper):
    publish(keeper.store)
    snapshot = Snapshot(Folder.at(keeper.store), 1)
    vacuum(keeper.store, 1)
    with pytest.raises(UserError, match="try again"):
        Store(snapshot)
