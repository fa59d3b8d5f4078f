"""Whether a store's vectors come from a model's own weights or from rounded ones. The two never mix."""

from xllexeme.common.progress import log
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.cards import working_cards
from xllexeme.pipeline.spark.session import runs_here, schedules_gpus
from xllexeme.store.manifest import FLOAT, INT8


def arithmetic_of(job: Job, checkpoint: Checkpoint) -> str:
    """Return what --precision asks for, or else what the store has, or else the model's default."""
    models = job.snapshot.manifest.models
    stored = next(
        (model.arithmetic for model in models if model.fingerprint == checkpoint.fingerprint()), None
    )
    if job.settings.precision == "auto":
        return stored or (INT8 if checkpoint.holds_in("int8") and _is_for_plain_cpus(job) else FLOAT)
    asked = INT8 if job.settings.precision == "int8" else FLOAT
    if stored and asked != stored:
        log.warning(
            "the store's vectors were made in %s, and are never mixed with those of --precision %s: "
            "every usage needs a new one. Without --precision the store keeps its own",
            "int8" if stored == INT8 else "floats",
            job.settings.precision,
        )
    return asked


def _is_for_plain_cpus(job: Job) -> bool:
    settings = job.settings
    if settings.kernels == "compiled" or settings.device not in ("auto", "cpu"):
        return False
    if settings.device == "cpu":
        return True
    return not (working_cards(required=False) if runs_here(job.spark) else schedules_gpus(job.spark))
