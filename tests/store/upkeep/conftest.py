import shutil

import pytest

from tests import corpus
from tests.store.upkeep.keeper import FLAGS, Keeper
from xllexeme.cli.main import main


@pytest.fixture(scope="module")
def built(spark, one_pass_model, tmp_path_factory):
    """An archive of 24 documents in six files, and the original of its store."""
    folder = tmp_path_factory.mktemp("kept")
    archive = corpus.write(folder / "original", corpus.documents(), files=6)
    shutil.copytree(archive, folder / "work" / "archive")
    arguments = ["run", folder / "work" / "archive", "--store", folder / "built", "--model", one_pass_model]
    assert main([*map(str, arguments), *FLAGS]) == 0
    return folder


@pytest.fixture
def speaking_cli(cli, caplog):
    """Like `cli`, with the notes and warnings among the messages."""

    def run(*arguments):
        caplog.clear()
        status, output, errors = cli(*arguments)
        return status, output, caplog.text + errors

    return run


@pytest.fixture
def keeper(built, speaking_cli):
    """A fresh copy of both, in the place that the store remembers."""
    shutil.rmtree(built / "work")
    shutil.copytree(built / "original", built / "work" / "archive")
    shutil.copytree(built / "built", built / "work" / "store")
    return Keeper(built / "work", speaking_cli)
