"""The fixtures here serve the tests of all packages."""

import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def one_pass_model(tmp_path_factory):
    from tests.models import save_tiny_model

    return save_tiny_model(tmp_path_factory.mktemp("one-pass"))


@pytest.fixture(scope="session")
def marked_model(tmp_path_factory):
    from tests.models import save_tiny_model

    return save_tiny_model(tmp_path_factory.mktemp("marked"), marked=True)


@pytest.fixture(scope="session")
def public_data():
    if not os.environ.get("XLLEXEME_DATA"):
        pytest.skip("XLLEXEME_DATA does not name the folder of public data")
    return Path(os.environ["XLLEXEME_DATA"])


@pytest.fixture(scope="module")
def spark():
    """Start one context for a module's runs, which find it active and leave it running."""
    from xllexeme.pipeline.spark.session import spark_context

    with spark_context("local[2]", {}, verbose=False) as context:
        yield context


@pytest.fixture
def cli(capsys):
    """Run a command in this process, and return its exit status, output and messages."""
    from xllexeme.cli.main import main

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def disk(tmp_path):
    """A disk of 8 MB, for tests that fill it."""
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("mounting a small disk needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)
