"""Clusters that are full, late, or on other disks than the driver, and the cluster mode of YARN."""

import json
import subprocess
import sys

import pytest

from tests import corpus
from tests.corpus import FLAGS, ROOT
from tests.servers import standalone

pytestmark = pytest.mark.soak
XLLEXEME = "import sys\nfrom xllexeme.cli.submit import submit\nsubmit(sys.argv.pop(1))"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with standalone(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture
def archive(tmp_path):
    return corpus.write(tmp_path / "archive", corpus.documents())


@pytest.fixture
def submit(cluster, tmp_path):
    """Return a function that submits a program with its arguments and Spark's properties."""
    launch, environment = cluster

    def run(program, *arguments, conf=(), variables=None):
        script = tmp_path / "script.py"
        script.write_text(program)
        line = [*launch, *(f"--conf={each}" for each in conf), script, *arguments]
        variables = environment | (variables or {})
        return subprocess.run(line, env=variables, cwd=tmp_path, capture_output=True, text=True, timeout=600)

    return run


def test_a_cluster_without_room_is_named_and_given_up(submit, archive, tmp_path):
    conf = ["spark.executor.memory=64g", "spark.xllexeme.executorWaitSeconds=25"]
    done = submit(XLLEXEME, "extract", archive, "--store", tmp_path / "store", *FLAGS, conf=conf)
    warning, error = (line for line in done.stderr.splitlines() if "no executor" in line)
    assert done.returncode == 2
    assert warning.startswith("still waiting") and "spark.executor.memory=64g" in warning
    assert error.startswith("xllexeme: ") and "executorWaitSeconds" in error


SLOTS = """
import sys
from xllexeme.pipeline.run import open_job
with open_job(".", "store") as job:
    print("slots", job.slots)
"""


@pytest.mark.parametrize(
    ("conf", "slots"),
    [
        # Two executors of four cores, with one GPU each.
        (["spark.task.cpus=1"], 2),
        (["spark.task.cpus=2", "spark.task.resource.gpu.amount=0.25"], 4),
        (["spark.dynamicAllocation.enabled=true", "spark.dynamicAllocation.maxExecutors=1"], 1),
    ],
)
def test_slots_are_the_tasks_that_can_run_at_once(submit, conf, slots):
    done = submit(SLOTS, conf=[*conf, "spark.cores.max=8"] if slots > 1 else conf)
    assert f"slots {slots}\n" in done.stdout, done.stderr


PACKAGED_MODEL = """
from xllexeme.pipeline.spark.session import spark_context
from xllexeme.pipeline.spark.tasks import collect, spread
def look(_):
    from xllexeme.encoder.checkpoint import PACKAGED, Checkpoint
    small = Checkpoint("small", PACKAGED["small"])
    return str(small.folder), [file.name for file in small.weight_files()]
with spark_context(None, {}, False) as context, spark_context(None, {}, False):
    print(collect("looking", spread(context, [0]).map(look)), len(context.listArchives))
"""


def test_executors_have_the_packaged_model_from_the_shipped_package(submit):
    done = submit(PACKAGED_MODEL)
    assert done.stdout.endswith("/xllexeme/models/small', ['adapter_model.safetensors'])] 1\n"), done.stderr
    assert "/app-" in done.stdout


@pytest.fixture
def drivers_disk(tmp_path):
    """Return a folder, and the properties of executors that have an empty one in its place."""
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("giving executors their own disk needs root")
    own = tmp_path / "own"
    own.mkdir()
    python = tmp_path / "python"
    inner = f'mount -t tmpfs tmpfs {own} && exec {sys.executable} "$@"'
    python.write_text(f"#!/bin/sh\nexec unshare --mount sh -c '{inner}' sh \"$@\"\n")
    python.chmod(0o755)
    return own, [f"spark.pyspark.python={python}", f"spark.pyspark.driver.python={sys.executable}"]


def test_a_store_that_executors_cannot_see_is_refused(submit, archive, drivers_disk):
    own, conf = drivers_disk
    done = submit(XLLEXEME, "extract", archive, "--store", own / "store", *FLAGS, conf=conf)
    assert done.returncode == 2
    assert f"the executors cannot see {own / 'store'}" in done.stderr


def test_plan_finds_a_place_that_executors_can_see(submit, archive, drivers_disk, one_pass_model, tmp_path):
    own, conf = drivers_disk
    arguments = ["plan", archive, *FLAGS, "--model", one_pass_model, "--device", "cpu", "--format", "json"]
    done = submit(XLLEXEME, *arguments, conf=conf, variables={"TMPDIR": str(own)})
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["documents"] == 24
    refused = submit(XLLEXEME, *arguments, conf=conf, variables={"XLLEXEME_SCRATCH": str(own)})
    assert "set XLLEXEME_SCRATCH" in refused.stderr
    assert not list(tmp_path.rglob("*xllexeme-plan-*"))


# spark-submit places a Python driver only on YARN and Kubernetes, so the script says that it was placed.
AS_IN_CLUSTER_MODE = f"""
import runpy, xllexeme.cli.submit
from pyspark.java_gateway import launch_gateway
launch_gateway().jvm.System.setProperty("spark.submit.deployMode", "cluster")
runpy.run_path("{ROOT / "jobs" / "extract.py"}")
"""


def test_in_cluster_mode_even_a_refresh_with_nothing_new_has_a_context(submit, archive, tmp_path):
    events = tmp_path / "events"
    events.mkdir()
    config = tmp_path / "settings.toml"
    config.write_text(f'[spark]\n"eventLog.enabled" = true\n"eventLog.dir" = "{events}"\n')
    arguments = [archive, "--store", tmp_path / "store", *FLAGS, "--config", config, "--format", "json"]
    for applications, files_read in [(1, 1), (2, 0)]:
        done = submit(AS_IN_CLUSTER_MODE, *arguments)
        assert done.returncode == 0, done.stderr
        assert json.loads(done.stdout)["files_read"] == files_read
        assert len(list(events.glob("*app-*"))) == applications
