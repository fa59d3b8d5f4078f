"""How well the order of `top` agrees with people's ratings, through a whole run on each annotated set.

The method was chosen on the first, third, fifth ... word of each set, so the rest are also given apart.
"""

import argparse
from typing import NamedTuple

from scipy.stats import spearmanr

import xllexeme
from benchmarks.common import WORK, public_data, report
from xllexeme.archive.spans import bare_lemma
from xllexeme.evaluation.wug_tasks import find_wug_tasks
from xllexeme.pipeline.spark.session import spark_context


class RatedSet(NamedTuple):
    """A rated set has a language and two periods."""

    language: str
    periods: str


SETS = {
    "dwug_en": RatedSet("en", "1810-1860,1960-2010"),
    "dwug_de": RatedSet("de", "1800-1899,1946-1990"),
}


def agreement(ranking, ratings):
    """Return Spearman's correlation of an order of words with their ratings."""
    rated = [ratings[word] for word in ranking if word in ratings]
    return float(-spearmanr(range(len(rated)), rated).statistic)


def measure(name, sample, model):
    """Return a row for each way to order one set's words. The store is kept for later runs."""
    folder = public_data("change", name)
    [task] = find_wug_tasks(folder, None)
    ratings = {bare_lemma(word).lower(): task.gold[word] for word in sorted(task.words)}
    held_out = dict(list(ratings.items())[1::2])
    path = WORK / f"ratings-{name}"
    settings = SETS[name]._asdict() | {"sample": sample, "model": model, "confirm": True}
    xllexeme.run(folder / "data", path, stages=["extract", "encode", "score"], **settings)
    store = xllexeme.Store.open(path)
    orders = {
        "default": store.top(None),
        "without flags, as on a word list": store.top(None, keep_look_alikes=True),
        "shift": store.top(None, by="shift"),
        "apd": store.top(None, by="apd"),
    }
    rows = []
    for order, table in orders.items():
        ranking = [word.lower() for word in table["word"].to_pylist()]
        rows.append(
            {
                "set": name,
                "sample": sample,
                "order": order,
                "words": len(ratings.keys() & set(ranking)),
                "spearman": agreement(ranking, ratings),
                "held-out words": agreement(ranking, held_out),
            }
        )
    return rows


def main():
    """Print a table for each set."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--samples", nargs="+", type=int, default=[200, 25], help="usages a period")
    parser.add_argument("--model", default="small")
    given = parser.parse_args()
    with spark_context(None, {}, verbose=False):
        for name in given.sets:
            rows = [row for sample in given.samples for row in measure(name, sample, given.model)]
            report(f"{name}, model {given.model}", rows)


if __name__ == "__main__":
    main()
