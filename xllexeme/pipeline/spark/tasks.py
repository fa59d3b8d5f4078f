"""Spark tasks over Arrow tables.

Rows cross a shuffle as whole tables, one for each destination. The JVM never converts a row, and the SQL
engine is never started.
"""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any
from uuid import uuid4
from zipimport import zipimporter

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import run_starts
from xllexeme.common.progress import progress
from xllexeme.pipeline.spark.failures import one_line_failures
from xllexeme.pipeline.spark.resources import Starvation

# A table, and for each of its rows the number of the task that is to get it.
Addressed = tuple[pa.Table, np.ndarray]
# The driver goes through the rows of so many documents sooner than Spark could run a job on them.
FEW_DOCUMENTS = 50_000
_PROGRESS_STEPS = 1000
_SECONDS_BETWEEN_UPDATES = 0.5


def spread(context: Any, items: Sequence[Any]) -> Any:
    """Return an RDD with one task for each item."""
    return context.parallelize(items, max(len(items), 1)).mapPartitions(_begin_task)


def regroup(addressed: Any, tasks: int, schema: pa.Schema | None = None) -> Any:
    """Shuffle an RDD of `Addressed` into one of (task number, table).

    A task that is sent nothing yields nothing, or an empty table if there is a `schema`.
    """

    def join(number: int, pieces: Iterable[tuple[int, pa.Table]]) -> Iterator[tuple[int, pa.Table]]:
        tables = [table for _, table in _begin_task(pieces)]
        if tables:
            yield number, pa.concat_tables(tables)
        elif schema is not None:
            yield number, schema.empty_table()

    return addressed.flatMap(_cut).partitionBy(tasks, int).mapPartitionsWithIndex(join)


def by_hash(table: pa.Table, hashes: np.ndarray, tasks: int) -> Addressed:
    """Address a table's rows so that those of one hash meet in one task."""
    return table, hashes % tasks


def by_range(table: pa.Table, hashes: np.ndarray, tasks: int) -> Addressed:
    """Address a table's rows so that each task gets one range of the hashes, and no two files overlap."""
    leading_bits = (hashes >> 32) + (1 << 31)
    return table, leading_bits * tasks >> 32


def task_number() -> int:
    """Return the number of the task that calls this, within its stage."""
    from pyspark import TaskContext

    context = TaskContext.get()
    return context.partitionId() if context else 0


def task_cores() -> int:
    """Return how many cores Spark has given the task that calls this."""
    from pyspark import TaskContext

    context = TaskContext.get()
    return max(int(context.cpus()), 1) if context else 1


def renew_workers(context: Any, slots: int) -> None:
    """End the idle Python workers, with all that they have loaded. The next tasks get new ones."""
    # PySpark does not reuse a worker that has left its input unread.
    tasks = context.parallelize([0] * slots, slots)
    collect("renewing the workers", tasks.mapPartitions(lambda _: []))


def collect(label: str, rdd: Any, watch: Callable[[], float] | None = None) -> list[Any]:
    """Return an RDD's items, under a progress bar. `watch` gives the share done, or else tasks count."""
    context = rdd.context
    group = uuid4().hex
    starvation = Starvation(context)

    def work() -> list[Any]:
        context.setJobGroup(group, label, interruptOnCancel=True)
        with one_line_failures():
            return rdd.collect()

    with ThreadPoolExecutor(1) as thread, progress(label, _PROGRESS_STEPS) as update:
        job = thread.submit(work)
        try:
            while not wait([job], _SECONDS_BETWEEN_UPDATES).done:
                starvation.check()
                share = watch() if watch else _share_of_tasks(context, group)
                update(int(_PROGRESS_STEPS * share))
        except BaseException:
            with one_line_failures():
                context.cancelJobGroup(group)
            raise
        return job.result()


def _begin_task(items: Iterable[Any]) -> Iterable[Any]:
    """Spare the worker two costs that PySpark would add to every task, however small."""
    # It collects garbage after each, and would go through the lemmas and all else that earlier ones left.
    gc.freeze()
    # It has the zip importers reread their archives, at 80 ms each.
    for path, importer in list(sys.path_importer_cache.items()):
        if isinstance(importer, zipimporter):
            del sys.path_importer_cache[path]
    return items


def _cut(addressed: Addressed) -> Iterator[tuple[int, pa.Table]]:
    table, destinations = addressed
    # Taking from several chunks would join them anew for each destination.
    table = table.combine_chunks()
    order = np.argsort(destinations, kind="stable")
    for rows in np.split(order, run_starts(destinations[order])[1:]):
        if len(rows):
            # A slice would be pickled with all of its parent's memory.
            yield int(destinations[rows[0]]), table.take(rows)


def _share_of_tasks(context: Any, group: str) -> float:
    tracker = context.statusTracker()
    jobs = filter(None, map(tracker.getJobInfo, tracker.getJobIdsForGroup(group)))
    stage_ids = [stage_id for job in jobs for stage_id in job.stageIds]
    stages = list(filter(None, map(tracker.getStageInfo, stage_ids)))
    completed = sum(stage.numCompletedTasks for stage in stages)
    total = sum(stage.numTasks for stage in stages)
    return completed / max(total, 1)
