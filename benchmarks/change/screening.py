"""How much of a full run's list --screen finds, and in what time, on every fourth UN speech."""

import argparse

from benchmarks.change.full_runs import TOP, compared, full_run
from benchmarks.common import UN_PERIODS, linked, report, un_speeches

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=4, help="take one speech of so many")
    parser.add_argument("--first", type=int, default=0, help="begin with this one")
    parser.add_argument("--model", default="small")
    parser.add_argument("--screen", default="fast")
    parser.add_argument("--again", action="store_true", help="repeat the full run too")
    options = parser.parse_args()
    name = f"un-{options.first}-of-{options.every}"
    archive = linked("un-part", un_speeches()[options.first :: options.every])
    full = full_run(name, archive, UN_PERIODS, options.model, options.again)
    row = compared(
        full, archive, UN_PERIODS, "--model", options.model, "--screen", options.screen, "--top", TOP
    )
    report(f"{name}: --screen {options.screen} --top {TOP} beside a full run of {options.model}", [row])
