"""Every command through each interface, on a tiny, a medium and a large archive, with the model `small`.

Each figure is a whole process, except under Python: there one program runs every command in turn.
"""

import argparse
import json
import sys
import time
from pathlib import Path
from typing import NamedTuple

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
from xllexeme import Store, run
from xllexeme.common.options import flag

STAGES = ("extract", "encode", "index", "score")


class Study(NamedTuple):
    """A study is an archive, its settings and one of its words."""

    archive: Path
    settings: dict[str, object]
    word: str

    def queries(self):
        """Return the arguments of each query."""
        similar = f"the <t>{self.word}</t> of it"
        return {"top": [], "drift": [self.word], "usages": [self.word], "similar": [similar], "status": []}


def study_of(size):
    """Return the study that is called tiny, medium or large."""
    if size == "tiny":
        archive = write_rows(fresh("tiny"), corpus.documents())
        return Study(archive, {"periods": corpus.PERIODS, "min_count": 5}, "plane")
    settings = {"words": ",".join(WORDS.split()), "sample": 50}
    if size == "medium":
        return Study(SOTU, settings | {"periods": SOTU_PERIODS}, "energy")
    return Study(un_speeches()[0].parent, settings | {"periods": UN_PERIODS}, "energy")


def through_processes(launch, study):
    """Time the stages one by one, and then two whole runs, each as a process that `launch` starts."""
    arguments = [study.archive, "--model", "small"]
    for name, value in study.settings.items():
        arguments += [flag(name), value]
    store = fresh("interfaces")
    seconds = {"extract": launch("extract", "--store", store, *arguments).seconds}
    for stage in STAGES[1:]:
        seconds[stage] = launch(stage, "--store", store).seconds
    store = fresh("interfaces")
    for name in ("run", "run again"):
        seconds[name] = launch("run", "--store", store, *arguments).seconds
    return seconds


def submit(command, *arguments):
    """Time a command as a job of spark-submit."""
    job = "refresh" if command == "run" else command
    return timed("spark-submit", ROOT / "jobs" / f"{job}.py", *arguments, "--format", "json")


def through_python(size):
    """Time every command within this process, and print the seconds as JSON."""
    study = study_of(size)
    store = fresh("interfaces")
    seconds = {}

    def measure(name, work, *arguments, **options):
        began = time.perf_counter()
        work(*arguments, **options)
        seconds[name] = time.perf_counter() - began

    def ask(query, *arguments):
        getattr(Store.open(store), query)(*arguments)

    for name in ("run", "run again"):
        measure(name, run, study.archive, store, model="small", **study.settings)
    for query, arguments in study.queries().items():
        measure(query, ask, query, *arguments)
    store = fresh("interfaces")
    for stage in STAGES:
        measure(stage, run, study.archive, store, stages=[stage], model="small", **study.settings)
    print(json.dumps(seconds))


def compare_interfaces(size):
    """Print a row of seconds for each interface."""
    study = study_of(size)
    found = {"spark-submit": through_processes(submit, study), "CLI": through_processes(xllexeme, study)}
    for query, arguments in study.queries().items():
        found["CLI"][query] = xllexeme(query, *arguments, "--store", WORK / "interfaces").seconds
    found["Python"] = timed(sys.executable, "-m", "benchmarks.cli.interfaces", "--in-python", size).result
    rows = []
    for interface, seconds in found.items():
        shown = {command: f"{value:.2f}" for command, value in seconds.items()}
        rows.append({"interface": interface} | dict.fromkeys(found["CLI"]) | shown)
    report(f"Seconds on the {size} archive", rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["tiny", "medium", "large"])
    parser.add_argument("--in-python", action="store_true")
    options = parser.parse_args()
    measure_size = through_python if options.in_python else compare_interfaces
    for chosen in options.sizes:
        measure_size(chosen)
