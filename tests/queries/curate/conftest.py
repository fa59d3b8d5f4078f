import json
import shutil

import pytest

from tests.store.test_formats import FORMATS, unpack


@pytest.fixture
def own(built, tmp_path):
    """A copy of the queried store, to curate."""
    return shutil.copytree(built / "store", tmp_path / "own")


@pytest.fixture
def packed(tmp_path):
    """A smaller store, which needs no run."""
    return unpack(FORMATS / "format-3.tar.xz", tmp_path / "packed")


@pytest.fixture
def curate(cli):
    """Run a command of `curate` that must succeed, and return its JSON."""

    def run(store, *arguments):
        status, output, errors = cli("curate", *arguments, "--store", store, "--format", "json")
        assert status == 0, errors
        return json.loads(output)

    return run
