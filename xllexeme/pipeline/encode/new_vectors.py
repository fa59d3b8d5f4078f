"""Encoding the usages that have no vector yet."""

from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import uuid4

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.estimate import Estimate
from xllexeme.pipeline.encode.placement import place
from xllexeme.pipeline.encode.worker import Worker, with_texts
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.spark.tasks import Addressed, by_hash, collect, regroup, spread
from xllexeme.store.folder import Folder
from xllexeme.store.manifest import Model
from xllexeme.store.parts import Parts, parts_of
from xllexeme.store.samples import is_scored, samples_in, scored_usages
from xllexeme.store.vectors import adopt_vectors, as_read, without_vectors

REPORTS = "progress"
FASTER = "this is hours on a CPU: --model small, --screen small, --top 50 or a smaller --sample take far less"
HOURS = 2 * 3600


def shares(job: Job, samples: pa.Table) -> Any:
    """An RDD of these rows of the samples table, with a task for each file of usages."""
    own = (samples_in(samples, file) for file in job.snapshot.table("usages").files)
    return spread(job.spark, [share for share in own if len(share)])


def missing_sentences(job: Job, model: Model, samples: pa.Table, look_ahead: int = 0) -> tuple[Any, int]:
    """An RDD of tables of sentences with the spans that lack a vector, and the number of those.

    These sentences also bring their other spans down to the depth `look_ahead`, marked as not `needed`.
    """
    usages, vectors = job.snapshot.table("usages"), job.snapshot.vectors(model)
    sentences, parts = Parts(job.snapshot).sentences, [part.name for part in parts_of(job.snapshot)]

    def find(share: pa.Table) -> Addressed:
        deepest = with_column(share, "depth", np.maximum(share["depth"].to_numpy(), look_ahead))
        rows = without_vectors(vectors, scored_usages(usages, deepest))
        keys = as_read(rows).append_column("needed", [is_scored(rows, share)])
        for name in ("part", "sentence_row"):
            keys = keys.append_column(name, rows[name])
        return keys, positions_in(rows["part"], parts)

    found = shares(job, samples).map(find)
    count = int(samples["depth"].to_numpy().sum())
    if vectors.files:
        found = found.cache()
        job.cleanup.callback(found.unpersist)
        count = sum(collect("finding new usages", found.map(lambda item: item[0]["needed"].to_numpy().sum())))
    return regroup(found, len(parts)).values().map(lambda rows: with_texts(sentences, rows)), int(count)


def encode_missing(
    job: Job, checkpoint: Checkpoint, model: Model, samples: pa.Table, look_ahead: int = 0
) -> Work:
    sentences, count = missing_sentences(job, model, samples, look_ahead)
    if not count:
        return Work()
    snapshot, placement = job.snapshot, place(job, checkpoint, model.fingerprint, count)
    tasks, watch = placement.tasks, _Watch(snapshot.folder, count, min(placement.tasks, job.slots))
    worker = Worker(placement, snapshot.vectors(model).with_files([]), snapshot.manifest.number, watch.name)
    spread_evenly = regroup(
        sentences.map(lambda rows: by_hash(rows, rows["sentence"].to_numpy(), tasks)), tasks
    )
    log.info("encoding %s usages with %s", f"{count:,}", checkpoint.name)
    done = collect("encoding", spread_evenly.map(worker), watch)
    adopt_vectors(snapshot)
    for entry in snapshot.folder.entries(REPORTS):
        snapshot.folder.delete(f"{REPORTS}/{entry.base_name}")
    return Work(encoded=sum(task.usages for task in done), tokens=sum(task.tokens for task in done))


class _Watch:
    """Reads the workers' reports, and prints the first estimate among them."""

    def __init__(self, folder: Folder, usages: int, at_once: int) -> None:
        self.name = f"{REPORTS}/{uuid4().hex}"
        self._folder, self._usages, self._at_once = folder, usages, at_once
        self._done: dict[str, int] = {}
        self._stamps: dict[str, object] = {}
        self._estimated = False

    def __call__(self) -> float:
        for entry in self._folder.entries(REPORTS):
            name = f"{REPORTS}/{entry.base_name}"
            if (
                name.startswith(self.name)
                and entry.extension == "json"
                and self._stamps.get(name) != entry.mtime_ns
            ):
                # A report may be replaced while it is read; the next look gets it.
                with suppress(OSError, UserError):
                    report = self._folder.read_json(name)
                    self._done[name], self._stamps[name] = report["done"], entry.mtime_ns
                    if "estimate" in report and not self._estimated:
                        self._announce(Estimate(*report["estimate"]), self._usages / report["total"])
        return min(sum(self._done.values()) / self._usages, 1)

    def _announce(self, share: Estimate, scale: float) -> None:
        self._estimated, seconds = True, share.seconds * scale / self._at_once
        figures = (
            f"{share.tokens * scale:,.0f}",
            f"{share.size * scale / 1e6:,.0f}",
            timedelta(seconds=round(seconds)),
        )
        log.info("expect about %s tokens, %s MB of vectors and %s on %s", *figures, share.device)
        if share.device == "cpu" and seconds > HOURS:
            log.warning(FASTER)
