"""Run every step of the benchmark, in order."""

from benchmarks.scale import archives, build, model, nights, queries, tables
from benchmarks.scale.work import Work

if __name__ == "__main__":
    work = Work.from_arguments(__doc__)
    for step in (archives, model, build, queries, nights, tables):
        step.main(work)
