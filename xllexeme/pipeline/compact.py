"""Carrying out the compactions that are due, as Spark tasks."""

from xllexeme.common.progress import log
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import collect, spread
from xllexeme.store.compaction import Fold, plan_compactions


def compact(job: Job) -> None:
    """Fold the layers of the tables that have too many. What the snapshot holds stays the same."""
    compactions = plan_compactions(job.snapshot)
    if not compactions:
        return
    log.info("compacting %s", ", ".join(compaction.kept.name for compaction in compactions))
    folds = [fold for compaction in compactions for fold in compaction.folds]
    written = iter(collect("compacting", spread(job.spark, folds).map(Fold.write)))
    for compaction in compactions:
        files = [file for _ in compaction.folds for file in next(written)]
        job.snapshot.put(compaction.result(files))
