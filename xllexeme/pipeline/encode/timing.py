"""What encoding would cost, from a moment of the model's work on the real usages."""

from statistics import fmean

import numpy as np
import pyarrow as pa

from xllexeme.change.screening import usual_count
from xllexeme.common.columns import is_among
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.estimate import SAMPLE_SENTENCES, Estimate, estimate
from xllexeme.pipeline.encode.new_vectors import missing_sentences
from xllexeme.pipeline.encode.placement import place
from xllexeme.pipeline.encode.sentence_rows import usages_of
from xllexeme.pipeline.encode.stage import describe
from xllexeme.pipeline.job import Job
from xllexeme.pipeline.spark.tasks import Addressed, by_hash, collect, regroup

# A sentence seldom has more usages than this, so a task is sent enough sentences to time.
_USAGES_IN_SENTENCE = 20


def time_confirming(job: Job, checkpoint: Checkpoint, samples: pa.Table, places: int) -> Estimate:
    """Return the cost of the candidates for so many places. Words taken at random stand in for them."""
    words = samples["word"].unique()
    chosen = np.random.default_rng(0).permutation(len(words))[: usual_count(places)]
    return time_encoding(job, checkpoint, samples.filter(is_among(samples["word"], words.take(chosen))))


def time_encoding(job: Job, checkpoint: Checkpoint, samples: pa.Table) -> Estimate:
    """Return what these samples will cost, with all copies of the model at work."""
    model = describe(job, checkpoint)
    sentences, usages = missing_sentences(job, model, samples)
    placement = place(job, checkpoint, model, usages)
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
        encoder = placement.encoder(task)
        # A long run soon knows most of its words, so the trial that first meets them does not count.
        estimate(encoder, timed, usages, model.bits)
        return estimate(encoder, timed, usages, model.bits)

    estimates = collect("measuring", regroup(sentences.map(thin_out), tasks).map(measure))
    tokens = round(fmean(each.tokens for each in estimates))
    seconds = fmean(each.seconds for each in estimates) / tasks
    return estimates[0]._replace(tokens=tokens, seconds=seconds)
