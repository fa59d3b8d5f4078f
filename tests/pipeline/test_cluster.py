"""A standalone cluster with two workers, and S3-compatible storage. Every server listens on loopback."""

import json
import subprocess

import pytest

import xllexeme
from tests import corpus
from tests.corpus import FLAGS, ROOT, SETTINGS, assert_same, contents
from tests.servers import SECRET, s3_bucket, standalone
from xllexeme import Store, UserError
from xllexeme.common.locations import resolve
from xllexeme.store import locks
from xllexeme.store.folder import LOCK, Folder
from xllexeme.store.upkeep.forget import forget
from xllexeme.store.upkeep.vacuum import vacuum
from xllexeme.store.upkeep.verify import find_problems


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return corpus.write(tmp_path_factory.mktemp("archive"), corpus.documents(), files=4)


@pytest.fixture(scope="module")
def expected(archive, marked_model, tmp_path_factory):
    store = tmp_path_factory.mktemp("local")
    xllexeme.run(archive, store, model=marked_model, master="local[1]", **SETTINGS)
    return contents(store)


@pytest.fixture
def cluster(tmp_path):
    with standalone(tmp_path) as started:
        yield started


def test_two_workers_with_scheduled_gpus_give_local_modes_results(
    cluster, archive, expected, marked_model, tmp_path
):
    submit, environment = cluster
    job = [*submit, ROOT / "jobs" / "refresh.py", archive, "--store", tmp_path / "store", *FLAGS]
    job += ["--model", marked_model, "--device", "cpu", "--format", "json"]
    done = subprocess.run(job, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["encoded"] == len(expected[1]) + len(corpus.AIRFIELD) * SETTINGS["sample"]
    assert_same(contents(tmp_path / "store"), expected)
    for worker in ("one", "two"):
        (executor,) = (tmp_path / worker).glob("app-*/*")
        assert "gpu" in (executor / "stderr").read_text()
        assert (executor / "xllexeme/models/small/adapter_model.safetensors").is_file()
        assert list(executor.glob("model-*/pytorch_model.bin"))


@pytest.fixture
def bucket(tmp_path):
    with s3_bucket(tmp_path) as location:
        yield location


def test_archive_and_store_on_s3(bucket, archive, expected, marked_model):
    filesystem, top = resolve(bucket)
    for file in archive.iterdir():
        with filesystem.open_output_stream(f"{top}/archive/{file.name}") as sink:
            sink.write(file.read_bytes())
    store = f"{bucket}/store"
    done = corpus.command(
        "run", f"{bucket}/archive", "--store", store, *FLAGS, "--model", marked_model, "--verbose"
    )
    assert done.returncode == 0, done.stderr
    assert_same(contents(store), expected)
    assert len(Store.open(store).similar("a <t>plane</t> landed")) == 10
    from pyarrow.fs import FileSelector

    files = (
        entry
        for entry in filesystem.get_file_info(FileSelector(f"{top}/store", recursive=True))
        if entry.is_file
    )
    stored = b"".join(filesystem.open_input_file(entry.path).read() for entry in files)
    assert SECRET.encode() not in stored + done.stdout.encode() + done.stderr.encode()

    with locks.writer_lock(Folder.at(store)), pytest.raises(UserError, match="another run is writing"):
        vacuum(store, keep=1)
    Folder.at(store).write_json(LOCK, ["a writer that died", 0])
    assert xllexeme.run(f"{bucket}/archive", store)["files_read"] == 0
    assert forget(store, "d001")["documents"] == 1
    assert vacuum(store, keep=1)["snapshots_dropped"] == 0
    assert find_problems(store) == []


def test_credentials_in_a_location_are_refused_unprinted(cli):
    said = cli("top", "--store", f"s3://key:{SECRET}@library/store")[2]
    assert "AWS_SECRET_ACCESS_KEY" in said
    assert SECRET not in said
