"""The encode stage: a vector for every usage that is to be scored."""

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.hashing import hash_text
from xllexeme.common.progress import log
from xllexeme.common.versions import version_of
from xllexeme.contexts.languages import language_code
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.pipeline.encode.narrowing import narrow_vectors
from xllexeme.pipeline.encode.new_vectors import encode_missing
from xllexeme.pipeline.encode.racing import Judge, Race, race
from xllexeme.pipeline.job import Job, Work
from xllexeme.store.manifest import Model

# The cheap model ranks differently from the other, so it passes on more words than are wanted.
_CANDIDATES_PER_PLACE = 3
_PLACES_SCREENED = 50


def describe(job: Job, checkpoint: Checkpoint) -> Model:
    """Return a checkpoint as a snapshot names it."""
    return Model(checkpoint.name, checkpoint.fingerprint(), int(job.settings.vector_bits))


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
    samples, work, candidates = _encode_with_first_model(job, before, is_encoded)
    is_confirmed = positions_in(samples["word"], candidates) >= 0
    if candidates:
        work += encode_missing(job, models[1], samples.filter(is_confirmed))
    samples = with_column(samples, "confirmed", is_confirmed)
    snapshot.put(table.revised(before, with_column(samples, "encoded", np.ones(len(samples), bool))))
    snapshot.manifest.bases["encode"] = basis
    snapshot.manifest.stages["encode"] = _key(job, models)
    return work


def _key(job: Job, models: list[Model]) -> int:
    # --top and --screen choose words by their scores.
    choosing = version_of("score") if job.settings.top or job.settings.screen else None
    inputs = [job.snapshot.manifest.stages["extract"], choosing, [model.fingerprint for model in models]]
    return job.settings.key("encode", inputs)


def _encode_with_first_model(
    job: Job, samples: pa.Table, is_encoded: np.ndarray
) -> tuple[pa.Table, Work, list[str]]:
    """Return the samples with their depths, the work, and the words that a second model is to confirm."""
    settings = job.settings
    places = settings.top
    if settings.screen:
        wanted = settings.top or _PLACES_SCREENED
        places = _CANDIDATES_PER_PLACE * wanted
    if settings.top:
        result = race(job, samples, places)
    else:
        whole = with_column(samples, "depth", samples["drawn"])
        is_done = is_encoded & (samples["depth"].to_numpy() == samples["drawn"].to_numpy())
        work = encode_missing(job, job.snapshot.manifest.models[0], whole.filter(~is_done))
        result = Race(whole, Judge(job, whole).forecasts(whole) if settings.screen else {}, work)
    candidates = result.leaders(places) if settings.screen else []
    return result.samples, result.work, candidates
