"""The score stage: the matrices, means and senses of the words whose samples have changed."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among
from xllexeme.common.hashing import hash_text
from xllexeme.common.versions import version_of
from xllexeme.contexts.misreadings import possible_misreadings
from xllexeme.pipeline.by_word import changed_words, put_words
from xllexeme.pipeline.job import Job, Work
from xllexeme.pipeline.portions import portions
from xllexeme.pipeline.senses import update_senses
from xllexeme.pipeline.spark.tasks import collect
from xllexeme.scoring.coverage import tested_pairs
from xllexeme.scoring.means import Means
from xllexeme.scoring.scorer import Scorer
from xllexeme.scoring.style import anchors_of, as_rows, styles_from
from xllexeme.scoring.tag_filter import TagFilter, filter_digest
from xllexeme.scoring.updating import MatrixUpdater
from xllexeme.store.cells import cell_positions
from xllexeme.store.data_files import DataFile
from xllexeme.store.extra_samples import has_senses
from xllexeme.store.tables import Table


class _Written(NamedTuple):
    matrices: list[DataFile]
    means: list[DataFile]
    pairs_computed: int


def score(job: Job) -> Work:
    """Bring the scores up to date with the samples."""
    snapshot = job.snapshot
    key = hash_text(version_of("score"), version_of("senses"), snapshot.manifest.stages["encode"])
    key ^= filter_digest(TagFilter.of(snapshot))
    if snapshot.manifest.stages.get("score") == key and snapshot.has("means") and has_senses(snapshot):
        return Work()
    work = update_scores(job, snapshot.table("samples").read())
    update_senses(job)
    snapshot.manifest.stages["score"] = key
    return work


def update_scores(job: Job, samples: pa.Table) -> Work:
    """Score the words whose samples have changed, and read the periods' styles off the means."""
    snapshot = job.snapshot
    tested = tested_pairs(samples, list(snapshot.manifest.periods))
    matrices = snapshot.table("matrices")
    means = snapshot.table("means")
    method = hash_text(version_of("score"), job.settings.seed, job.settings.sample)
    updater = MatrixUpdater(Scorer.of(snapshot, samples, tested), matrices, method)
    is_due, gone = _changes(matrices, updater.word_digests(samples), samples)
    # Where most has changed, one whole layer is better than two.
    is_whole = is_due.sum() > len(samples) / 2 or not snapshot.has("means")

    task = _Task(updater, Means.of(snapshot), means, is_whole)
    due = samples if is_whole else samples.filter(is_due)
    written = collect("scoring", portions(job, due).map(task)) if len(due) else []
    put_words(snapshot, matrices, [file for done in written for file in done.matrices], gone, is_whole)
    put_words(snapshot, means, [file for done in written for file in done.means], gone, is_whole)
    anchors = anchors_of(samples)["word"].unique().to_pylist()
    styles = snapshot.table("styles")
    rows = as_rows(styles_from(Means.of(snapshot).of_words(anchors), tested))
    snapshot.put(styles.with_files([styles.write(rows)]))
    snapshot.drop("scores")
    return Work(scored=sum(done.pairs_computed for done in written))


def _changes(matrices: Table, wanted: pa.Table, samples: pa.Table) -> tuple[np.ndarray, list[str]]:
    """Mark the samples of the words that are to be scored, and name the words that are sampled no longer."""
    changed, gone = changed_words(matrices, wanted)
    due = set(changed)
    if len(changed) < len(wanted):
        # A word's flag depends on the words that it could be a misreading of.
        due.update(*map(possible_misreadings, changed + gone))
    return is_among(samples["word"], list(due)), gone


@dataclass
class _Task:
    """A task writes the rows of some words: all of them if the table `is_whole`, and else the changed."""

    updater: MatrixUpdater
    means: Means
    means_table: Table
    is_whole: bool

    def __call__(self, samples: pa.Table) -> _Written:
        rows, computed = self.updater.update(samples)
        return _Written(self.updater.earlier.write_cells(rows), self._write_means(samples), computed)

    def _write_means(self, samples: pa.Table) -> list[DataFile]:
        table = self.means_table
        columns = None if self.is_whole else [*table.layout.cell, "digest"]
        stored = table.lookup(samples["word"].unique().to_pylist(), columns, ordered=False)
        places = cell_positions(samples, stored)
        is_current = np.append(stored["digest"].to_numpy(), 0)[places] == self.means.digests(samples)
        new = self.means.computed(samples.filter(~is_current))
        if self.is_whole:
            return table.write_cells(pa.concat_tables([stored.take(places[is_current]), new]))
        # A cell may still be sampled, and have lost its mean to --pos.
        is_kept = cell_positions(stored, samples.filter(is_current)) >= 0
        return table.write_cells(new, removed=stored.filter(~is_kept & (cell_positions(stored, new) < 0)))
