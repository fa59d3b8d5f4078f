"""`xllexeme extract` on the UN archive, beside a plain loop and `languagechange`."""

import time
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.common import (
    PEER_PYTHON,
    UN_PERIODS,
    WORDS,
    fresh,
    linked,
    report,
    timed,
    un_speeches,
    xllexeme,
)
from benchmarks.pipeline.plain_loop import plain_loop


def extract(archive, *settings):
    """Time the command on a new store."""
    return xllexeme("extract", archive, "--store", fresh("extracted"), "--periods", UN_PERIODS, *settings)


def main():
    """Print the time of each way, and their ratios."""
    ArgumentParser(description=__doc__).parse_args()
    speeches = un_speeches()
    archive = speeches[0].parent
    words = WORDS.split()[:10]
    whole = extract(archive)
    tenth = extract(linked("un-tenth", speeches[::10]))
    began = time.perf_counter()
    loop_usages = plain_loop(speeches, fresh("looped"))
    loop_seconds = time.perf_counter() - began
    listed = extract(archive, "--words", ",".join(words))
    peer = timed(PEER_PYTHON, Path(__file__).with_name("peer_search.py"), archive, *words).result

    runs = {"whole vocabulary": whole, "a tenth of the speeches": tenth, "10 words": listed}
    rows = [
        {
            "run": name,
            "seconds": run.seconds,
            "usages": run.result["usages"],
            "driver MB": run.driver_megabytes,
        }
        for name, run in runs.items()
    ]
    rows.append({"run": "plain loop", "seconds": loop_seconds, "usages": loop_usages, "driver MB": None})
    rows.append({"run": "languagechange, 10 words, unsampled", **peer, "driver MB": None})
    report("Extracting the UN archive", rows)
    ratios = {
        "loop": loop_seconds / whole.seconds,
        "languagechange": peer["seconds"] / listed.seconds,
        "ten times the text": whole.seconds / tenth.seconds,
    }
    report("Ratios", [ratios])


if __name__ == "__main__":
    main()
