"""What a run finds, and falsely finds, in a real archive with shuffled dates and planted changes."""

import argparse
import random
from collections.abc import Callable
from typing import NamedTuple

import xllexeme
from benchmarks.change.planting import PLANTED, planted, shuffled
from benchmarks.common import (
    SOTU_PERIODS,
    UN_PERIODS,
    WORK,
    addresses,
    fresh,
    report,
    un_speeches,
    write_rows,
)
from xllexeme.pipeline.spark.session import spark_context


class Archive(NamedTuple):
    """An archive has a function that loads its rows, and two periods."""

    rows: Callable[[], list[dict]]
    periods: str


def speeches(step):
    """Return every so many UN speeches as JSON Lines rows."""
    files = un_speeches()[::step]
    return [{"id": f.stem, "date": f.stem[-4:], "text": f.read_text("utf-8", "replace")} for f in files]


ARCHIVES = {
    "sotu": Archive(addresses, SOTU_PERIODS),
    "un-twentieth": Archive(lambda: speeches(20), UN_PERIODS),
    "un": Archive(lambda: speeches(1), UN_PERIODS),
}


def scored(name, rows, model):
    """Score rows with the default settings. The store is kept, so later runs encode only what is new."""
    archive = write_rows(fresh(f"discovery-{name}-archive"), rows)
    store = WORK / f"discovery-{name}"
    stages = ["extract", "encode", "score"]
    xllexeme.run(archive, store, stages=stages, periods=ARCHIVES[name].periods, model=model, confirm=True)
    return xllexeme.Store.open(store)


def trial(name, rows, share, seed, model):
    """Shuffle the dates, plant changes in a share of some words' usages, and count what a run finds."""
    rows = shuffled(rows, seed)
    hosts = {}
    if share:
        rows, hosts = planted(rows, ARCHIVES[name].periods, share, seed)
    store = scored(name, rows, model)
    ranking = [row for row in store.top(None).to_pylist() if row["q"] is not None]
    significant = [row["word"] for row in ranking if row["q"] < 0.05]
    found = {}
    for measure in ("change", "shift", "apd"):
        heading = f"in top {PLANTED}" if measure == "change" else f"in top {PLANTED} by {measure}"
        leaders = store.top(PLANTED, by=measure)["word"].to_pylist()
        found[heading] = len(hosts.keys() & set(leaders))
    return {
        "share": share,
        "seed": seed,
        "words": len(ranking),
        "planted": len(hosts),
        **found,
        "planted q < .05": sum(word in hosts for word in significant),
        "others q < .05": sum(word not in hosts for word in significant),
        "others p < .05": sum(row["p"] < 0.05 for row in ranking if row["word"] not in hosts) / len(ranking),
        "which": [word for word in significant if word not in hosts][:10],
    }


def main():
    """Print a table of trials for each archive and share."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--archives", nargs="+", choices=ARCHIVES, default=["sotu", "un-twentieth"])
    parser.add_argument("--shares", nargs="*", type=float, default=[0.5, 0.25, 0.1])
    parser.add_argument("--runs", type=int, default=3, help="for each share")
    parser.add_argument("--null-runs", type=int, default=10, help="with nothing planted")
    parser.add_argument("--seed", type=int, default=random.randrange(1000, 10**6), help="of the first run")
    parser.add_argument("--model", default="small")
    given = parser.parse_args()
    with spark_context(None, {}, verbose=False):
        for name in given.archives:
            rows = ARCHIVES[name].rows()
            for share in [*given.shares, 0]:
                runs = given.runs if share else given.null_runs
                seeds = range(given.seed, given.seed + runs)
                trials = [trial(name, rows, share, seed, given.model) for seed in seeds]
                if trials:
                    report(f"{name}, model {given.model}", trials)


if __name__ == "__main__":
    main()
