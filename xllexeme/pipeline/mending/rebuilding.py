"""Dropping what is damaged in a snapshot, and making it again."""

from collections import Counter
from collections.abc import Sequence

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.pipeline.compact import compact
from xllexeme.pipeline.encode.stage import encode_with
from xllexeme.pipeline.extract.ingest.holders import record_holders
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.mending.records import restore_records
from xllexeme.pipeline.mending.recounting import COUNTED, recount, resample
from xllexeme.pipeline.mending.recovery import recover_parts
from xllexeme.pipeline.stages import run_stage
from xllexeme.store.extra_samples import EXTRA, SCORED
from xllexeme.store.parts import PART_TABLES
from xllexeme.store.tables import VECTORS_PREFIX
from xllexeme.store.upkeep.derived import SCORE_TABLES
from xllexeme.store.upkeep.inspection import Fault
from xllexeme.store.upkeep.repair import drop_damaged


def recover_documents(job: Job, faults: Sequence[Fault]) -> Counter[str]:
    """Drop all that is damaged, and make the documents and their records whole. Count the lost by file."""
    snapshot = job.snapshot
    drop_damaged(snapshot, faults)
    unreadable = {fault.path for fault in faults if fault.subject in PART_TABLES and fault.path}
    lost: Counter[str] = Counter()
    if unreadable:
        lost = recover_parts(job, unreadable)
        snapshot.drop("holders")
    if lost:
        snapshot.manifest.holds_traces = True
        snapshot.manifest.last_holders.append(snapshot.manifest.number)
    if not snapshot.has("holders"):
        record_holders(job, [])
    subjects = {fault.subject for fault in faults}
    if "rejections" in subjects:
        log.warning("what earlier nights of a feed had rejected may no longer be listed")
    if subjects & {"files", "rejections"}:
        restore_records(job)
    return lost


def derive_again(job: Job, subjects: set[str], stages: set[str]) -> None:
    """Make what depends on these subjects of faults, as far as the `stages` that the snapshot had."""
    manifest = job.snapshot.manifest
    must_resample = not subjects.isdisjoint({*PART_TABLES, *SCORED, *EXTRA})
    if must_resample:
        resample(job)
    elif not subjects.isdisjoint(COUNTED):
        recount(job)
    if (
        must_resample
        or "promises" in subjects
        or any(subject.startswith(VECTORS_PREFIX) for subject in subjects)
    ):
        manifest.bases.pop("encode", None)
        for stage in ("encode", "index", "score"):
            manifest.stages.pop(stage, None)
        if "encode" in stages:
            _encode(job)
    if subjects & {*SCORE_TABLES, "senses"}:
        manifest.stages.pop("score", None)
    compact(job)
    for stage in ("index", "score"):
        if stage in stages and stage not in manifest.stages:
            run_stage(job, stage)


def _encode(job: Job) -> None:
    models = job.snapshot.manifest.models
    try:
        encode_with(job, models)
    except UserError as error:
        names = " and ".join(model.name for model in models)
        raise UserError(f"the missing vectors must be encoded with {names} ({error})") from error
