"""Sense clusters and the binary verdict against DWUG's gold, beside trivial baselines."""

import sys

import numpy as np
from sklearn.metrics import adjusted_rand_score, f1_score

from benchmarks.common import public_data, report
from xllexeme import Encoder
from xllexeme.change.clusters import find_senses, gained, sense_counts
from xllexeme.change.scores import compare
from xllexeme.datasets.files import read_rows
from xllexeme.datasets.wug import read_uses
from xllexeme.queries.profile.portrait import SIGNIFICANT


def judged(encoder, folder, word, changed):
    uses = read_uses(folder / "data" / word / "uses.csv")
    rows = [
        row for _, row in read_rows(folder / "clusters" / "opt" / f"{word}.csv", ("identifier", "cluster"))
    ]
    gold, uses = np.array([int(row["cluster"]) for row in rows]), [uses[row["identifier"]] for row in rows]
    vectors, later = (
        encoder.encode(use.usage for use in uses),
        np.array([use.grouping == "2" for use in uses]),
    )
    senses = find_senses(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    before, after = sense_counts(senses, later.astype(int))
    moved = compare(vectors[~later], vectors[later]).p < SIGNIFICANT
    # The gold marks as -1 the usages that its annotators could not judge.
    clusterings = {"senses": senses, "one sense": senses * 0, "a sense a period": later}
    return {
        name: adjusted_rand_score(gold[gold >= 0], own[gold >= 0]) for name, own in clusterings.items()
    } | {
        "gold": changed,
        "verdict": moved and bool(gained(before, after) or gained(after, before)),
    }


def summary(name, words):
    column = {key: [word[key] for word in words] for key in words[0]}
    gold, verdict = column.pop("gold"), column.pop("verdict")
    return (
        {"words of": name, "words": len(words)}
        | {f"ARI: {key}": float(np.mean(values)) for key, values in column.items()}
        | {"F1: verdict": f1_score(gold, verdict), "F1: all changed": f1_score(gold, [True] * len(gold))}
    )


def main(model="small"):
    encoder, rows = Encoder.load(model), []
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
    main(*sys.argv[1:])
