"""Senses, and the verdict that one was gained, against gold senses and beside trivial baselines."""

from argparse import ArgumentParser
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from sklearn.metrics import adjusted_rand_score, f1_score

from benchmarks.common import public_data, report
from xllexeme import Encoder
from xllexeme.change.scores import WordChange
from xllexeme.change.senses.inducing import find_senses
from xllexeme.change.senses.trends import sense_trends
from xllexeme.change.thresholds import SIGNIFICANT
from xllexeme.datasets.files import read_rows
from xllexeme.datasets.wug import read_uses

# Most Finnish words have a citation or two, from which no senses can be found.
FEWEST_CITATIONS = 5


class Annotated(NamedTuple):
    """A word has for each usage whether it is late, and its gold sense, or -1 if it has none."""

    usages: list
    is_later: list[bool]
    senses: list[int]
    has_gained: bool
    has_changed: bool


def dwug_words(name):
    """Yield the words of a DWUG data set."""
    folder = public_data("change", name)
    columns = ("lemma", "change_binary", "change_binary_gain")
    stats = {row["lemma"]: row for _, row in read_rows(folder / "stats/opt/stats_groupings.csv", columns)}
    for file in sorted((folder / "clusters" / "opt").iterdir()):
        uses_by_id = read_uses(folder / "data" / file.stem / "uses.csv")
        rows = [row for _, row in read_rows(file, ("identifier", "cluster"))]
        uses = [uses_by_id[row["identifier"]] for row in rows]
        yield Annotated(
            usages=[use.usage for use in uses],
            is_later=[use.grouping == "2" for use in uses],
            senses=[int(row["cluster"]) for row in rows],
            has_gained=stats[file.stem]["change_binary_gain"] == "1",
            has_changed=stats[file.stem]["change_binary"] == "1",
        )


def finnish_words():
    """Yield the words of AXOLOTL'24's development set that have enough citations in both periods."""
    lines = public_data("change", "axolotl24_fi", "axolotl.dev.fi.tsv").read_text("utf-8").splitlines()
    by_word = defaultdict(list)
    for line in lines[1:]:
        row = dict(zip(lines[0].split("\t"), line.split("\t"), strict=True))
        span = row["indices_target_token"].split(";")[0].split(":")
        if all(map(str.isdigit, span)) and row["example"][slice(*map(int, span))].strip():
            usage = (row["example"], int(span[0]), min(int(span[1]), len(row["example"])))
            by_word[row["word"]].append((usage, row["period"] == "new", row["sense_id"]))
    for citations in by_word.values():
        usages, is_later, senses = zip(*citations, strict=True)
        if min(sum(is_later), len(is_later) - sum(is_later)) >= FEWEST_CITATIONS:
            old, new = ({sense for _, late, sense in citations if late == side} for side in (False, True))
            numbers = np.unique(senses, return_inverse=True)[1].tolist()
            yield Annotated(list(usages), list(is_later), numbers, bool(new - old), new != old)


def judged(encoder, word):
    """Return how well each division of a word agrees with the gold, and the verdicts on it."""
    periods = np.array(word.is_later, int)
    change = WordChange(encoder.encode(word.usages), periods, np.arange(len(periods)))
    senses = find_senses(change)
    trends = sense_trends(change, senses, 0, 1)
    has_moved = change.scores(0, 1, 0).p < SIGNIFICANT
    gold = np.array(word.senses)
    divisions = {"senses": senses, "one sense": np.zeros_like(senses), "a sense a period": periods}
    agreement = {
        f"ARI: {name}": adjusted_rand_score(gold[gold >= 0], labels[gold >= 0])
        for name, labels in divisions.items()
    }
    return {
        "means": agreement | {"senses a word": senses.max() + 1},
        "gained": (word.has_gained, has_moved and bool(trends.gained)),
        "changed": (word.has_changed, has_moved and bool(trends.gained or trends.lost)),
    }


def summary(name, words):
    """Return one row of mean figures for some judged words."""
    row = {"words of": name, "words": len(words)}
    row |= {key: float(np.mean([word["means"][key] for word in words])) for key in words[0]["means"]}
    for verdict in ("gained", "changed"):
        gold, found = zip(*(word[verdict] for word in words), strict=True)
        row[f"F1: {verdict}"] = f1_score(gold, found)
        row[f"F1: all {verdict}"] = f1_score(gold, [True] * len(gold))
    return row


def main():
    """Print the figures for the English, the German and the Finnish words."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="small")
    parser.add_argument("--precision", default="int8")
    given = parser.parse_args()
    encoder = Encoder.load(given.model, "cpu", given.precision)
    rows = []
    for name in ("dwug_en", "dwug_de"):
        words = [judged(encoder, word) for word in dwug_words(name)]
        # The thresholds were chosen on the first, third and so on.
        rows += [summary(f"{name}, held out", words[1::2]), summary(f"{name}, all", words)]
    rows.append(summary("axolotl24_fi", [judged(encoder, word) for word in finnish_words()]))
    report(f"Model {given.model}", rows)


if __name__ == "__main__":
    main()
