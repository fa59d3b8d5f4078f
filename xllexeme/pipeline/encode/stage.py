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
from xllexeme.pipeline.encode.deepening import deepen
from xllexeme.pipeline.encode.narrowing import narrow_vectors
from xllexeme.pipeline.encode.new_vectors import encode_missing
from xllexeme.pipeline.encode.racing import race
from xllexeme.pipeline.encode.screening import screen
from xllexeme.pipeline.job import Job, Work
from xllexeme.scoring.tag_filter import check_heads
from xllexeme.store.extra_samples import EXTRA, SCORED, SampleTables, joined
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
    basis = hash_text(models[0].table)
    has_same_model = snapshot.manifest.bases.get("encode") == basis
    before = snapshot.table("samples").read()
    check_heads(snapshot, _unfinished(before, has_same_model))
    # A screening model is too cheap for a race to pay.
    if job.settings.top and not job.settings.screen:
        samples, work = race(job, before, job.settings.top)
    else:
        samples = with_column(before, "depth", before["drawn"])
        work = _encode_whole(job, _unfinished(before, has_same_model), has_same_model)
    samples = with_column(samples, "confirmed", np.zeros(len(samples), bool))
    if job.settings.screen:
        samples, confirming = screen(job, samples)
        work += confirming
    _mark_encoded(job, SCORED, samples)
    deepen(job, samples)
    work += _encode_whole(job, samples[:0], has_same_model=True)
    snapshot.manifest.bases["encode"] = basis
    snapshot.manifest.stages["encode"] = _key(job, models)
    return work


def _key(job: Job, models: list[Model]) -> int:
    # --top and --screen choose words by their scores, and --deepen by their promise.
    choosing = version_of("score") if job.settings.top or job.settings.screen else None
    if job.settings.uses_extra_samples:
        choosing = version_of("senses")
    inputs = [job.snapshot.manifest.stages["extract"], choosing, [model.identity for model in models]]
    return job.settings.key("encode", inputs)


def _unfinished(samples: pa.Table, has_same_model: bool) -> pa.Table:
    """Return at their full depths the samples that may lack vectors."""
    is_whole = samples["depth"].to_numpy() == samples["drawn"].to_numpy()
    is_done = is_whole & samples["encoded"].fill_null(False).to_numpy() & has_same_model
    return with_column(samples, "depth", samples["drawn"]).filter(~is_done)


def _encode_whole(job: Job, scored: pa.Table, has_same_model: bool) -> Work:
    """Encode these scored samples together with the extra ones in use, since they share sentences."""
    extra = job.snapshot.table(EXTRA.samples).read()
    is_used = job.settings.uses_extra_samples
    due = joined(scored, _unfinished(extra, has_same_model) if is_used else extra[:0])
    work = encode_missing(job, job.snapshot.manifest.models[0], due)
    _mark_encoded(job, EXTRA, with_column(extra, "depth", extra["drawn"].to_numpy() * is_used))
    return work


def _mark_encoded(job: Job, tables: SampleTables, samples: pa.Table) -> None:
    """Let a table hold these samples, which have their vectors down to their depths."""
    table = job.snapshot.table(tables.samples)
    encoded = with_column(samples, "encoded", np.ones(len(samples), bool))
    job.snapshot.put(table.revised(table.read(ordered=False), encoded))
