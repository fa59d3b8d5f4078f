"""What a run would read and encode, and how long that would take on this machine."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from statistics import fmean
from typing import Any
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location, absolute, resolve
from xllexeme.common.progress import log
from xllexeme.encoder.estimate import SAMPLE_SENTENCES, Estimate, estimate
from xllexeme.pipeline.encode.new_vectors import missing_sentences
from xllexeme.pipeline.encode.placement import place
from xllexeme.pipeline.encode.sentence_rows import usages_of
from xllexeme.pipeline.encode.stage import describe
from xllexeme.pipeline.encode.watching import warn_if_slow
from xllexeme.pipeline.extract.stage import extract
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.run import open_job
from xllexeme.pipeline.spark.readiness import UnsharedStoreError
from xllexeme.pipeline.spark.tasks import Addressed, by_hash, collect, regroup

_SCRATCH = "XLLEXEME_SCRATCH"
# A sentence seldom has more usages than this, so a task is sent enough sentences to time.
_USAGES_IN_SENTENCE = 20


def plan(archive: Location, **options: Any) -> dict[str, Any]:
    """Extract into a temporary store, so that the counts are exact, and time the model on some usages."""
    with _temporary_job(archive, options) as job:
        snapshot = job.snapshot
        checkpoint = job.checkpoints[0]
        began = time.monotonic()
        work = extract(job)
        extract_seconds = time.monotonic() - began
        samples = snapshot.table("samples").read()
        usages, encoding = _time_encoding(job, samples)
        warn_if_slow(encoding.device, encoding.seconds)
        if job.settings.top or job.settings.screen:
            log.info(
                "these figures are for a whole sample with %s: --top needs a part of it", checkpoint.name
            )
        table_bytes = sum(file.size for files in snapshot.manifest.files.values() for file in files)
        return {
            "files": work.files_read,
            "documents": snapshot.table("documents").rows,
            "rejected": snapshot.rejected(),
            "periods": snapshot.manifest.periods,
            "left_out": snapshot.manifest.left_out,
            "words": pc.count_distinct(samples["word"]).as_py(),
            "usages": usages,
            "tokens": encoding.tokens,
            # The index and the means add about a quarter to the vectors.
            "disk_bytes": table_bytes + encoding.size * 5 // 4,
            "model": checkpoint.name,
            "device": encoding.device,
            "extract_seconds": round(extract_seconds),
            "encode_seconds": round(encoding.seconds),
        }


@contextmanager
def _temporary_job(archive: Location, options: dict[str, Any]) -> Iterator[Job]:
    """Yield a job whose store is in the first place that the executors can see, and delete that after."""
    chosen = os.environ.get(_SCRATCH)
    # A job that is passed over stays open, so that the next one finds its Spark context.
    with ExitStack() as cleanup:
        private = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="xllexeme-plan-"))
        places = [chosen] if chosen else [private, os.curdir]
        for parent in map(absolute, places):
            store = f"{parent}/.xllexeme-plan-{uuid4().hex}"
            cleanup.callback(_delete_folder, store)
            job = cleanup.enter_context(open_job(archive, store, **options))
            # A model that cannot be had should stop the plan before Spark starts.
            job.checkpoints  # noqa: B018
            try:
                job.spark  # noqa: B018
            except UnsharedStoreError:
                continue
            yield job
            return
        raise UserError(
            f"the executors cannot see {absolute(places[-1])}, where `plan` would keep its temporary store: "
            f"set {_SCRATCH} to a shared folder or an s3:// location"
        )


def _delete_folder(location: str) -> None:
    filesystem, path = resolve(location)
    with suppress(OSError):
        filesystem.delete_dir(path)


def _time_encoding(job: Job, samples: pa.Table) -> tuple[int, Estimate]:
    """Return the number of usages to encode, and what they will cost with all copies of the model at work."""
    checkpoint = job.checkpoints[0]
    model = describe(job, checkpoint)
    sentences, usages = missing_sentences(job, model, samples)
    placement = place(job, checkpoint, model.fingerprint, usages)
    # All copies of the model are timed at once, since they slow each other down.
    tasks = min(placement.tasks, job.slots)
    keep_one_in = max(usages // (tasks * SAMPLE_SENTENCES * _USAGES_IN_SENTENCE), 1)

    def thin_out(rows: pa.Table) -> Addressed:
        hashes = rows["sentence"].to_numpy()
        # The low bits of a hash choose its task, so higher ones choose whether it is kept.
        is_kept = (hashes >> 20) % keep_one_in == 0
        return by_hash(rows.filter(is_kept), hashes[is_kept], tasks)

    def measure(item: tuple[int, pa.Table]) -> Estimate:
        task, rows = item
        _, timed = usages_of(rows.sort_by("sentence")[:SAMPLE_SENTENCES])
        return estimate(placement.encoder(task), timed, usages, model.bits)

    estimates = collect("measuring", regroup(sentences.map(thin_out), tasks).map(measure))
    tokens = round(fmean(each.tokens for each in estimates))
    seconds = fmean(each.seconds for each in estimates) / tasks
    return usages, estimates[0]._replace(tokens=tokens, seconds=seconds)
