"""Is the tail of p honest? Checks it against long counts, on the addresses with shuffled dates."""

import numpy as np

from benchmarks.change.discovery import ARCHIVES, scored
from benchmarks.change.planting import shuffled
from benchmarks.common import report
from xllexeme.change.significance import tail_probability
from xllexeme.scoring.words import Words

WORDS_CHECKED, DRAWS = 30, 500_000


def tails(store):
    """At shifts whose p is known from many permutations, what the approximation says from 1,024."""
    snapshot, chance = store.snapshot, np.random.default_rng(0)
    words, samples = Words.of(snapshot), snapshot.table("samples").read()
    chosen = chance.choice(samples["word"].unique().to_pylist(), WORDS_CHECKED, replace=False)
    ratios = {p: [] for p in (1e-3, 1e-4, 2e-5)}
    for word in words.as_scored(samples.filter(np.isin(samples["word"], chosen))):
        if units := word.change.units_of(0, 1):
            pairs = units.damped
            long = np.concatenate([pairs.random_shifts(chance, 5000) for _ in range(DRAWS // 5000)])
            for p, own in ratios.items():
                shift = np.quantile(long, 1 - p)
                own += [tail_probability(pairs.random_shifts(chance, 1024), shift) / p for _ in range(10)]
    quantiles = {"5%": 0.05, "median": 0.5, "95%": 0.95}
    rows = [
        {"counted p": p} | {name: float(np.quantile(own, at)) for name, at in quantiles.items()}
        for p, own in ratios.items()
    ]
    report("Approximated p over counted p", rows)


if __name__ == "__main__":
    tails(scored("sotu", shuffled(ARCHIVES["sotu"].rows(), 0), "small"))
