"""Add nights of 100,000 words to copies of the stores, and measure their seconds and the bytes written."""

import os
import shutil

from benchmarks.scale.measuring import xllexeme
from benchmarks.scale.work import Work

WAYS = ("run", "append")


def copy_of(work, corpus):
    """Return the place of the store to which nights are added."""
    return work.store(corpus).with_name(f"{corpus.name}-nights")


def remove_nights(work, corpus):
    """Delete the store's copy, and leave the archive as it was generated."""
    shutil.rmtree(copy_of(work, corpus), ignore_errors=True)
    for file in work.archive(corpus).glob("night-*"):
        file.unlink()


def start_afresh(work, corpus):
    """Copy the store as it was built."""
    remove_nights(work, corpus)
    shutil.copytree(work.store(corpus), copy_of(work, corpus), copy_function=_link_or_copy)
    # Linking a larger archive changes the time stamps of a smaller one's files, which are then read again.
    xllexeme(work.log(corpus, "no change"), "run", work.archive(corpus), "--store", copy_of(work, corpus))


def add_night(work, corpus, number, way, name):
    """Return the figures of one night."""
    store = copy_of(work, corpus)
    night = work.night(number)
    if way == "run":
        shutil.copy(night, work.archive(corpus))
    source = [work.archive(corpus)] if way == "run" else [night, "--append"]
    before = _files_in(store)
    done = xllexeme(work.log(corpus, name), "run", *source, "--store", store)
    if not done.result["added"]:
        remove_nights(work, corpus)
        raise SystemExit(f"{night.name} was in {store} already: run this step again")
    written = sum(size for *_, size in _files_in(store) - before)
    counts = {name: done.result[name] for name in ("added", "files_read", "encoded")}
    return done.figures | counts | {"way": way, "bytes": written, "compacted": "compacting" in done.log}


def same_night(work, corpus):
    """Add the first night in each way, to the store as it was built."""
    for way in WAYS:
        if way not in work.results("night", corpus):
            start_afresh(work, corpus)
            work.record("night", corpus, way, add_night(work, corpus, 0, way, f"night {way}"))
            remove_nights(work, corpus)


def series(work, corpus):
    """Add one night after another, in the two ways by turns."""
    first = len(work.results("series", corpus))
    if first >= work.nights:
        return
    if not first or not copy_of(work, corpus).exists():
        work.discard("series", corpus)
        start_afresh(work, corpus)
        first = 0
    for number in range(first, work.nights):
        name = f"night {number + 1}"
        work.record("series", corpus, name, add_night(work, corpus, number, WAYS[number % 2], name))
    remove_nights(work, corpus)


def main(work):
    """Measure the nights that have not been measured."""
    for corpus in work.sizes:
        same_night(work, corpus)
    for corpus in work.sizes:
        if corpus.millions <= work.nights_up_to:
            series(work, corpus)


def _files_in(store):
    states = {path: path.stat() for path in store.rglob("*") if path.is_file()}
    return {(path, state.st_ino, state.st_mtime_ns, state.st_size) for path, state in states.items()}


def _link_or_copy(source, target):
    """Share the data files, which are never written in place."""
    if source.endswith((".parquet", ".faiss")):
        os.link(source, target)
    else:
        shutil.copy2(source, target)


if __name__ == "__main__":
    main(Work.from_arguments(__doc__))
