"""Azure's locations have a container where others have a user."""

import base64
import os
import shutil

import pytest

from tests.servers import free_port, server
from xllexeme import UserError
from xllexeme.common.locations import absolute, resolve
from xllexeme.store.folder import Folder
from xllexeme.store.locks import writer_lock
from xllexeme.store.snapshots import Snapshot

AZURE = "abfss://papers@library.dfs.core.windows.net"


def test_an_azure_location_is_accepted_and_printed_whole():
    assert absolute(f"{AZURE}/archive/") == f"{AZURE}/archive"
    assert str(UserError(f"cannot open {AZURE}: gone")) == f"cannot open {AZURE}: gone"


@pytest.mark.parametrize(
    "location",
    [
        "abfss://papers:SECRET@library.dfs.core.windows.net/archive",
        "abfss://SECRET+key==@library.dfs.core.windows.net/archive",
        "abfss://papers@library.dfs.core.windows.net:SECRET@host/archive",
        f"{AZURE}/archive?sig=SECRET",
        "s3://SECRET@library.dfs.core.windows.net/archive",
    ],
)
def test_credentials_are_still_refused_and_starred_out(location):
    with pytest.raises(UserError, match="may hold no credentials"):
        absolute(location)
    assert "SECRET" not in str(UserError(location))


@pytest.mark.soak
def test_a_store_on_azure_publishes_each_snapshot_once(tmp_path, monkeypatch):
    if not shutil.which("azurite-blob"):
        pytest.skip("Azurite (azurite-blob) is not on the PATH")
    key = base64.b64encode(b"made up").decode()
    port = free_port()
    monkeypatch.setenv("AZURE_STORAGE_ACCOUNT_KEY", key)
    monkeypatch.setenv("AZURE_STORAGE_ENDPOINT", f"http://127.0.0.1:{port}/library")
    monkeypatch.setenv("AZURE_ALLOW_HTTP", "true")
    launch = ["azurite-blob", "--blobHost", "127.0.0.1", "--blobPort", port, "--location", tmp_path]
    launch += ["--disableTelemetry", "--skipApiVersionCheck"]
    environment = os.environ | {"AZURITE_ACCOUNTS": f"library:{key}"}
    with server(launch, tmp_path / "azurite.log", "successfully listens", env=environment):
        filesystem, container = resolve(AZURE)
        filesystem.create_dir(container)
        folder = Folder.at(f"{AZURE}/store")
        folder.create()
        first = Snapshot.newest(folder)
        second = Snapshot.newest(folder)
        first.manifest.archive = "first"
        with writer_lock(folder):
            first.publish()
            with pytest.raises(UserError, match="another run has written"):
                second.publish()
        assert Snapshot.newest(folder).manifest.archive == "first"
