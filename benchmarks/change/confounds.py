"""Whether the scores follow a word's frequency or a period's style, on archives with their real dates."""

from argparse import ArgumentParser
from collections import Counter

import numpy as np
from scipy.stats import spearmanr

from benchmarks.change.discovery import ARCHIVES, scored
from benchmarks.common import report
from xllexeme.scoring.means import Means
from xllexeme.scoring.style import anchors_of, styles_from

TOP = 100


def measure(name):
    """Return one archive's row: its scores against frequency, its style and its flags."""
    store = scored(name, ARCHIVES[name].rows(), "small")
    pair = store.pair()
    samples = store.snapshot.table("samples").read()
    rows = [row for row in store.top(None, keep_look_alikes=True).to_pylist() if row["q"] is not None]
    totals = {
        row["word"]: row["count_sum"]
        for row in samples.group_by("word").aggregate([("count", "sum")]).to_pylist()
    }
    counts = np.array([totals[row["word"]] for row in rows])
    anchors = anchors_of(samples)["word"].unique().to_pylist()
    style = styles_from(Means.of(store.snapshot).of_words(anchors), [pair])[pair]
    shifts = sorted((row["shift"] for row in rows), reverse=True)
    return {
        "archive": name,
        "words": len(rows),
        **{
            f"{by} with count": float(spearmanr([row[by] for row in rows], counts)[0])
            for by in ("shift", "change")
        },
        "median count": [float(np.median(counts)), float(np.median(counts[:TOP]))],
        "style": float(style @ style / 2),
        "median shift": float(np.median(shifts)),
        "30th shift": shifts[29],
        f"flags in top {TOP}": dict(Counter(row["flag"] for row in rows[:TOP] if row["flag"])),
        "all flags": dict(Counter(row["flag"] for row in rows if row["flag"])),
    }


if __name__ == "__main__":
    ArgumentParser(description=__doc__).parse_args()
    report(
        f"Model small. The median counts are of all words and of the top {TOP}.",
        [measure(name) for name in ("sotu", "un-twentieth")],
    )
