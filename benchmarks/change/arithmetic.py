"""One word's APD matrix over ten periods, beside SciPy's cdist for each pair. The vectors are random."""

import timeit
from argparse import ArgumentParser
from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.common import report
from xllexeme.change.scores import WordChange

PERIODS = 10
SAMPLE = 200


def measure(dimension):
    """Time both ways on vectors of this width, and find their largest difference."""
    vectors = np.random.default_rng(0).normal(1, 1, (PERIODS * SAMPLE, dimension)).astype(np.float16)
    periods = np.repeat(range(PERIODS), SAMPLE)
    pairs = list(combinations(range(PERIODS), 2))
    by_period = np.split(vectors.astype(np.float64), PERIODS)

    def ours():
        return WordChange(vectors, periods, periods).apd

    def scipy():
        return [cdist(by_period[a], by_period[b], "cosine").mean() for a, b in pairs]

    matrix = ours()
    error = np.abs(np.array([matrix[pair] for pair in pairs]) - scipy()).max()
    fast = min(timeit.repeat(ours, number=1, repeat=3))
    slow = min(timeit.repeat(scipy, number=1, repeat=3))
    return {
        "dimension": dimension,
        "ms": fast * 1e3,
        "cdist ms": slow * 1e3,
        "ratio": slow / fast,
        "error": float(error),
    }


if __name__ == "__main__":
    ArgumentParser(description=__doc__).parse_args()
    report("APD matrix of one word", [measure(384), measure(1024)])
