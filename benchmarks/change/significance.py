"""The fitted tail of p against long counts, on the addresses with shuffled dates."""

from argparse import ArgumentParser

import numpy as np

from benchmarks.change.discovery import ARCHIVES, scored
from benchmarks.change.planting import shuffled
from benchmarks.common import report
from xllexeme.change.significance import tail_probability
from xllexeme.scoring.words import StoredWords

WORDS_CHECKED = 30
DRAWS = 500_000
QUANTILES = {"5%": 0.05, "median": 0.5, "95%": 0.95}


def tails(store):
    """Print what the fit to 1,024 permutations says at shifts whose p is known from many more."""
    chance = np.random.default_rng(0)
    samples = store.snapshot.table("samples").read()
    chosen = chance.choice(samples["word"].unique().to_pylist(), WORDS_CHECKED, replace=False)
    ratios_by_p = {p: [] for p in (1e-3, 1e-4, 2e-5)}
    for word in StoredWords.of(store.snapshot).as_scored(samples.filter(np.isin(samples["word"], chosen))):
        units = word.change.units_of(0, 1)
        if not units:
            continue
        draw = units.damped.random_shifts
        counted = np.concatenate([draw(chance, 5000) for _ in range(DRAWS // 5000)])
        for p, ratios in ratios_by_p.items():
            shift = np.quantile(counted, 1 - p)
            ratios += [tail_probability(draw(chance, 1024), shift) / p for _ in range(10)]
    rows = []
    for p, ratios in ratios_by_p.items():
        spread = {name: float(np.quantile(ratios, share)) for name, share in QUANTILES.items()}
        rows.append({"counted p": p} | spread)
    report("Approximated p over counted p", rows)


if __name__ == "__main__":
    ArgumentParser(description=__doc__).parse_args()
    tails(scored("sotu", shuffled(ARCHIVES["sotu"].rows(), 0), "small"))
