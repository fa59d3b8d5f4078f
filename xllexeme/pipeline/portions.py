"""The samples table in portions, one for each task that works on the usages of some words."""

from typing import Any

import pyarrow as pa

from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import spread
from xllexeme.store.samples import in_portions


def portions(job: Job, samples: pa.Table) -> Any:
    """Return an RDD of these rows of the samples table, with a task for each run of words."""
    return spread(job.spark, in_portions(samples, job.slots))
