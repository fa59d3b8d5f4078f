"""What `emerging` finds, and falsely finds, in a real archive with shuffled dates and planted senses."""

import argparse
import random

import numpy as np

import xllexeme
from benchmarks.change.planting import PLANTED, planted, shuffled
from benchmarks.common import WORK, fresh, report, un_tenth, write_rows
from xllexeme.change.scores import WordChange
from xllexeme.change.senses.inducing import induce
from xllexeme.change.significance import false_discovery_rates
from xllexeme.change.thresholds import SIGNIFICANT
from xllexeme.pipeline.spark.session import spark_context
from xllexeme.scoring.words import StoredWords

PERIODS = "1946-2011,2012-2022"
# A host has so many earlier and later usages.
LEAST = (1000, 200)


def trial(rows, share, seed, settings):
    """Shuffle the dates, plant senses, and count what a run finds. The store is kept for its vectors."""
    rows = shuffled(rows, seed)
    hosts = {}
    if share:
        rows, hosts = planted(rows, PERIODS, share, seed, LEAST)
    archive = write_rows(fresh("emergence-archive"), rows)
    stages = ["extract", "encode", "score"]
    xllexeme.run(archive, WORK / "emergence", stages=stages, periods=PERIODS, confirm=True, **settings)
    store = xllexeme.Store.open(WORK / "emergence")
    senses = store.emerging(None).to_pylist()
    significant = {sense["word"] for sense in senses if sense["q"] < SIGNIFICANT}
    return {
        "share": share,
        "seed": seed,
        "words": len(store.snapshot.table("senses").read(["word"])),
        "planted": len(hosts),
        f"in top {PLANTED}": len(hosts.keys() & {sense["word"] for sense in senses[:PLANTED]}),
        "listed": len(hosts.keys() & {sense["word"] for sense in senses}),
        "planted q < .05": len(significant & hosts.keys()),
        "others q < .05": sorted(significant - hosts.keys()),
    }


def shuffled_units(location, seeds):
    """Deal a store's units out among its periods anew, and search its stored vectors. Return a row a seed."""
    snapshot = xllexeme.Store.open(location).snapshot
    usages = snapshot.table("usages").read(["unit", "period"])
    units, firsts = np.unique(usages["unit"].to_numpy(), return_index=True)
    periods = np.unique(usages["period"].take(firsts).to_numpy(), return_inverse=True)[1]
    dealt = {seed: np.random.default_rng(seed).permutation(periods) for seed in seeds}
    p = {seed: [] for seed in seeds}
    for word in StoredWords.of(snapshot).as_scored(snapshot.table("samples").read()):
        change = word.change
        for seed in seeds:
            held, numbers = np.unique(dealt[seed][np.searchsorted(units, change.units)], return_inverse=True)
            found = induce(WordChange(change.directions, numbers, change.units), np.full(len(held), np.nan))
            p[seed] += [claim.p for claim in found.claims] or [1.0]
    return [
        {
            "seed": seed,
            "listed": sum(value < 1 for value in p[seed]),
            "lowest q": float(false_discovery_rates(np.array(p[seed])).min()),
        }
        for seed in seeds
    ]


def main():
    """Print a row for each trial."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shares", nargs="*", type=float, default=[0.25, 0.1, 0])
    parser.add_argument("--runs", type=int, default=2, help="for each share")
    parser.add_argument("--seed", type=int, default=random.randrange(1000, 10**6), help="of the first run")
    parser.add_argument("--model", default="small")
    parser.add_argument("--deepen", type=int, default=150)
    parser.add_argument("--store", help="plant nothing, and only shuffle this store's units over its vectors")
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + given.runs)
    if given.store:
        report("Shuffled units", shuffled_units(given.store, seeds))
        return
    rows = un_tenth()
    settings = {"model": given.model, "deepen": given.deepen, "sample": 200, "min_count": 20}
    with spark_context(None, {}, verbose=False):
        for seed in seeds:
            report(f"Model {given.model}", [trial(rows, share, seed, settings) for share in given.shares])


if __name__ == "__main__":
    main()
