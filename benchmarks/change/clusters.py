"""Sense clusters and the binary verdict against DWUG's gold, beside trivial baselines."""

from argparse import ArgumentParser

import numpy as np
from sklearn.metrics import adjusted_rand_score, f1_score

from benchmarks.common import public_data, report
from xllexeme import Encoder
from xllexeme.change.clusters import cluster_counts, find_clusters, gained
from xllexeme.change.scores import compare
from xllexeme.change.thresholds import SIGNIFICANT
from xllexeme.datasets.files import read_rows
from xllexeme.datasets.wug import read_uses


def judged(encoder, folder, word, changed):
    """Return how well each clustering of a word agrees with the gold, and both verdicts on its change."""
    uses_by_id = read_uses(folder / "data" / word / "uses.csv")
    gold_file = folder / "clusters" / "opt" / f"{word}.csv"
    rows = [row for _, row in read_rows(gold_file, ("identifier", "cluster"))]
    gold = np.array([int(row["cluster"]) for row in rows])
    uses = [uses_by_id[row["identifier"]] for row in rows]
    vectors = encoder.encode(use.usage for use in uses)
    is_later = np.array([use.grouping == "2" for use in uses])
    clusters = find_clusters(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    before, after = cluster_counts(clusters, is_later.astype(int))
    has_moved = compare(vectors[~is_later], vectors[is_later]).p < SIGNIFICANT
    verdict = has_moved and bool(gained(before, after) or gained(after, before))
    # The gold marks as -1 the usages that its annotators could not judge.
    is_judged = gold >= 0
    clusterings = {"senses": clusters, "one sense": np.zeros_like(clusters), "a sense a period": is_later}
    agreement = {
        name: adjusted_rand_score(gold[is_judged], labels[is_judged]) for name, labels in clusterings.items()
    }
    return agreement | {"gold": changed, "verdict": verdict}


def summary(name, words):
    """Return one row of mean figures for some judged words."""
    column = {key: [word[key] for word in words] for key in words[0]}
    gold = column.pop("gold")
    verdict = column.pop("verdict")
    return (
        {"words of": name, "words": len(words)}
        | {f"ARI: {key}": float(np.mean(values)) for key, values in column.items()}
        | {"F1: verdict": f1_score(gold, verdict), "F1: all changed": f1_score(gold, [True] * len(gold))}
    )


def main():
    """Print the figures for the English and the German words."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="small")
    model = parser.parse_args().model
    encoder = Encoder.load(model)
    rows = []
    for name in ("dwug_en", "dwug_de"):
        folder = public_data("change", name)
        stats = read_rows(folder / "stats" / "opt" / "stats_groupings.csv", ("lemma", "change_binary"))
        changed = {row["lemma"]: row["change_binary"] == "1" for _, row in stats}
        files = sorted((folder / "clusters" / "opt").iterdir())
        words = [judged(encoder, folder, file.stem, changed[file.stem]) for file in files]
        # The thresholds were chosen on the first, third and so on.
        rows += [summary(f"{name}, held out", words[1::2]), summary(f"{name}, all", words)]
    report(f"Model {model}", rows)


if __name__ == "__main__":
    main()
