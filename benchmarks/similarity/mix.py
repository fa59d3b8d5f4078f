"""The development data on which the default's models and their weights were chosen.

No rated pairs across languages are at hand but the test sets. So t5-small translates the second sentence of
900 pairs of the STS Benchmark's development set, none from STS 2017, into German, French or Romanian.
"""

import json
import random

import numpy as np
import transformers
from scipy.stats import spearmanr

from benchmarks.common import WORK, report
from benchmarks.similarity.vectors import DATA, NTREX
from xllexeme.similarity import load
from xllexeme.similarity.datasets import read_datasets
from xllexeme.similarity.evaluation import ranking_figures
from xllexeme.similarity.options import DEFAULT_MIX

TRANSLATOR, LANGUAGES = "google-t5/t5-small", ("German", "French", "Romanian")
# In the order of DEFAULT_MIX.
MIXES = [*np.eye(4, dtype=int).tolist(), [2, 3, 0, 0], [1, 1, 1, 0], [1, 1, 0, 1], list(DEFAULT_MIX.values())]


def rated_pairs():
    tested = {
        text for own in read_datasets(str(DATA / "sts2017")) for pair in own.pairs for text in pair[1:3]
    }
    pairs = read_datasets(str(DATA / "sts2017" / "stsbenchmark" / "sts-dev.csv"))[0].pairs
    pairs = [pair for pair in pairs if tested.isdisjoint(pair[1:3]) and len(pair.first + pair.second) < 220]
    random.Random(0).shuffle(pairs)
    return pairs[:900]


def translated(texts):
    if not (file := WORK / "similarity" / "translated.json").exists():
        tokenizer = transformers.AutoTokenizer.from_pretrained(TRANSLATOR)
        model, done = transformers.AutoModelForSeq2SeqLM.from_pretrained(TRANSLATOR), {}
        prompts = [f"translate English to {LANGUAGES[n % 3]}: {text}" for n, text in enumerate(texts)]
        for rows in np.array_split(np.argsort(list(map(len, prompts)), kind="stable"), 9):
            batch = tokenizer([prompts[row] for row in rows], return_tensors="pt", padding=True)
            output = model.generate(**batch, num_beams=1, max_new_tokens=int(1.3 * batch.input_ids.shape[1]))
            done |= zip(rows.tolist(), tokenizer.batch_decode(output, skip_special_tokens=True), strict=True)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps([done[row] for row in range(len(texts))]))
    return json.loads(file.read_text())


def main():
    rated, news = rated_pairs(), read_datasets(str(NTREX), "development")[0].pairs
    pairs = list(zip([p.first for p in rated], translated([p.second for p in rated]), strict=True))
    sides, scores, grids, rows = ([p.first for p in news], [p.second for p in news]), [], [], []
    for scorer in (load(model=name) for name in DEFAULT_MIX):
        scores.append(scorer.score(pairs))
        grids.append(scorer.matrix(*sides))
    for weights in MIXES:
        grid, relevant = np.average(grids, 0, weights), np.eye(len(news), dtype=bool)
        row = {name.partition("/")[2]: int(weight) for name, weight in zip(DEFAULT_MIX, weights, strict=True)}
        spearman = spearmanr(np.average(scores, 0, weights), [pair.rating for pair in rated]).statistic
        mrr = np.mean([ranking_figures(own, relevant)[1] for own in (grid, grid.T)])
        rows.append(row | {"spearman": spearman, "mrr": mrr})
    report("Machine-translated STS Benchmark development pairs, and NTREX's development documents", rows)


if __name__ == "__main__":
    main()
