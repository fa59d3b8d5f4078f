"""A stand-in for the Hugging Face hub, on loopback, which serves one folder as one commit of any model."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

COMMIT = "c0ffee" * 6 + "0123"


@contextmanager
def hub_serving(folder):
    """Yield the hub's address, and the list of the paths that it is asked for."""
    files = {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}
    hashes = {name: hashlib.sha1(content).hexdigest() for name, content in files.items()}
    tree = [{"type": "file", "path": name, "size": len(files[name]), "oid": hashes[name]} for name in files]
    requests = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            path = urlsplit(self.path).path
            requests.append(path)
            name = path.rpartition("/")[2]
            if "/resolve/" in path:
                content = files[name]
            else:
                content = json.dumps(tree if "/tree/" in path else {"id": "model", "sha": COMMIT}).encode()
            self.send_response_only(200)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashes.get(name, "none"))
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(content)

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()
