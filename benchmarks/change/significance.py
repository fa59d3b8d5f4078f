"""False finds, and the fitted tail of p against long counts, on the addresses with shuffled dates."""

from argparse import ArgumentParser

import numpy as np

from benchmarks.change.discovery import ARCHIVES, scored
from benchmarks.change.planting import shuffled
from benchmarks.common import report
from xllexeme.change.scores import WordChange
from xllexeme.change.significance import false_discovery_rates, tail_probability
from xllexeme.change.thresholds import SIGNIFICANT
from xllexeme.scoring.words import StoredWords

SHUFFLES = 20
WORDS_CHECKED = 30
DRAWS = 500_000
QUANTILES = {"5%": 0.05, "median": 0.5, "95%": 0.95}


def false_finds(store):
    """Deal the documents out to the periods anew, over the stored vectors, and count what is significant."""
    chance = np.random.default_rng(0)
    usages = store.snapshot.table("usages").read(["unit", "period"])
    units, first_usages = np.unique(usages["unit"].to_numpy(), return_index=True)
    _, periods = np.unique(usages["period"].take(first_usages).to_numpy(), return_inverse=True)
    shuffles = [chance.permutation(periods) for _ in range(SHUFFLES)]
    p_by_shuffle = [[] for _ in shuffles]
    for word in StoredWords.of(store.snapshot).as_scored(store.snapshot.table("samples").read()):
        its_units = np.searchsorted(units, word.change.units)
        for shuffle, found in zip(shuffles, p_by_shuffle, strict=True):
            if len(word.held) == 2 and len(set(shuffle[its_units])) == 2:
                change = WordChange(word.change.directions, shuffle[its_units], its_units)
                found.append(change.scores(0, 1, seed=int(chance.integers(1 << 32))).p)
    rows = []
    for found in p_by_shuffle:
        p = np.array([value for value in found if value is not None])
        significant = int((false_discovery_rates(p) < SIGNIFICANT).sum())
        rows.append({"words": len(p), "p < .05": float((p < SIGNIFICANT).mean()), "q < .05": significant})
    report("Shuffles of the documents", rows)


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
    unchanged = scored("sotu", shuffled(ARCHIVES["sotu"].rows(), 0), "small")
    false_finds(unchanged)
    tails(unchanged)
