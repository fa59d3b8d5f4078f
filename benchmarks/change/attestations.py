"""Whether the first attestation that `attest` offers has its sense, for a store's first emerging senses.

It prints each sense's typical quotation and its first candidate, to be read. With --labels it also counts
the verdicts of such a reading: a file with the columns word, usage and verdict, which is `yes` or `no`.
"""

import csv
from argparse import ArgumentParser
from collections import Counter

from benchmarks.common import report
from xllexeme import Store
from xllexeme.cli.output import in_context

CONTEXT = 70


def first_candidates(store, senses):
    """Yield a row for each of the first emerging senses."""
    for sense in store.emerging(senses).to_pylist():
        found = store.attest(sense["word"], sense["sense"], n=1).to_pylist()
        row = {"word": sense["word"], "sense": sense["sense"], "typical": in_context(sense, CONTEXT).strip()}
        for first in found:
            row |= {name: first[name] for name in ("date", "usage", "certainty")}
            row["candidate"] = in_context(first, CONTEXT).strip()
        yield dict.fromkeys(["word", "sense", "typical", "date", "usage", "certainty", "candidate"]) | row


def verdicts_of(rows, labels):
    """Count the rows by their verdicts. A candidate that the file lacks is `unread`."""
    with open(labels, encoding="utf-8", newline="") as file:
        verdicts = {(row["word"], row["usage"]): row["verdict"] for row in csv.DictReader(file)}
    return Counter(
        verdicts.get((row["word"], row["usage"]), "unread") if row["usage"] else "none" for row in rows
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("store")
    parser.add_argument("-n", type=int, default=30, help="emerging senses to take")
    parser.add_argument("--labels")
    arguments = parser.parse_args()
    rows = list(first_candidates(Store.open(arguments.store), arguments.n))
    report("The first candidate of each sense", rows)
    if arguments.labels:
        report("Model-labelled verdicts", [dict(verdicts_of(rows, arguments.labels))])
