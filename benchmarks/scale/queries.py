"""Time each query on the stores as they were built: from the command line, and `similar` from Python."""

import statistics
import sys

from benchmarks.scale.generator import PROBES
from benchmarks.scale.measuring import CommandFailedError, measure, xllexeme
from benchmarks.scale.work import LAST_YEAR, Work

# It is frequent enough to be scored in every period of every store.
WORD = "people"
SIMILAR = "similar"


def commands(corpus):
    """Return the arguments of each query, by its name."""
    nearest_size = min(PROBES, key=lambda millions: abs(millions - corpus.millions))
    return {
        "top": ["top"],
        # Of many periods, these are not the main pair.
        "top --between": ["top", "--between", corpus.first_year + 10, LAST_YEAR - 10],
        "drift": ["drift", WORD],
        "usages": ["usages", WORD],
        "usages --all": ["usages", PROBES[nearest_size], "--all"],
        "turnover": ["turnover"],
        "profile": ["profile", WORD],
        "status": ["status"],
    }


def time_query(work, corpus, name):
    """Return the median seconds and the highest memory of some runs."""
    log = work.log(corpus, name)
    store = work.store(corpus)
    if name == SIMILAR:
        done = measure(log, sys.executable, "-m", "benchmarks.scale.similar", store)
        seconds = done.result
        runs = [done]
        rows = None
    else:
        runs = [xllexeme(log, *commands(corpus)[name], "--store", store) for _ in range(work.repeats)]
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
