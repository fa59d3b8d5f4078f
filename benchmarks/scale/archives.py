"""Generate the archives and the nights. A smaller archive's files are the first of a larger one's."""

import os
from functools import cache

import numpy as np
import pyarrow as pa

from benchmarks.scale.generator import DOCUMENT_WORDS, Generator
from benchmarks.scale.source import load_source
from benchmarks.scale.work import LAST_YEAR, Work

FILE_WORDS = 1_000_000
NIGHT_WORDS = 100_000


@cache
def _generator(folder):
    return Generator(load_source(folder))


def write(work, file, words, first_day, last_day):
    """Write a file of documents, unless it is there."""
    if file.exists():
        return
    name = file.name.partition(".")[0]
    lines = _generator(work.folder).json_lines(name, words // DOCUMENT_WORDS, first_day, last_day)
    partial = work.folder / "file.partial"
    partial.write_bytes(pa.Codec("zstd", 1).compress(lines))
    file.parent.mkdir(parents=True, exist_ok=True)
    partial.rename(file)


def make_archive(work, corpus):
    """Fill an archive with links to the files that all corpora of the same years share."""
    shared = work.folder / "files"
    work.archive(corpus).mkdir(parents=True, exist_ok=True)
    for number in range(corpus.millions):
        file = shared / f"y{LAST_YEAR + 1 - corpus.first_year}-part{number:05}.jsonl.zst"
        write(work, file, FILE_WORDS, f"{corpus.first_year}-01-01", f"{LAST_YEAR}-12-31")
        link = work.archive(corpus) / file.name
        if not link.exists():
            os.link(file, link)


def main(work):
    """Generate whatever is missing."""
    for number in range(max(work.nights, 1)):
        day = np.datetime64(f"{LAST_YEAR}-01-01") + number % 365
        write(work, work.night(number), NIGHT_WORDS, day, day)
    for corpus in work.corpora:
        make_archive(work, corpus)
        print(f"archives, {corpus.name}: ready", flush=True)


if __name__ == "__main__":
    main(Work.from_arguments(__doc__))
