"""How many usages keep the id of their sense through ten nights, each with 1% more text."""

import argparse
import random

import xllexeme
from benchmarks.common import UN_PERIODS, WORK, fresh, report, un_tenth, write_rows
from xllexeme.pipeline.spark.session import spark_context
from xllexeme.scoring.senses.finding import labels_in

NIGHTS = 10


def ids_in(location):
    """Return the id of each usage that has a sense, by its word and key."""
    labels = labels_in(xllexeme.Store.open(location).snapshot.table("senses").read())
    return {
        (word, key): sense
        for word, its in labels.items()
        for key, sense in zip(its.usages.tolist(), its.senses.tolist(), strict=True)
    }


def share_kept(before, after):
    """Return the share of the usages sampled both times whose id is the same."""
    common = before.keys() & after.keys()
    return sum(before[usage] == after[usage] for usage in common) / len(common)


def main():
    """Print a row for each night."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="small")
    parser.add_argument("--max-words", type=int, default=0)
    given = parser.parse_args()
    rows = un_tenth()
    random.Random(0).shuffle(rows)
    nightly = len(rows) // (100 + NIGHTS)
    archive = write_rows(fresh("stability-archive"), rows[NIGHTS * nightly :])
    # The store is kept for its vectors.
    store = WORK / "stability"
    options = {"periods": UN_PERIODS, "model": given.model, "max_words": given.max_words, "confirm": True}
    options |= {"sample": 200, "min_count": 20, "deepen": 150, "stages": ["extract", "encode", "score"]}
    nights = []
    with spark_context(None, {}, verbose=False):
        xllexeme.run(archive, store, **options)
        first = last = ids_in(store)
        for night in range(NIGHTS):
            write_rows(archive / str(night), rows[night * nightly : (night + 1) * nightly])
            summary = xllexeme.run(archive, store, **options)
            ids = ids_in(store)
            kept = {"kept since last night": share_kept(last, ids), "since the first": share_kept(first, ids)}
            nights.append({"night": night + 1, **kept, "new senses": len(summary["new_senses"])})
            last = ids
    report(f"Model {given.model}, {len({word for word, _ in last}):,} words", nights)


if __name__ == "__main__":
    main()
