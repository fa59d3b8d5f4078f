"""Build each archive's store from nothing, and measure its time, memory and bytes."""

import json
import shutil
import time

from benchmarks.scale.measuring import xllexeme
from benchmarks.scale.nights import remove_nights
from benchmarks.scale.work import SAMPLE, Work


def parts_of(store, began):
    """Return the bytes of each table and of the index's files, and the second of the last write to each."""
    snapshot = json.loads(max((store / "snapshots").glob("*.json")).read_bytes())
    paths = {
        table: [store / table / name for name, *_ in files] for table, files in snapshot["files"].items()
    }
    paths["index"] = [path for path in (store / "index").rglob("*") if path.is_file()]
    parts = {}
    for name, files in paths.items():
        states = [file.stat() for file in files]
        # A table of vectors is named after its model.
        parts[name.partition("-")[0]] = {
            "bytes": sum(state.st_size for state in states),
            "written_at": max((state.st_mtime - began for state in states), default=None),
        }
    return parts


def build(work, corpus):
    """Return the figures of a build. One that was interrupted begins again, or its time would be short."""
    store = work.store(corpus)
    remove_nights(work, corpus)
    shutil.rmtree(store, ignore_errors=True)
    store.parent.mkdir(exist_ok=True)
    settings = ["--periods", corpus.periods, "--sample", SAMPLE, "--max-words", corpus.max_words]
    began = time.time()
    done = xllexeme(
        work.log(corpus, "build"),
        "run",
        work.archive(corpus),
        "--store",
        store,
        "--model",
        work.model,
        *settings,
    )
    # A first build encodes every usage, those of the extra samples too.
    counts = {"documents": done.result["documents"], "usages": done.result["encoded"]}
    return done.figures | counts | {"parts": parts_of(store, began)}


def main(work):
    """Build the stores that have not been measured."""
    for corpus in work.corpora:
        if not work.results("build", corpus):
            work.record("build", corpus, "build", build(work, corpus))


if __name__ == "__main__":
    main(Work.from_arguments(__doc__))
