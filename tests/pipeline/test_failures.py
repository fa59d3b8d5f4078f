"""Kills, a lost executor and a full disk: readers see a whole snapshot, and the next run is right."""

import os
import random
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from tests import corpus
from tests.corpus import FLAGS, assert_same, contents
from tests.servers import SPARK_HOME
from xllexeme import Store
from xllexeme.store.upkeep.verify import find_problems

pytestmark = pytest.mark.soak
# A run writes to these in turn, so a kill soon after each falls into every stage and into the commit.
MOMENTS = ["sentences", "frequencies", "usages", "progress", "vectors-*", "index", "matrices", "*/_delta_log"]


@pytest.fixture
def setup(one_pass_model, tmp_path):
    archive = corpus.write(tmp_path / "archive", corpus.documents())

    def arguments(store):
        return ["run", archive, "--store", store, *FLAGS, "--sample", 1000, "--model", one_pass_model]

    def finish(store):
        done = corpus.command(*arguments(store))
        assert done.returncode == 0, done.stderr
        return contents(store)

    return archive, arguments, finish


def start_until(arguments, store, moment, **options):
    """Start a run, and return it when it has just written a new file in one of the store's folders."""
    before = set(store.glob(f"{moment}/*"))
    process = psutil.Popen(
        [corpus.program("xllexeme"), *map(str, arguments)], stdout=subprocess.DEVNULL, **options
    )
    while not set(store.glob(f"{moment}/*")) - before:
        assert process.poll() is None
        time.sleep(0.005)
    return process


def test_kills_in_every_stage(setup, tmp_path):
    archive, arguments, finish = setup
    store = tmp_path / "store"
    chance = random.Random(0)
    published = finish(store)
    interrupted = 0
    for number, moment in enumerate(MOMENTS * 3):
        corpus.write(archive, [corpus.document(f"n{number}", 1950)], prefix=f"new{number}-")
        snapshot = Store.open(store).status()["snapshot"]
        process = start_until(arguments(store), store, moment, stderr=subprocess.DEVNULL)
        time.sleep(chance.uniform(0, 0.08))
        # Half of the time only the driver dies, and its workers go on writing for a moment.
        for victim in [process, *(process.children(recursive=True) if number % 2 else [])]:
            with suppress(psutil.NoSuchProcess):
                victim.kill()
        process.wait()
        assert find_problems(store) == []
        if Store.open(store).status()["snapshot"] == snapshot:
            assert contents(store) == published
            interrupted += 1
        else:
            assert Store.open(store).status()["documents"] == 25 + number
            published = contents(store)
    assert interrupted >= 20
    assert_same(finish(store), finish(tmp_path / "fresh"))


def test_a_killed_executor_costs_only_time(setup, tmp_path):
    _, arguments, finish = setup
    store = tmp_path / "store"
    environment = os.environ | {"SPARK_HOME": str(SPARK_HOME), "SPARK_LOCAL_IP": "127.0.0.1"}
    environment["PYSPARK_PYTHON"] = corpus.program("python")
    process = start_until(
        [*arguments(store), "--master", "local-cluster[2,1,1024]"], store, "progress", env=environment
    )
    alive = (child for child in process.children(recursive=True) if child.status() != psutil.STATUS_ZOMBIE)
    next(child for child in alive if "ExecutorBackend" in " ".join(child.cmdline())).kill()
    assert process.wait() == 0
    assert_same(contents(store), finish(tmp_path / "fresh"))


def test_a_full_disk_gets_one_line_and_loses_nothing(setup, disk, tmp_path):
    archive, arguments, finish = setup
    published = finish(disk / "store")
    corpus.write(archive, corpus.documents(60)[24:], prefix="more")
    for room in (8, 100, 220):
        (disk / "filler").unlink(missing_ok=True)
        (disk / "filler").write_bytes(bytes(psutil.disk_usage(str(disk)).free - (room << 10)))
        done = corpus.command(*arguments(disk / "store"))
        assert done.returncode != 0
        assert "Traceback" not in done.stderr
        assert any(words in done.stderr for words in ("is full", "No space left"))
        assert (contents(disk / "store"), find_problems(disk / "store")) == (published, [])
    (disk / "filler").unlink()
    assert_same(finish(disk / "store"), finish(tmp_path / "fresh"))
