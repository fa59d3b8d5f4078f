"""Every command through each interface, on a tiny, a medium and a large archive, with the model `small`.

Each figure is a whole process, except under Python: there one program runs every command in turn.
"""

import argparse
import json
import sys
import time

from benchmarks.common import (
    ROOT,
    SOTU,
    SOTU_PERIODS,
    UN_PERIODS,
    WORDS,
    WORK,
    fresh,
    report,
    timed,
    un_speeches,
    write_rows,
    xllexeme,
)
from tests import corpus

STAGES = ("extract", "encode", "index", "score")


def inputs(size):
    """An archive, its settings and one of its words."""
    if size == "tiny":
        return (
            write_rows(fresh("tiny"), corpus.documents()),
            {"periods": corpus.PERIODS, "min_count": 5},
            "plane",
        )
    archive, periods = (SOTU, SOTU_PERIODS) if size == "medium" else (un_speeches()[0].parent, UN_PERIODS)
    return archive, {"periods": periods, "words": ",".join(WORDS.split()), "sample": 50}, "energy"


def through_processes(launch, archive, settings):
    flags = [x for name, value in settings.items() for x in (f"--{name.replace('_', '-')}", value)]
    flags, store = [*flags, "--model", "small"], fresh("interfaces")
    seconds = {
        s: launch(s, "--store", store, *([archive, *flags] if s == "extract" else [])).seconds for s in STAGES
    }
    store = fresh("interfaces")
    return seconds | {
        name: launch("run", archive, "--store", store, *flags).seconds for name in ("run", "run again")
    }


def submit(command, *arguments):
    job = ROOT / "jobs" / f"{'refresh' if command == 'run' else command}.py"
    return timed("spark-submit", job, *arguments, "--format", "json")


def queries(word):
    return {
        "top": [],
        "drift": [word],
        "usages": [word],
        "similar": [f"the <t>{word}</t> of it"],
        "status": [],
    }


def through_python(size):
    from xllexeme import Store, run

    (archive, settings, word), store, seconds = inputs(size), fresh("interfaces"), {}

    def measure(name, work, *arguments, **options):
        began = time.perf_counter()
        work(*arguments, **options)
        seconds[name] = time.perf_counter() - began

    for name in ("run", "run again"):
        measure(name, run, archive, store, model="small", **settings)
    for name, arguments in queries(word).items():
        measure(name, lambda name=name, own=arguments: getattr(Store.open(store), name)(*own))
    store = fresh("interfaces")
    for stage in STAGES:
        measure(stage, run, archive, store, stages=[stage], model="small", **settings)
    print(json.dumps(seconds))


def measure(size):
    archive, settings, word = inputs(size)
    found = {
        "spark-submit": through_processes(submit, archive, settings),
        "CLI": through_processes(xllexeme, archive, settings),
    }
    store = WORK / "interfaces"
    found["CLI"] |= {
        name: xllexeme(name, *own, "--store", store).seconds for name, own in queries(word).items()
    }
    found["Python"] = timed(sys.executable, "-m", "benchmarks.cli.interfaces", "--in-python", size).result
    rows = [
        {"interface": name} | {c: own.get(c) and f"{own[c]:.2f}" for c in found["CLI"]}
        for name, own in found.items()
    ]
    report(f"Seconds on the {size} archive", rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["tiny", "medium", "large"])
    parser.add_argument("--in-python", action="store_true")
    options = parser.parse_args()
    for chosen in options.sizes:
        (through_python if options.in_python else measure)(chosen)
