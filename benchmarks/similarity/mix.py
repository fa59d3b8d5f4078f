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

TRANSLATOR = "google-t5/t5-small"
LANGUAGES = ("German", "French", "Romanian")
# In the order of DEFAULT_MIX.
MIXES = [*np.eye(4, dtype=int).tolist(), [2, 3, 0, 0], [1, 1, 1, 0], [1, 1, 0, 1], list(DEFAULT_MIX.values())]


def rated_pairs():
    """Draw 900 short development pairs that have no sentence of STS 2017."""
    tested = set()
    for track in read_datasets(str(DATA / "sts2017")):
        for pair in track.pairs:
            tested |= {pair.first, pair.second}
    pairs = read_datasets(str(DATA / "sts2017" / "stsbenchmark" / "sts-dev.csv"))[0].pairs
    pairs = [pair for pair in pairs if pair.first not in tested and pair.second not in tested]
    pairs = [pair for pair in pairs if len(pair.first + pair.second) < 220]
    random.Random(0).shuffle(pairs)
    return pairs[:900]


def translated(texts):
    """Translate the texts into the three languages in turn, and keep the result for later runs."""
    file = WORK / "similarity" / "translated.json"
    if not file.exists():
        tokenizer = transformers.AutoTokenizer.from_pretrained(TRANSLATOR)
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(TRANSLATOR)
        done = {}
        prompts = [f"translate English to {LANGUAGES[n % 3]}: {text}" for n, text in enumerate(texts)]
        for rows in np.array_split(np.argsort(list(map(len, prompts)), kind="stable"), 9):
            batch = tokenizer([prompts[row] for row in rows], return_tensors="pt", padding=True)
            output = model.generate(**batch, num_beams=1, max_new_tokens=int(1.3 * batch.input_ids.shape[1]))
            done |= zip(rows.tolist(), tokenizer.batch_decode(output, skip_special_tokens=True), strict=True)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps([done[row] for row in range(len(texts))]))
    return json.loads(file.read_text())


def main():
    """Report on each mix of the four models."""
    rated = rated_pairs()
    news = read_datasets(str(NTREX), "development")[0].pairs
    pairs = list(zip([p.first for p in rated], translated([p.second for p in rated]), strict=True))
    scores = []
    grids = []
    for scorer in (load(model=name) for name in DEFAULT_MIX):
        scores.append(scorer.score(pairs))
        grids.append(scorer.matrix([pair.first for pair in news], [pair.second for pair in news]))
    relevant = np.eye(len(news), dtype=bool)
    rows = []
    for weights in MIXES:
        grid = np.average(grids, 0, weights)
        row = {name.partition("/")[2]: int(weight) for name, weight in zip(DEFAULT_MIX, weights, strict=True)}
        spearman = spearmanr(np.average(scores, 0, weights), [pair.rating for pair in rated]).statistic
        mrr = np.mean([ranking_figures(direction, relevant)[1] for direction in (grid, grid.T)])
        rows.append(row | {"spearman": spearman, "mrr": mrr})
    report("Machine-translated STS Benchmark development pairs, and NTREX's development documents", rows)


if __name__ == "__main__":
    main()
