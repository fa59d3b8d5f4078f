"""Whole first runs by stage: the demo with `small` and `fast`, and the UN archive with `fast`.

`extract` includes Spark's start. `rest` is the start of Python, publishing and stopping.
"""

import argparse
import json
import re
import shutil
import sys

from benchmarks.common import ROOT, SOTU, SOTU_PERIODS, UN_PERIODS, WORK, fresh, report, un_speeches
from benchmarks.scale.measuring import measure


def whole_run(archive, model, *settings):
    """Return a row with the times, the work and the size of one run into a new store."""
    store = fresh("whole")
    command = ["run", archive, "--store", store, "--model", model, *settings, "--format", "json"]
    run = measure(WORK / "whole.log", sys.executable, "-m", "benchmarks.change.staged", *command)
    stages = json.loads(re.search(r"stages (\{.*\})", run.log)[1])
    size = sum(file.stat().st_size for file in store.rglob("*") if file.is_file())
    shutil.rmtree(store)
    seconds = run.figures["seconds"]
    return {
        "model": model,
        "usages": run.result["usages"],
        "tokens": run.result["tokens"],
        **stages,
        "rest": seconds - sum(stages.values()),
        "seconds": seconds,
        "cpu_seconds": run.figures["cpu_seconds"],
        "worker_private_mb": run.figures["worker_private_mb"],
        "store_mb": size // 10**6,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", nargs="*", default=["demo", "un"])
    parser.add_argument("--models", nargs="+", help="in place of those above")
    options = parser.parse_args()
    if "demo" in options.archives:
        settings = ["--periods", SOTU_PERIODS, "--config", ROOT / "conf" / "laptop.toml"]
        rows = [whole_run(SOTU, model, *settings) for model in options.models or ["small", "fast"]]
        report("The demo's archive", [row | {"share": row["seconds"] / rows[0]["seconds"]} for row in rows])
    if "un" in options.archives:
        archive = un_speeches()[0].parent
        rows = [whole_run(archive, model, "--periods", UN_PERIODS) for model in options.models or ["fast"]]
        report("The whole UN archive", rows)
