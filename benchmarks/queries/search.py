"""`similar` on the vectors of nearly every word of the addresses, with queries that are not in the store."""

import time

import numpy as np

from benchmarks.common import deep_store, real_usages, report, xllexeme
from xllexeme import Encoder, Store
from xllexeme.store.shards import unit_rows
from xllexeme.store.vectors import load_vectors, vector_keys

QUERIES = 100


def exact_keys(snapshot, queries):
    usages, vectors = snapshot.table("usages"), snapshot.vectors(snapshot.manifest.models[0])
    similarities, keys = [], []
    for file in usages.files:
        rows = usages.read_file(file.name)
        similarities.append(queries @ unit_rows(load_vectors(vectors, rows)).T)
        keys.append(vector_keys(rows))
    return np.concatenate(keys)[np.argpartition(-np.hstack(similarities), 10, axis=1)[:, :10]]


if __name__ == "__main__":
    from xllexeme.queries.similar import Search

    folder = deep_store()
    xllexeme("index", "--store", folder)
    store = Store.open(folder)
    # Cut to a few words around the target, so that no query is a stored sentence.
    usages = [
        (text[max(start - 60, 0) : end + 60] + " they said", min(start, 60), min(start, 60) + end - start)
        for text, start, end in real_usages(QUERIES, seed=1)
    ]
    queries, search = unit_rows(Encoder.load("small").encode(usages)), Search(store.snapshot, None)
    found = [vector_keys(search.nearest(query, 10, store.periods)) for query in queries]
    recall = np.mean(
        [
            np.isin(exact, own).mean()
            for exact, own in zip(exact_keys(store.snapshot, queries), found, strict=True)
        ]
    )
    seconds = []
    for text, start, end in [usages[0], *usages]:
        began = time.perf_counter()
        store.similar(f"{text[:start]}<t>{text[start:end]}</t>{text[end:]}")
        seconds.append(time.perf_counter() - began)
    index = store.status()["index"]
    times = {"median ms": np.median(seconds[1:]) * 1e3, "95% ms": np.quantile(seconds[1:], 0.95) * 1e3}
    report("Store.similar, model small", [index | {"recall@10 of new queries": float(recall)} | times])
