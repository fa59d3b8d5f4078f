"""The encode stage: a vector for every usage that is to be scored."""

import pyarrow as pa

from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.progress import log
from xllexeme.common.versions import version_of
from xllexeme.contexts.languages import language_code
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.pipeline.encode.new_vectors import encode_missing
from xllexeme.pipeline.encode.racing import Judge, Race, race
from xllexeme.pipeline.job import Job, Work
from xllexeme.store.manifest import Model
from xllexeme.store.vectors import merge_small_files

_SMALL_FILES_TOLERATED = 16
# The cheap model ranks differently from the other, so it passes on more words than are wanted.
_CANDIDATES_PER_PLACE = 3
_PLACES_SCREENED = 50


def describe(checkpoint: Checkpoint) -> Model:
    """Return a checkpoint as a snapshot names it."""
    return Model(checkpoint.name, checkpoint.fingerprint())


def encode(job: Job) -> Work:
    """Encode the usages that have no vector, or with --top and --screen only those that matter."""
    snapshot = job.snapshot
    models = [describe(checkpoint) for checkpoint in job.checkpoints]
    key = _key(job, models)
    if snapshot.manifest.stages.get("encode") == key:
        return Work()
    for caution in job.checkpoints[-1].cautions(language_code(job.settings.language)):
        log.warning(caution)
    snapshot.manifest.models = models
    table = snapshot.table("samples")
    samples, work, candidates = _encode_with_first_model(job, table.read())
    is_confirmed = positions_in(samples["word"], candidates) >= 0
    if candidates:
        work += encode_missing(job, job.checkpoints[1], models[1], samples.filter(is_confirmed))
    snapshot.put(table.with_files([table.write(with_column(samples, "confirmed", is_confirmed))]))
    for model in models:
        snapshot.put(merge_small_files(snapshot.vectors(model), _SMALL_FILES_TOLERATED))
    snapshot.manifest.stages["encode"] = key
    return work


def _key(job: Job, models: list[Model]) -> int:
    # --top and --screen choose words by their scores.
    choosing = version_of("score") if job.settings.top or job.settings.screen else None
    inputs = [job.snapshot.manifest.stages["extract"], choosing, [model.fingerprint for model in models]]
    return job.settings.key("encode", inputs)


def _encode_with_first_model(job: Job, samples: pa.Table) -> tuple[pa.Table, Work, list[str]]:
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
        work = encode_missing(job, job.checkpoints[0], job.snapshot.manifest.models[0], whole)
        result = Race(whole, Judge(job, whole).forecasts(whole) if settings.screen else {}, work)
    candidates = result.leaders(places) if settings.screen else []
    return result.samples, result.work, candidates
