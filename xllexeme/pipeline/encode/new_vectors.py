"""Encoding the usages that have no vector yet."""

from math import ceil
from typing import Any

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import positions_in, runs, sort_by, with_column
from xllexeme.common.progress import log
from xllexeme.pipeline.encode.placement import place
from xllexeme.pipeline.encode.sentence_rows import sentence_rows
from xllexeme.pipeline.encode.watching import Watch
from xllexeme.pipeline.encode.worker import Worker
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.portions import portions
from xllexeme.pipeline.spark.tasks import Addressed, by_hash, collect, regroup
from xllexeme.store.extra_samples import UsageTables
from xllexeme.store.manifest import Model
from xllexeme.store.parts import Parts, parts_of
from xllexeme.store.samples import is_scored
from xllexeme.store.vectors import adopt_vectors, as_read, without_vectors

_USAGES_IN_TASK = 20_000
_USAGES_IN_BATCH = 250_000


def missing_sentences(job: Job, model: Model, samples: pa.Table, look_ahead: int = 0) -> tuple[Any, int]:
    """Return an RDD of tables of the sentences whose usages lack a vector, and the number of such usages.

    These sentences also bring their other usages down to the depth `look_ahead`, marked as not `needed`.
    """
    usages = UsageTables.of(job.snapshot)
    vectors = job.snapshot.vectors(model)
    sentences = Parts(job.snapshot).sentences
    parts = [part.name for part in parts_of(job.snapshot)]
    tasks = min(len(parts), max(job.slots, int(samples["depth"].to_numpy().sum()) // _USAGES_IN_TASK))

    def find(portion: pa.Table) -> Addressed:
        deepest = with_column(portion, "depth", np.maximum(portion["depth"].to_numpy(), look_ahead))
        rows = without_vectors(vectors, usages.rows(deepest))
        keys = as_read(rows).append_column("needed", [is_scored(rows, portion)])
        for name in ("part", "sentence_row"):
            keys = keys.append_column(name, rows[name])
        return keys, positions_in(rows["part"], parts) % tasks

    def count_needed(addressed: Addressed) -> int:
        keys, _ = addressed
        return int(keys["needed"].to_numpy().sum())

    found = portions(job, samples).map(find)
    if vectors.files:
        found = found.cache()
        job.cleanup.callback(found.unpersist)
        count = sum(collect("finding new usages", found.map(count_needed)))
    else:
        count = int(samples["depth"].to_numpy().sum())

    def read_sentences(rows: pa.Table) -> pa.Table:
        rows = sort_by(rows, "part")
        return pa.concat_tables(sentence_rows(sentences, rows[run]) for run in runs(rows["part"]))

    return regroup(found, tasks).values().map(read_sentences), count


def encode_missing(job: Job, model: Model, samples: pa.Table, look_ahead: int = 0) -> Work:
    """Encode the usages of these samples that lack a vector, and add their vectors to the snapshot."""
    if not len(samples):
        return Work()
    sentences, count = missing_sentences(job, model, samples, look_ahead)
    if not count:
        return Work()
    snapshot = job.snapshot
    checkpoint = job.checkpoint_of(model)
    placement = place(job, checkpoint, model, count)
    watch = Watch(snapshot.folder, count, min(placement.tasks, job.slots))
    # Each task takes its batches in turn, so that it never holds more than one.
    batches = placement.tasks * ceil(count / (placement.tasks * _USAGES_IN_BATCH))
    worker = Worker(placement, snapshot.vectors(model).with_files([]), snapshot.manifest.number, watch.prefix)
    addressed = sentences.map(lambda rows: by_hash(rows, rows["sentence"].to_numpy(), batches))
    log.info("encoding %s usages with %s", f"{count:,}", checkpoint.name)
    encoded = regroup(addressed, batches).map(worker).coalesce(placement.tasks)
    done = collect("encoding", encoded, watch.share_done)
    adopt_vectors(snapshot)
    watch.delete_reports()
    return sum(done, Work())
