"""One small store serves the tests of the command line."""

import pytest

import xllexeme
from tests import corpus
from xllexeme import Store


@pytest.fixture(scope="package")
def store(one_pass_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    archive = corpus.write(folder / "archive", corpus.documents())
    xllexeme.run(archive, folder / "store", model=one_pass_model, master="local[1]", **corpus.SETTINGS)
    return Store.open(folder / "store")
