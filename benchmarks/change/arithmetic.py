"""One word's APD matrix over ten periods, beside SciPy's cdist for each pair. The vectors are random."""

import timeit
from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.common import report
from xllexeme.change.scores import WordChange

PERIODS, SAMPLE = 10, 200


def measure(dimension):
    vectors = np.random.default_rng(0).normal(1, 1, (PERIODS * SAMPLE, dimension)).astype(np.float16)
    periods, pairs = np.repeat(range(PERIODS), SAMPLE), list(combinations(range(PERIODS), 2))
    own = np.split(vectors.astype(np.float64), PERIODS)

    def ours():
        return WordChange(vectors, periods, periods).apd

    def scipy():
        return [cdist(own[a], own[b], "cosine").mean() for a, b in pairs]

    error = np.abs(ours()[tuple(np.transpose(pairs))] - scipy()).max()
    fast, slow = (min(timeit.repeat(work, number=1, repeat=3)) for work in (ours, scipy))
    return {
        "dimension": dimension,
        "ms": fast * 1e3,
        "cdist ms": slow * 1e3,
        "ratio": slow / fast,
        "error": float(error),
    }


if __name__ == "__main__":
    report("APD matrix of one word", [measure(384), measure(1024)])
