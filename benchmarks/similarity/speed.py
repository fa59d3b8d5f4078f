"""The default scorer beside sentence-transformers, on the same models, pairs and threads."""

import time

import numpy as np
import torch
from scipy.stats import spearmanr
from sentence_transformers import SentenceTransformer

from benchmarks.common import report
from benchmarks.similarity.vectors import DATA
from xllexeme.similarity import load
from xllexeme.similarity.datasets import read_datasets
from xllexeme.similarity.options import DEFAULT_MIX

GOAL = 2.0


def measured(score, pairs):
    """Return the scores, and the wall and CPU seconds after a warm-up that also loads the models."""
    score(pairs[:1])
    began = np.array([time.perf_counter(), time.process_time()])
    return score(pairs), np.array([time.perf_counter(), time.process_time()]) - began


def peer(models):
    """Return a function that scores pairs as the default does, with sentence-transformers."""

    def score(pairs):
        # Both sides in one call, so that it sorts all of them by length.
        texts = [text for pair in pairs for text in pair]
        vectors = (model.encode(texts, normalize_embeddings=True) for model in models)
        cosines = [np.vecdot(rows[::2], rows[1::2]) for rows in vectors]
        return np.average(cosines, 0, list(DEFAULT_MIX.values()))

    return score


def main():
    """Report the speed of each scorer, and how far its scores differ."""
    # English, since Kannada would spare the default three of its four models.
    rated = read_datasets(str(DATA / "sts2017" / "stsbenchmark" / "sts-dev.csv"))[0].pairs[::10]
    pairs = [(pair.first, pair.second) for pair in rated]
    models = [SentenceTransformer(name, device="cpu") for name in DEFAULT_MIX]
    runs = {"sentence-transformers": measured(peer(models), pairs)}
    default = load(device="cpu")
    precision = default.encoders[0].precision
    runs[f"xllexeme ({precision})"] = measured(default.score, pairs)
    if precision == "bf16":
        runs["sentence-transformers, bf16"] = measured(peer([m.to(torch.bfloat16) for m in models]), pairs)
        runs["xllexeme, fp32"] = measured(load(device="cpu", precision="fp32").score, pairs)
    reference, reference_seconds = runs["sentence-transformers"]
    rows = [
        {
            "scorer": name,
            "pairs/s": len(pairs) / seconds[0],
            "speed-up": reference_seconds[0] / seconds[0],
            "by CPU time": reference_seconds[1] / seconds[1],
            "largest difference": float(np.abs(scores - reference).max()),
            "spearman": float(spearmanr(scores, reference).statistic),
        }
        for name, (scores, seconds) in runs.items()
    ]
    report(f"{len(pairs)} pairs on {torch.get_num_threads()} threads (target: {GOAL} times as fast)", rows)


if __name__ == "__main__":
    main()
