"""Kannada passages searched for in a store of NTREX's English news, by the command and from Python."""

import time
from itertools import groupby

import numpy as np

from benchmarks.common import WORK, fresh, report, write_rows, xllexeme
from benchmarks.similarity.vectors import NTREX
from xllexeme.similarity import PassageSearch
from xllexeme.similarity.datasets import read_datasets


def news(split):
    """Return each document's pairs."""
    names = (NTREX / "DOCUMENT_IDS.tsv").read_text().split()
    pairs = read_datasets(str(NTREX), split)[0].pairs
    return {name: list(group) for name, group in groupby(pairs, lambda pair: names[pair.line - 1])}


def accuracy(search, size):
    """Measure how often the best match overlaps the translation of a test document's middle sentences."""
    asked = []
    for name, pairs in news("test").items():
        first = max((len(pairs) - size) // 2, 0)
        start, end = (sum(len(pair.second) + 2 for pair in pairs[:stop]) for stop in (first, first + size))
        asked.append((" ".join(pair.first for pair in pairs[first : first + size]), name, start, end))
    found = search.find([passage for passage, *_ in asked], n=1).to_pylist()
    right = [
        row["document"] == name and row["start"] < end and start < row["end"]
        for row, (_, name, start, end) in zip(found, asked, strict=True)
    ]
    return {"sentences in the query": size, "queries": len(asked), "first match is right": np.mean(right)}


def main():
    """Build the store, and report accuracy and time."""
    # NTREX has no dates, and a store needs two periods.
    rows = [
        {"id": name, "date": str(2018 + number % 2), "text": "\n\n".join(pair.second for pair in pairs)}
        for number, (name, pairs) in enumerate(news("all").items())
    ]
    store = fresh("similarity/store")
    query = read_datasets(str(NTREX))[0].pairs[0].first
    xllexeme("extract", write_rows(WORK / "similarity" / "news", rows), "--store", store, "--periods", "1y")
    first, again = (xllexeme("similarity", "search", query, "--store", store).seconds for _ in range(2))
    search = PassageSearch(store)
    report("Finding a Kannada passage's English source", [accuracy(search, size) for size in (1, 3)])
    began = time.perf_counter()
    search.find(query)
    report(
        "Seconds", [{"first command": first, "next command": again, "Python": time.perf_counter() - began}]
    )


if __name__ == "__main__":
    main()
