"""The encode stage: a vector for every usage that is to be scored."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.change.measures import DISCOUNT
from xllexeme.change.racing import FIRST_DEPTH, Outlook, outlook, worth_deepening
from xllexeme.change.scores import DEVIATIONS, MIN_UNITS
from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.hashing import hash_text
from xllexeme.common.progress import log
from xllexeme.common.versions import version_of
from xllexeme.contexts.languages import language_code
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.pipeline.encode.new_vectors import encode_missing, shares
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.spark.tasks import collect
from xllexeme.scoring.background import Background
from xllexeme.scoring.coverage import Coverage
from xllexeme.scoring.words import Words
from xllexeme.store.manifest import Model
from xllexeme.store.samples import Pair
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
    top = job.settings.top
    models = [describe(checkpoint) for checkpoint in job.checkpoints]
    # --top and --screen choose words by their scores.
    choosing = version_of("score") if top or len(models) > 1 else None
    inputs = [snapshot.manifest.stages["extract"], choosing, [model.fingerprint for model in models]]
    key = job.settings.key("encode", inputs)
    if snapshot.manifest.stages.get("encode") == key:
        return Work()
    for caution in job.checkpoints[-1].cautions(language_code(job.settings.language)):
        log.warning(caution)
    snapshot.manifest.models = models
    table = snapshot.table("samples")
    samples = table.read()
    samples = with_column(samples, "depth", samples["drawn"])
    wanted = _CANDIDATES_PER_PLACE * (top or _PLACES_SCREENED) if len(models) > 1 else top
    if top:
        samples, outlooks, work = _deepen(job, samples, wanted)
    else:
        work = encode_missing(job, job.checkpoints[0], models[0], samples)
        outlooks = _outlooks(job, samples, samples) if len(models) > 1 else {}
    best = sorted(outlooks, key=lambda word: -outlooks[word].expected)[: wanted if len(models) > 1 else 0]
    confirmed = positions_in(samples["word"], best) >= 0
    if best:
        work += encode_missing(job, job.checkpoints[1], models[1], samples.filter(confirmed))
    snapshot.put(table.with_files([table.write(with_column(samples, "confirmed", confirmed))]))
    for model in models:
        snapshot.put(merge_small_files(snapshot.vectors(model), _SMALL_FILES_TOLERATED))
    snapshot.manifest.stages["encode"] = key
    return work


def _deepen(job: Job, samples: pa.Table, top: int) -> tuple[pa.Table, dict[str, Outlook], Work]:
    """Double the samples of the words that could still be among the `top`, until those are whole."""
    drawn = samples["drawn"].to_numpy()
    limit, growing = np.full(len(samples), FIRST_DEPTH), np.ones(len(samples), bool)
    outlooks: dict[str, Outlook] = {}
    work = Work()
    while growing.any():
        samples = with_column(samples, "depth", np.minimum(limit, drawn))
        # Any word may need the next looks' usages, and one that has passed a look may need them all.
        ahead = job.settings.sample if outlooks else 4 * FIRST_DEPTH
        work += encode_missing(
            job, job.checkpoints[0], job.snapshot.manifest.models[0], samples.filter(growing), ahead
        )
        outlooks |= _outlooks(job, samples, samples.filter(growing))
        unfinished = set(samples.filter(limit < drawn)["word"].to_pylist())
        growing = positions_in(samples["word"], list(worth_deepening(outlooks, unfinished, top))) >= 0
        limit[growing] *= 2
    return samples, outlooks, work


def _outlooks(job: Job, everything: pa.Table, samples: pa.Table) -> dict[str, Outlook]:
    """For the words of `samples`, each between the periods on which `top` ranks it by default."""
    words, seed = Words.of(job.snapshot), job.settings.seed
    chosen = Coverage(everything, words.periods).word_pairs().filter(pc.field("tested")).to_pylist()
    pairs = {row["word"]: (row["period_a"], row["period_b"]) for row in chosen}
    compared = _within(samples, pairs)
    if not len(compared):
        return {}
    by_change = _ranks_by_change(_within(everything, pairs))
    background = None if job.settings.words else Background.of(words, everything, set(pairs.values()))

    def look(share: pa.Table) -> dict[str, Outlook]:
        sums = share.group_by("word").aggregate([("depth", "sum"), ("drawn", "sum"), ("units", "min")])
        facts = {row["word"]: row for row in sums.to_pylist()}
        found = {}
        for word in words.each(share, words.models[0]):
            own = facts[word.word]
            if len(word.held) == 2 and (own["units_min"] >= MIN_UNITS or not by_change):
                done = own["depth_sum"] / own["drawn_sum"]
                seen = outlook(word.change, done, DEVIATIONS * by_change, hash_text(seed, word.word))
                # A look-alike must not hold a place in the list. Its bound stays: few usages can mislead.
                if background and seen.expected > 0 and background.flag(word, pairs[word.word]).flag:
                    seen = seen._replace(expected=seen.expected * DISCOUNT)
                found[word.word] = seen
        return found

    return {
        word: own
        for found in collect("ranking", shares(job, compared).map(look))
        for word, own in found.items()
    }


def _within(samples: pa.Table, pairs: dict[str, Pair]) -> pa.Table:
    """The rows of each word's two periods."""
    cells = samples.select(["word", "period"]).to_pylist()
    return samples.filter([cell["period"] in pairs.get(cell["word"], ()) for cell in cells])


def _ranks_by_change(compared: pa.Table) -> bool:
    """False if no word has units enough for a test, in which case `top` ranks by shift."""
    enough = compared.filter(pc.field("units") >= MIN_UNITS)
    return len(pc.unique(enough["word"])) < len(enough)
