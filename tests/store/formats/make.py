"""Pack a store of today's format with its answers: `python -m tests.store.formats.make`.

Run it when a format is released, and never for one that has been.
"""

import json
import tarfile
import tempfile
from pathlib import Path

import xllexeme
from tests import corpus
from tests.models import save_tiny_model
from xllexeme.pipeline.spark.session import spark_context
from xllexeme.store.folder import FORMAT, Folder
from xllexeme.store.manifest import Manifest
from xllexeme.store.snapshots import SPARE_COPY, all_snapshots, manifest_name

# The store remembers this place, which does not exist.
PLACE = "/fixture"
LAYERED = ("files", "holders", "wordings", "postings", "frequencies", "usages", "samples", "matrices")


def build(folder):
    """Run with a small sample and with a larger, then add a file, and then delete one."""
    archive = corpus.write(folder / "archive", corpus.documents(16), files=4)
    store = folder / "store"
    model = save_tiny_model(folder / "model")
    xllexeme.run(archive, store, model=model, **corpus.SETTINGS | {"sample": 6})
    xllexeme.run(archive, store, sample=12)
    for name, text in (("kept", "The old plane landed."), ("deleted", "The plane flew long.")):
        corpus.write(archive, [{"id": name, "date": "1950", "text": text}], prefix=name)
        xllexeme.run(archive, store)
    (archive / "deleted0.jsonl").unlink()
    xllexeme.run(archive, store)
    return store


def hide_place(store, place):
    folder = Folder.at(store)
    for snapshot in all_snapshots(folder):
        name = manifest_name(snapshot.manifest.number)
        content = json.loads(folder.read(name).decode().replace(str(place), PLACE)) | {"checksum": 0}
        folder.write_json(name, content)
        manifest = Manifest.read(folder, name)
        manifest.write(folder, name)
        manifest.write(folder, SPARE_COPY)


def anonymous(entry):
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def main():
    with tempfile.TemporaryDirectory() as place, spark_context("local[1]", {}, verbose=False):
        folder = Path(place).resolve()
        store = build(folder)
        newest = xllexeme.Store.open(store).snapshot
        flat = [name for name in LAYERED if len(newest.table(name).layers) < 2]
        assert not flat, f"{flat} have no layers"
        hide_place(store, folder)
        (folder / "contents.json").write_text(json.dumps(corpus.contents(store)))
        with tarfile.open(Path(__file__).with_name(f"format-{FORMAT}.tar.xz"), "w:xz") as packed:
            for name in ("archive", "model", "store", "contents.json"):
                packed.add(folder / name, name, filter=anonymous)


if __name__ == "__main__":
    main()
