"""Servers that tests start for themselves. Each listens on loopback only."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pyspark
import pytest
from pyarrow.fs import S3FileSystem

from tests.corpus import ROOT
from xllexeme.store import locks

SPARK_HOME = Path(pyspark.__file__).parent
SECRET = "not-for-any-log-4711"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def server(arguments, log, ready, **options):
    with log.open("w") as output:
        process = subprocess.Popen(
            map(str, arguments), stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        deadline = time.monotonic() + 120
        while ready not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def s3_bucket(tmp_path, is_public=False):
    """Yield a bucket of a SeaweedFS server, which the environment points to meanwhile."""
    if not shutil.which("weed"):
        pytest.skip("SeaweedFS (weed) is not on the PATH")
    identity = {
        "name": "test",
        "credentials": [{"accessKey": "test", "secretKey": SECRET}],
        "actions": ["Admin"],
    }
    public = [{"name": "anonymous", "actions": ["Read", "Write"]}] if is_public else []
    (tmp_path / "s3.json").write_text(json.dumps({"identities": [identity, *public]}))
    ports = {
        f"{role}.port{kind}": free_port()
        for role in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    launch = ["weed", "server", "-s3", f"-dir={tmp_path}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]
    launch += [
        f"-s3.config={tmp_path / 's3.json'}",
        "-master.volumeSizeLimitMB=64",
        "-master.telemetry=false",
    ]
    launch += ["-s3.port.iceberg=0", *(f"-{name}={port}" for name, port in ports.items())]
    variables = {"ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": SECRET, "REGION": "us-east-1"}
    variables |= {"ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}", "EC2_METADATA_DISABLED": "true"}
    with (
        pytest.MonkeyPatch.context() as patch,
        server(launch, tmp_path / "weed.log", "Start Seaweed S3 API Server", cwd=tmp_path),
    ):
        for name, value in variables.items():
            patch.setenv(f"AWS_{name}", value)
        patch.setattr(locks, "LEASE_SECONDS", 3)
        # A process keeps its connection to a bucket, so each server's has a name of its own.
        bucket = f"library-{ports['s3.port']}"
        S3FileSystem(endpoint_override=variables["ENDPOINT_URL"], allow_bucket_creation=True).create_dir(
            bucket
        )
        yield f"s3://{bucket}"


@contextmanager
def standalone(tmp_path):
    """Yield the arguments of spark-submit for two workers, each of which reports one made-up GPU."""
    environment = os.environ | {"SPARK_HOME": str(SPARK_HOME), "SPARK_LOCAL_IP": "127.0.0.1"}
    environment |= {"SPARK_DAEMON_MEMORY": "512m", "PYSPARK_PYTHON": sys.executable}
    environment.pop("CUDA_VISIBLE_DEVICES", None)
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 0\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    environment["PATH"] = f"{tmp_path}:{environment['PATH']}"
    settings = tmp_path / "daemon.conf"
    settings.write_text(
        "spark.master.rest.enabled false\nspark.worker.resource.gpu.amount 1\n"
        f"spark.worker.resource.gpu.discoveryScript {ROOT / 'conf' / 'find-gpus.sh'}\n"
    )
    url = f"spark://127.0.0.1:{(port := free_port())}"

    def daemon(kind, name, ready, *arguments):
        launch = [
            SPARK_HOME / "bin" / "spark-class",
            f"org.apache.spark.deploy.{kind}",
            "--host",
            "127.0.0.1",
        ]
        launch += ["--webui-port", free_port(), "--properties-file", settings, *arguments]
        return server(launch, tmp_path / f"{name}.log", ready, env=environment)

    def worker(name):
        arguments = ["--cores", 4, "--memory", "2g", "--work-dir", tmp_path / name, url]
        return daemon("worker.Worker", name, "Successfully registered", *arguments)

    with daemon("master.Master", "master", "ALIVE", "--port", port), worker("one"), worker("two"):
        submit = [SPARK_HOME / "bin" / "spark-submit", "--master", url]
        submit += ["--properties-file", ROOT / "conf" / "spark-gpu.conf", "--conf", "spark.ui.enabled=false"]
        yield [*submit, "--conf", "spark.driver.host=127.0.0.1"], environment
