"""Revising each derived table of a snapshot in turn."""

from collections.abc import Hashable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import run_lengths, run_starts, with_column
from xllexeme.store.extra_samples import EXTRA
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table
from xllexeme.store.upkeep.derived import SUMMARIES, drop_lookups, drop_outdated_scores
from xllexeme.store.upkeep.flattening import Flattener, Revision, pieces_of
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.scrubbing.counts import Contribution, contribution
from xllexeme.store.upkeep.scrubbing.index import RevisedShards, shrink_index
from xllexeme.store.upkeep.scrubbing.matrices import MatrixScrubber
from xllexeme.store.upkeep.scrubbing.mentions import with_hidden_names, without_mentions
from xllexeme.store.upkeep.scrubbing.samples import SHRINKING_COLUMNS, shrink_samples
from xllexeme.store.upkeep.scrubbing.scores import ScoreScrubber
from xllexeme.store.upkeep.scrubbing.senses import prune_senses


class Scrubber:
    """One removal's pass over the snapshots. It writes new files, and each that snapshots share only once."""

    def __init__(self, removal: Removal) -> None:
        self._removal = removal
        self._flattener = Flattener()
        self._revised_shards: RevisedShards = {}
        # The sentence, start and end of each usage that has gone.
        self._removed_usages: set[tuple[int, int, int]] = set()

    @property
    def usages_removed(self) -> int:
        """The distinct usages that have been taken out of the snapshots so far."""
        return len(self._removed_usages)

    def scrub(self, snapshot: Snapshot) -> None:
        """Change the snapshot in memory. Its earlier files stay as they are."""
        manifest = snapshot.manifest
        counted = contribution(snapshot, self._removal)
        counted.take_off_totals(manifest)
        self._revise(snapshot, "frequencies", counted.taken_off_frequencies, counted.key)
        self._revise(snapshot, "rejections", partial(without_mentions, self._removal))
        self._revise(snapshot, "files", partial(with_hidden_names, self._removal))

        samples = snapshot.table("samples")
        usages = snapshot.table("usages")
        basis = (counted.key, *samples.files, *usages.files)
        before = samples.read()
        shrunk = shrink_samples(before, self._remaining_usages(usages))
        shrink_index(snapshot, self._remaining_usages(usages), shrunk.samples, self._revised_shards)
        self._revise(snapshot, "usages", self._renumbered)
        self._revise(snapshot, "samples", lambda rows: counted.taken_off_samples(shrunk.among(rows)), basis)
        self._shrink_extra_samples(snapshot, counted)
        drop_outdated_scores(snapshot)
        prune_senses(snapshot, self._flattener)
        self._revise(snapshot, "scores", ScoreScrubber(before, shrunk.samples), basis)
        self._revise(snapshot, "matrices", MatrixScrubber(before, shrunk.samples), basis)

        drop_lookups(snapshot)
        for name in SUMMARIES:
            snapshot.drop(name)
        manifest.forgotten = sorted({*manifest.forgotten, *self._removal.marks})

    def _shrink_extra_samples(self, snapshot: Snapshot, counted: Contribution) -> None:
        samples, usages = map(snapshot.table, EXTRA)
        basis = (counted.key, *samples.files, *usages.files)
        shrunk = shrink_samples(samples.read(), self._remaining_usages(usages))
        self._revise(snapshot, EXTRA.usages, self._renumbered)
        self._revise(
            snapshot, EXTRA.samples, lambda rows: counted.taken_off_samples(shrunk.among(rows)), basis
        )

    def _revise(self, snapshot: Snapshot, name: str, revision: Revision, basis: Hashable = None) -> None:
        if snapshot.has(name):
            snapshot.put(self._flattener.revised(snapshot.table(name), revision, basis))

    def _remaining_usages(self, usages: Table) -> Iterator[pa.Table]:
        for rows in pieces_of(usages, [*SHRINKING_COLUMNS, "part", "document_row"]):
            yield rows.filter(~self._removal.usage_mask(rows))

    def _renumbered(self, usages: pa.Table) -> pa.Table:
        """Return the usages that stay, with no gaps in their ranks."""
        gone = self._removal.usage_mask(usages)
        spans = usages.filter(gone).select(["sentence", "start", "end"]).to_pydict()
        self._removed_usages.update(zip(*spans.values(), strict=True))
        usages = usages.filter(~gone)
        starts = run_starts(usages["word"], usages["period"])
        start_of_cell = np.repeat(starts, run_lengths(starts, len(usages)))
        return with_column(usages, "rank", np.arange(len(usages)) - start_of_cell)
