"""A full run with `small`, kept in the work folder, and how a quicker run compares with it."""

import json
import shutil

from benchmarks.common import WORK, fresh, xllexeme
from xllexeme import Store

TOP = 50


def _run(archive, periods, *settings):
    """Run into a new store, and return the run's figures and its most changed words."""
    store = fresh("compared")
    run = xllexeme("run", archive, "--store", store, "--periods", periods, *settings)
    ranking = Store.open(store).top(None)
    figures = {
        "seconds": run.seconds,
        "usages": run.result["encoded"],
        "tokens": run.result["tokens"],
        "words": ranking["word"].to_pylist(),
        "models": ranking["model"].to_pylist(),
    }
    shutil.rmtree(store)
    return figures


def full_run(name, archive, periods, model="small", again=False):
    """Return the figures of a full run. Unless it is to be made `again`, an earlier one's are used."""
    file = WORK / f"full-run-{name}.json"
    if file.exists() and not again:
        earlier = json.loads(file.read_text())
        if earlier["models"][0] == model:
            print(f"using the full run in {file}: delete it after a change of the code or the machine")
            return earlier
    figures = _run(archive, periods, "--model", model)
    file.write_text(json.dumps(figures))
    return figures


def compared(full, archive, periods, *settings):
    """Run with these settings, and return a row that compares this with the full run."""
    quick = _run(archive, periods, *settings)
    return {
        f"of the top {TOP}": len(set(full["words"][:TOP]) & set(quick["words"][:TOP])),
        "words by the main model": quick["models"].count(full["models"][0]),
        "seconds": quick["seconds"],
        "full run": full["seconds"],
        "share of its time": quick["seconds"] / full["seconds"],
        "share of its usages": quick["usages"] / full["usages"],
        "share of its tokens": quick["tokens"] / full["tokens"],
    }
