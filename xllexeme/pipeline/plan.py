"""What a run would read and encode, and how long that would take on this machine."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from typing import Any
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.errors import UserError
from xllexeme.common.locations import Location, absolute, resolve
from xllexeme.common.progress import log
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.estimate import Estimate
from xllexeme.pipeline.encode.screening import PLACES
from xllexeme.pipeline.encode.timing import time_confirming, time_encoding
from xllexeme.pipeline.extract.stage import extract
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.run import open_job
from xllexeme.pipeline.spark.readiness import UnsharedStoreError
from xllexeme.store.extra_samples import joined

_SCRATCH = "XLLEXEME_SCRATCH"
_QUICK_MODEL = "fast"
_LONG_SECONDS = 120
# Another way is suggested if it takes less than this share of the time.
_WORTHWHILE_SHARE = 0.7


def plan(archive: Location, **options: Any) -> dict[str, Any]:
    """Extract into a temporary store, so that the counts are exact, and time the model on some usages."""
    with _temporary_job(archive, options) as job:
        snapshot = job.snapshot
        began = time.monotonic()
        work = extract(job)
        extract_seconds = time.monotonic() - began
        samples = snapshot.table("samples").read()
        extra = snapshot.table("extra_samples").read()
        encoded = joined(samples, extra) if job.settings.uses_extra_samples else samples
        encoding = _time_run(job, encoded)
        _suggest_quicker_ways(job, samples, encoding.seconds)
        table_bytes = sum(file.size for files in snapshot.manifest.files.values() for file in files)
        return {
            "files": work.files_read,
            "documents": snapshot.table("documents").rows,
            "rejected": snapshot.rejected(),
            "periods": snapshot.manifest.periods,
            "left_out": snapshot.manifest.left_out,
            "words": pc.count_distinct(samples["word"]).as_py(),
            "usages": pc.sum(encoded["depth"]).as_py(),
            "tokens": encoding.tokens,
            # The index and the means add about a quarter to the vectors.
            "disk_bytes": table_bytes + encoding.size * 5 // 4,
            "model": job.checkpoints[-1].name,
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


def _time_run(job: Job, samples: pa.Table) -> Estimate:
    """Return the cost of a whole sample with the first model, and of the candidates with any second."""
    whole = time_encoding(job, job.checkpoints[0], samples)
    if not job.settings.screen:
        if job.settings.top:
            log.info("these figures are for a whole sample: --top needs a part of it")
        return whole
    confirming = time_confirming(job, job.checkpoints[1], samples, job.settings.top or PLACES)
    return whole._replace(
        tokens=whole.tokens + confirming.tokens,
        seconds=whole.seconds + confirming.seconds,
        size=whole.size + confirming.size,
    )


def _suggest_quicker_ways(job: Job, samples: pa.Table, seconds: float) -> None:
    """Time the quick model too if encoding would take long, and name the ways in which it saves much."""
    settings = job.settings
    if seconds < _LONG_SECONDS or _QUICK_MODEL in (settings.model, settings.screen):
        return
    places = settings.top or PLACES
    alone = time_encoding(job, Checkpoint.find(_QUICK_MODEL), samples).seconds
    screened = alone + time_confirming(job, job.checkpoints[-1], samples, places).seconds
    if screened < _WORTHWHILE_SHARE * seconds:
        log.info(
            "--screen %s --top %d would encode for about %s in place of %s, and find most of the top words",
            _QUICK_MODEL,
            places,
            _clock(screened),
            _clock(seconds),
        )
    if alone < _WORTHWHILE_SHARE * seconds:
        log.info("--model %s would encode for about %s, and rank less well", _QUICK_MODEL, _clock(alone))


def _clock(seconds: float) -> timedelta:
    return timedelta(seconds=round(seconds))
