"""Whether the first rows of `emerging` are new senses or uses.

It prints each row's quotation, to be read, beside the verdict of an earlier reading. The verdicts in this
folder are model-labelled: findings_demo.csv for the demo's store, and findings_un.csv for a default run on
`un_tenth` in two periods, which --un builds.
"""

import csv
from argparse import ArgumentParser
from collections import Counter

import xllexeme
from benchmarks.common import UN_PERIODS, fresh, report, un_tenth, write_rows
from xllexeme.cli.output import in_context

SENSES = 30
CONTEXT = 50


def main():
    """Print the rows, and count their verdicts. A word that the file lacks is `unread`."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("store")
    parser.add_argument("labels", help="a file with the columns word and verdict")
    parser.add_argument("--un", action="store_true", help="first build the store from the UN speeches")
    given = parser.parse_args()
    if given.un:
        xllexeme.run(write_rows(fresh("findings-archive"), un_tenth()), given.store, periods=UN_PERIODS)
    with open(given.labels, encoding="utf-8", newline="") as file:
        verdicts = {row["word"]: row["verdict"] for row in csv.DictReader(file)}
    rows = [
        {name: sense[name] for name in ("word", "label")}
        | {"verdict": verdicts.get(sense["word"], "unread"), "text": in_context(sense, CONTEXT)}
        for sense in xllexeme.Store.open(given.store).emerging(SENSES).to_pylist()
    ]
    report("The first senses", rows)
    report("Model-labelled verdicts", [dict(Counter(row["verdict"] for row in rows))])


if __name__ == "__main__":
    main()
