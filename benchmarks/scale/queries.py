"""Time each query on the stores as they were built: from the command line, and `similar` from Python."""

import statistics
import sys

from benchmarks.scale.generator import PROBES
from benchmarks.scale.measuring import CommandFailedError, measure, xllexeme
from benchmarks.scale.work import LAST_YEAR, Work
from xllexeme.change.measures import STORED

# It is frequent enough to be scored in every period of every store.
WORD = "people"
SIMILAR = "similar"
# Of 240 periods it prints six million rows, which are not read back.
ALL_SCORES = "top --all"
# A query that takes longer is run only once.
_SLOW_SECONDS = 10


def commands(corpus):
    """Return the arguments of each query, by its name."""
    nearest_size = min(PROBES, key=lambda millions: abs(millions - corpus.millions))
    # Of many periods, these are not the main pair.
    pair = ["--between", corpus.first_year + 10, LAST_YEAR - 10]
    return {
        "top": ["top"],
        "top --between": ["top", *pair],
        "top --between any": ["top", "--between", "any"],
        ALL_SCORES: ["top", "--all"],
        **{f"top --by {measure}": ["top", "--by", measure] for measure in STORED if measure != "change"},
        "drift": ["drift", WORD],
        "usages": ["usages", WORD],
        "usages --all": ["usages", PROBES[nearest_size], "--all"],
        "usages --all --period": ["usages", PROBES[nearest_size], "--all", "--period", LAST_YEAR - 10],
        "emerging": ["emerging"],
        "turnover": ["turnover"],
        "turnover --between": ["turnover", *pair],
        "profile": ["profile", WORD],
        "status": ["status"],
    }


def time_query(work, corpus, name):
    """Return the median seconds and the highest memory of some runs."""
    log = work.log(corpus, name)
    store = work.store(corpus)
    if name == SIMILAR:
        runs = [
            measure(log, sys.executable, "-m", "benchmarks.scale.similar", store) for _ in range(work.repeats)
        ]
        seconds = [statistics.median(run.result) for run in runs]
        rows = None
    else:
        runs = []
        for _ in range(work.repeats):
            runs.append(xllexeme(log, *commands(corpus)[name], "--store", store, parses=name != ALL_SCORES))
            if runs[-1].figures["seconds"] > _SLOW_SECONDS:
                break
        seconds = [run.figures["seconds"] for run in runs]
        rows = len(runs[0].result) if isinstance(runs[0].result, list) else None
    megabytes = max(run.figures["driver_mb"] for run in runs)
    return {"seconds": statistics.median(seconds), "slowest": max(seconds), "mb": megabytes, "rows": rows}


def main(work):
    """Time the queries that have not been timed. One that fails is named, and tried again by the next run."""
    for corpus in work.corpora:
        for name in [*commands(corpus), SIMILAR]:
            if name in work.results("query", corpus):
                continue
            try:
                work.record("query", corpus, name, time_query(work, corpus, name))
            except CommandFailedError as error:
                print(f"query, {corpus.name}, {name}: FAILED with {error}", flush=True)


if __name__ == "__main__":
    main(Work.from_arguments(__doc__))
