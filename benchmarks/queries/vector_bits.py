"""What vectors of 8 bits cost in rankings and in search, against the same vectors in 16 bits."""

import shutil
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from benchmarks.common import ROOT, SOTU, SOTU_PERIODS, WORK, fresh, real_usages, report, xllexeme
from benchmarks.queries.search import NEIGHBOURS, QUERIES, new_usage, recall
from xllexeme import Store
from xllexeme.change.measures import STORED
from xllexeme.store.vectors import bits_of

LEAST_SPEARMAN = 0.999
LEAST_RECALL = 0.95


def demo_store():
    """Return the demo's store with vectors of 16 bits. It is kept for later runs."""
    store = WORK / "demo-16"
    settings = ["--config", ROOT / "conf" / "laptop.toml", "--periods", SOTU_PERIODS, "--model", "small"]
    xllexeme("run", SOTU, "--store", store, *settings, "--vector-bits", 16)
    return store


def in_both_widths(source):
    """Copy a store of 16 bits, and open it before and after its vectors are converted. Nothing is encoded."""
    folder = shutil.copytree(source, fresh("vector-bits"))
    xllexeme("score", "--store", folder)
    wide = Store.open(folder)
    if bits_of(wide.snapshot.vectors(wide.snapshot.manifest.models[0])) != 16:
        raise SystemExit(f"{source} was not made with --vector-bits 16")
    xllexeme("encode", "--store", folder, "--vector-bits", 8)
    xllexeme("index", "--store", folder)
    xllexeme("score", "--store", folder)
    return wide, Store.open(folder)


def agreements(wide, narrow):
    """Yield a row for each measure, and one for the order of `top`, in which flags count too."""
    before, after = (store.top(None) for store in (wide, narrow))
    before, after = (rows.append_column("rank", [np.arange(len(rows))]) for rows in (before, after))
    before, after = (rows.sort_by("word") for rows in (before, after))
    assert before["word"].equals(after["word"])
    for name in (*STORED, "rank"):
        correlation = spearmanr(before[name].to_numpy(), after[name].to_numpy(), nan_policy="omit").statistic
        yield judged(f"Spearman of {name}, {len(before):,} words", correlation, LEAST_SPEARMAN)


def judged(figure, value, least):
    """Return a row of the result."""
    verdict = "met" if value >= least else "MISSED"
    return {"figure": figure, "measured": f"{value:.5f}", "limit": f"at least {least}", "verdict": verdict}


def main():
    """Print the agreement of the rankings, and the recall against exact search in 16 bits."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, help="a store of `small` in 16 bits, in place of the demo's")
    wide, narrow = in_both_widths(parser.parse_args().store or demo_store())
    usages = [new_usage(*usage) for usage in real_usages(QUERIES, seed=1)]
    found = recall(narrow, usages, exact=wide)
    searched = f"recall@{NEIGHBOURS} among {narrow.snapshot.manifest.index.vectors:,} vectors"
    report(
        "8 bits against 16, model small", [*agreements(wide, narrow), judged(searched, found, LEAST_RECALL)]
    )
    fresh("vector-bits")


if __name__ == "__main__":
    main()
