"""What a nightly refresh costs: on the UN archive, on a million small files, and after 300 nights.

Unless --real is given, the UN store's first vectors are random ones filed under the model `small`, and the
time to encode them is the estimate of `xllexeme plan`. The refresh itself always encodes with `small`.
"""

import argparse
import random
import shutil
import statistics
import time

import numpy as np

from benchmarks.common import UN_PERIODS, fresh, linked, report, un_speeches, write_rows, xllexeme
from tests import corpus
from xllexeme import Encoder, Store, run
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.pipeline.encode.stage import describe
from xllexeme.pipeline.spark.session import spark_context
from xllexeme.store.folder import Folder
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.vectors import USAGE_KEY_COLUMNS, save_vectors


def file_random_vectors(store):
    """Give every usage a random vector. Like real ones, they are filed by sentence and cluster by form."""
    snapshot = Snapshot.newest(Folder.at(store))
    chance = np.random.default_rng(0)
    table = snapshot.vectors(describe(Checkpoint.find("small")))
    usages = snapshot.table("usages").read(USAGE_KEY_COLUMNS)
    centres = chance.standard_normal((2000, Encoder.load("small").dimension), np.float32)
    files = len(usages) // 150_000 + 1
    for file in range(files):
        keys = usages.filter(usages["sentence"].to_numpy() % files == file)
        forms = keys["form"].dictionary_encode().combine_chunks().indices.to_numpy()
        around = centres[forms % len(centres)]
        vectors = around + chance.standard_normal(around.shape, np.float32) / 3
        save_vectors(table, keys, vectors, snapshot.manifest.number)


def size_of(files):
    """Return the bytes in some files."""
    return sum(file.stat().st_size for file in files)


def un(options):
    """Time a build of the UN archive, a refresh with nothing new, and one with a hundredth more."""
    speeches = un_speeches()
    hundredth = size_of(speeches) / 100
    latest = []
    while size_of(latest) < hundredth:
        latest.append(speeches.pop())
    archive = linked("un-growing", speeches)
    store = fresh("un-store")
    settings = ["--periods", UN_PERIODS, "--model", "small"]
    build = 0
    if not options.real:
        build = xllexeme("plan", archive, *settings).result["encode_seconds"]
        build += xllexeme("extract", archive, "--store", store, *settings).seconds
        file_random_vectors(store)
    first = xllexeme("run", archive, "--store", store, *settings)
    idle = xllexeme("run", archive, "--store", store)
    for file in latest:
        shutil.copy(file, archive)
    added = xllexeme("run", archive, "--store", store)
    build += first.seconds
    row = {
        "usages": first.result["usages"],
        "build s": build,
        "no change s": idle.seconds,
        "1% more s": added.seconds,
        "encoded": added.result["encoded"],
        "tokens": added.result["tokens"],
        "share": added.seconds / build,
    }
    caveat = "" if options.real else " (the build's encoding is estimated)"
    report(f"UN archive, whole vocabulary{caveat}", [row])
    folders = [folder for folder in store.iterdir() if folder.is_dir()]
    sizes = {folder.name[:9]: size_of(folder.iterdir()) // row["usages"] for folder in folders}
    report("Bytes for each usage", [sizes])


def million(options):
    """Time the same three runs on very many files of one sentence."""
    archive = fresh("million")
    store = fresh("million-store")
    chance = random.Random(0)

    def add(numbers):
        for number in numbers:
            year = 1850 + 100 * (number // 1000 % 2)
            # Letters only, since digits in a path could be taken for a date.
            folder = archive / str(number // 1000).translate(str.maketrans("0123456789", "abcdefghij"))
            if not number % 1000:
                folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{year}_note{number}.txt").write_text(
                f"The plane {' '.join(chance.choices(corpus.COUNTRY, k=12))}."
            )

    add(range(options.files))
    settings = ["--periods", corpus.PERIODS, "--model", "small"]
    runs = {name: xllexeme("run", archive, "--store", store, *settings) for name in ("build", "no change")}
    add(range(options.files, options.files * 101 // 100))
    runs["1% more"] = xllexeme("run", archive, "--store", store)
    rows = [
        {
            "run": name,
            "seconds": done.seconds,
            "read": done.result["files_read"],
            "driver MB": done.driver_megabytes,
        }
        for name, done in runs.items()
    ]
    report(f"{options.files:,} one-sentence files", rows)
    shutil.rmtree(archive)


def query_milliseconds(store):
    """Return the median time of each query, with the opening of the store."""
    asks = {"top": (), "drift": ("plane",), "usages": ("plane",)}

    def once(name):
        began = time.perf_counter()
        getattr(Store.open(store), name)(*asks[name])
        return (time.perf_counter() - began) * 1e3

    return {name: statistics.median(once(name) for _ in range(15)) for name in asks}


def commit_like_a_refresh(store):
    """Give new files to every table that a refresh replaces, and one more to the vectors."""
    snapshot = Snapshot.newest(Folder.at(store))
    for table in map(snapshot.table, ("files", "frequencies", "usages", "samples", "scores")):
        snapshot.put(table.with_files([table.write(table.read_file(file.name)) for file in table.files]))
    vectors = snapshot.vectors(snapshot.manifest.models[0])
    added = vectors.write(vectors.read_file(vectors.files[0].name)[:20])
    snapshot.put(vectors.with_files([*vectors.files, added]))
    snapshot.publish()


def nights(options):
    """Time queries after many nights. Every tenth is a real run, and the others only commit."""
    archive = write_rows(fresh("nights"), corpus.documents())
    store = fresh("nights-store")
    built_once = fresh("once-store")
    settings = {"model": "small", "periods": corpus.PERIODS, "sample": 50, "min_count": 5}
    with spark_context(None, {}, verbose=False):
        for night in range(options.nights):
            if night % 10 and night < options.nights - 1:
                commit_like_a_refresh(store)
                continue
            write_rows(archive / f"night{night}", [corpus.document(f"n{night}", 1850 + 100 * (night % 2))])
            run(archive, store, **settings)
        run(archive, built_once, **settings)
    stores = {f"{options.nights} refreshes": store, "one build": built_once}
    report(
        "Query milliseconds", [{"store": name} | query_milliseconds(path) for name, path in stores.items()]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["nights", "million", "un"])
    parser.add_argument("--real", action="store_true")
    parser.add_argument("--files", type=int, default=1_000_000)
    parser.add_argument("--nights", type=int, default=300)
    arguments = parser.parse_args()
    for part in arguments.parts:
        {"un": un, "million": million, "nights": nights}[part](arguments)
