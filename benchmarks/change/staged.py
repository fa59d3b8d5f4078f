"""`xllexeme run` into a new store, with the seconds of each stage on a last line of its messages."""

import json
import sys
import time

from xllexeme.cli.main import main
from xllexeme.pipeline.spark.head_start import launch_meanwhile

if __name__ == "__main__":
    # The command too does this before it imports the stages.
    launch_meanwhile(None, None, verbose=False)

    from xllexeme.pipeline.stages import STAGES

    seconds = {}

    def timed(name, run):
        """Return a stage's function, made to note its time."""

        def run_and_note(job):
            began = time.perf_counter()
            work = run(job)
            seconds[name] = time.perf_counter() - began
            return work

        return run_and_note

    for name, stage in STAGES.items():
        STAGES[name] = stage._replace(run=timed(name, stage.run))
    status = main()
    print("stages", json.dumps(seconds), file=sys.stderr)
    sys.exit(status)
