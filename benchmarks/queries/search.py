"""`similar` on the vectors of nearly every word of the addresses, with queries that are not in the store."""

import time
from argparse import ArgumentParser

import numpy as np

from benchmarks.common import deep_store, real_usages, report, xllexeme
from xllexeme import Encoder, Store
from xllexeme.queries.index_filters import Filter
from xllexeme.queries.index_search import IndexSearch
from xllexeme.store.shards import normalised_rows
from xllexeme.store.vectors import load_vectors, vector_keys

QUERIES = 100
NEIGHBOURS = 10
CHARACTERS_AROUND = 60


def new_usage(text, start, end):
    """Cut a usage to a few words around its target, so that it is no stored sentence."""
    cut = max(start - CHARACTERS_AROUND, 0)
    return text[cut : end + CHARACTERS_AROUND] + " they said", start - cut, end - cut


def exact_keys(snapshot, queries):
    """Return the keys of each query's nearest usages, found by comparing it with all of them."""
    usages = snapshot.table("usages")
    vectors = snapshot.vectors(snapshot.manifest.models[0])
    similarities = []
    keys = []
    for file in usages.files:
        rows = usages.read_file(file.name)
        similarities.append(queries @ normalised_rows(load_vectors(vectors, rows)).T)
        keys.append(vector_keys(rows))
    nearest = np.argpartition(-np.hstack(similarities), NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
    return np.concatenate(keys)[nearest]


def recall(store, usages, exact):
    """Return the share that the store's index finds of the usages that are nearest in the store `exact`."""
    queries = normalised_rows(Encoder.load("small").encode(usages))
    search = IndexSearch(store.snapshot)
    shares = []
    for query, nearest in zip(queries, exact_keys(exact.snapshot, queries), strict=True):
        found = vector_keys(search.nearest(query, NEIGHBOURS, Filter(tuple(store.periods))))
        shares.append(np.isin(nearest, found).mean())
    return float(np.mean(shares))


def seconds_for(store, text, start, end):
    """Time one whole query."""
    began = time.perf_counter()
    store.similar(f"{text[:start]}<t>{text[start:end]}</t>{text[end:]}")
    return time.perf_counter() - began


def main():
    """Print the index's recall and the time of a query."""
    ArgumentParser(description=__doc__).parse_args()
    folder = deep_store()
    xllexeme("index", "--store", folder)
    store = Store.open(folder)
    usages = [new_usage(*usage) for usage in real_usages(QUERIES, seed=1)]
    row = store.status()["index"] | {f"recall@{NEIGHBOURS} of new queries": recall(store, usages, store)}
    # The first query loads the model.
    seconds_for(store, *usages[0])
    seconds = [seconds_for(store, *usage) for usage in usages]
    row |= {"median ms": np.median(seconds) * 1e3, "95% ms": np.quantile(seconds, 0.95) * 1e3}
    report("Store.similar, model small", [row])


if __name__ == "__main__":
    main()
