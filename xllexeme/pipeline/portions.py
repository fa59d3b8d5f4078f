"""The samples table in portions, one for each task that works on the usages of some words."""

from typing import Any

import pyarrow as pa

from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import spread
from xllexeme.store.samples import samples_in


def portions(job: Job, samples: pa.Table) -> Any:
    """Return an RDD of these rows of the samples table, with a task for each file of usages."""
    by_file = (samples_in(samples, file) for file in job.snapshot.table("usages").files)
    return spread(job.spark, [portion for portion in by_file if len(portion)])
