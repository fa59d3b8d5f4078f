"""The encode stage: a vector for every usage that is to be scored."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import with_column
from xllexeme.common.hashing import hash_text
from xllexeme.common.progress import log
from xllexeme.common.versions import version_of
from xllexeme.contexts.languages import language_code
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.pipeline.encode.arithmetic import arithmetic_of
from xllexeme.pipeline.encode.narrowing import narrow_vectors
from xllexeme.pipeline.encode.new_vectors import encode_missing
from xllexeme.pipeline.encode.racing import race
from xllexeme.pipeline.encode.screening import screen
from xllexeme.pipeline.job import Job, Work
from xllexeme.store.manifest import Model


def describe(job: Job, checkpoint: Checkpoint) -> Model:
    """Return a checkpoint as a snapshot names it."""
    bits = int(job.settings.vector_bits)
    return Model(checkpoint.name, checkpoint.fingerprint(), bits, arithmetic_of(job, checkpoint))


def encode(job: Job) -> Work:
    """Encode the usages that have no vector, or with --top and --screen only those that matter."""
    models = [describe(job, checkpoint) for checkpoint in job.checkpoints]
    if job.snapshot.manifest.stages.get("encode") == _key(job, models):
        return Work()
    for caution in job.checkpoints[-1].cautions(language_code(job.settings.language)):
        log.warning(caution)
    return encode_with(job, models)


def encode_with(job: Job, models: list[Model]) -> Work:
    """Run the stage for these models, whose files are looked for only if a vector is missing."""
    snapshot = job.snapshot
    snapshot.manifest.models = models
    for model in models:
        narrow_vectors(job, model)
    table = snapshot.table("samples")
    before = table.read()
    basis = hash_text(models[0].table)
    is_encoded = before["encoded"].fill_null(False).to_numpy()
    is_encoded = is_encoded & (snapshot.manifest.bases.get("encode") == basis)
    # A screening model is too cheap for a race to pay.
    if job.settings.top and not job.settings.screen:
        samples, work = race(job, before, job.settings.top)
    else:
        samples, work = _encode_whole(job, before, is_encoded)
    samples = with_column(samples, "confirmed", np.zeros(len(samples), bool))
    if job.settings.screen:
        samples, confirming = screen(job, samples)
        work += confirming
    snapshot.put(table.revised(before, with_column(samples, "encoded", np.ones(len(samples), bool))))
    snapshot.manifest.bases["encode"] = basis
    snapshot.manifest.stages["encode"] = _key(job, models)
    return work


def _key(job: Job, models: list[Model]) -> int:
    # --top and --screen choose words by their scores.
    choosing = version_of("score") if job.settings.top or job.settings.screen else None
    inputs = [job.snapshot.manifest.stages["extract"], choosing, [model.identity for model in models]]
    return job.settings.key("encode", inputs)


def _encode_whole(job: Job, samples: pa.Table, is_encoded: np.ndarray) -> tuple[pa.Table, Work]:
    """Return the samples at their full depths, and the work of the first model."""
    whole = with_column(samples, "depth", samples["drawn"])
    is_done = is_encoded & (samples["depth"].to_numpy() == samples["drawn"].to_numpy())
    return whole, encode_missing(job, job.snapshot.manifest.models[0], whole.filter(~is_done))
