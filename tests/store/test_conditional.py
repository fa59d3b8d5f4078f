"""A file that only one writer can create, on a disk and on S3, and servers that cannot promise that."""

import errno
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests import corpus
from tests.servers import s3_bucket
from xllexeme import UserError
from xllexeme.store.folder import LOCK, Folder
from xllexeme.store.locks import writer_lock
from xllexeme.store.snapshots import Snapshot


@pytest.fixture(scope="module")
def bucket(tmp_path_factory):
    with s3_bucket(tmp_path_factory.mktemp("s3"), is_public=True) as location:
        yield location


@pytest.fixture(params=["disk", "s3"])
def folder(request, tmp_path):
    top = tmp_path if request.param == "disk" else request.getfixturevalue("bucket")
    folder = Folder.at(f"{top}/{tmp_path.name}")
    folder.create()
    return folder


def test_one_of_several_writers_creates_the_file(folder):
    def creates(writer):
        try:
            folder.create_only().write_json("race/file.json", writer)
        except FileExistsError:
            return False
        return True

    with ThreadPoolExecutor(4) as threads:
        outcomes = list(threads.map(creates, range(4)))
    assert outcomes.count(True) == 1
    assert folder.read_json("race/file.json") == outcomes.index(True)
    assert [entry.base_name for entry in folder.entries("race")] == ["file.json"]


def test_a_published_snapshot_is_never_overwritten(folder):
    first = Snapshot.newest(folder)
    second = Snapshot.newest(folder)
    first.manifest.archive = "first"
    with writer_lock(folder):
        first.publish()
        with pytest.raises(UserError, match="another run has written"):
            second.publish()
    assert Snapshot.newest(folder).manifest.archive == "first"


def test_a_disk_without_hard_links_keeps_the_first_file(tmp_path, monkeypatch):
    def refuse(source, target):
        raise OSError(errno.EPERM, "no hard links")

    monkeypatch.setattr(os, "link", refuse)
    folder = Folder.at(tmp_path).create_only()
    folder.write_json("file.json", 1)
    with pytest.raises(FileExistsError):
        folder.write_json("file.json", 2)
    assert folder.read_json("file.json") == 1


@contextmanager
def older_server(rejects):
    """Yield the address of a front to the S3 server that rejects a condition, or else drops it."""
    behind = os.environ["AWS_ENDPOINT_URL"].removeprefix("http://")

    class Front(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def answer(self):
            body = self.body()
            if rejects and "If-None-Match" in self.headers:
                content = b"<Error><Code>NotImplemented</Code></Error>"
                self.reply(501, [("Content-Length", len(content))], content)
                return
            if "If-None-Match" in self.headers:
                # The signature covers the condition, so the request goes on unsigned.
                del self.headers["If-None-Match"], self.headers["Authorization"]
            connection = HTTPConnection(behind)
            connection.request(self.command, self.path, body, dict(self.headers))
            response = connection.getresponse()
            self.reply(response.status, response.getheaders(), response.read())

        def body(self):
            if "Transfer-Encoding" not in self.headers:
                return self.rfile.read(int(self.headers.get("Content-Length", 0)))
            del self.headers["Transfer-Encoding"], self.headers["Content-Length"]
            body = b""
            while size := int(self.rfile.readline(), 16):
                body += self.rfile.read(size)
                self.rfile.readline()
            self.rfile.readline()
            return body

        def reply(self, status, headers, content):
            self.send_response_only(status)
            for name, value in headers:
                if name != "Transfer-Encoding":
                    self.send_header(name, value)
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = answer

    with ThreadingHTTPServer(("127.0.0.1", 0), Front) as front:
        threading.Thread(target=front.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{front.server_port}"
        front.shutdown()


@pytest.mark.parametrize(("rejects", "cause"), [(True, "it has none"), (False, "ignores the condition")])
def test_a_server_without_conditional_writes_is_refused_at_the_start(bucket, tmp_path, rejects, cause):
    folder = Folder.at(f"{bucket}/{tmp_path.name}")
    archive = corpus.write(tmp_path, corpus.documents())
    with older_server(rejects) as address:
        environment = os.environ | {"AWS_ENDPOINT_URL": address}
        done = corpus.command("extract", archive, "--store", folder.location, env=environment)
    [said] = done.stderr.splitlines()
    assert done.returncode == 2
    assert "conditional writes" in said and cause in said
    assert not folder.info(LOCK).is_file
    assert not folder.entries("snapshots")
