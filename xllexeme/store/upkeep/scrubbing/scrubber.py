"""Revising each derived table of a snapshot in turn."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import run_lengths, run_starts, with_column
from xllexeme.store.data_files import DataFile
from xllexeme.store.manifest import Shard
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table
from xllexeme.store.upkeep.removal import Removal
from xllexeme.store.upkeep.scrubbing.counts import contribution
from xllexeme.store.upkeep.scrubbing.index import shrink_index
from xllexeme.store.upkeep.scrubbing.mentions import with_hidden_names, without_mentions
from xllexeme.store.upkeep.scrubbing.samples import SHRINKING_COLUMNS, shrink_samples
from xllexeme.store.upkeep.scrubbing.scores import ScoreScrubber

Revision = Callable[[pa.Table], pa.Table]


class Scrubber:
    """One removal's pass over the snapshots. It writes new files, and each that snapshots share only once."""

    def __init__(self, removal: Removal) -> None:
        self._removal = removal
        # What has become of each file, by its path within the store.
        self._revised_files: dict[str, DataFile] = {}
        self._revised_shards: dict[str, Shard] = {}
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
        self._revise(snapshot, "frequencies", counted.taken_off)
        self._revise(snapshot, "rejections", partial(without_mentions, self._removal))
        self._revise(snapshot, "files", partial(with_hidden_names, self._removal))

        samples = snapshot.table("samples").read()
        shrunk = shrink_samples(samples, self._remaining_usages(snapshot.table("usages")))
        self._revise(snapshot, "usages", self._renumbered)
        # The samples table is always one file. A sample that still has usages must keep a count.
        self._revise(snapshot, "samples", lambda _: counted.taken_off(shrunk.samples, least=1))
        shrink_index(snapshot, shrunk.numbers, self._revised_shards)
        if "score" in manifest.stages:
            self._revise(snapshot, "scores", ScoreScrubber(samples, shrunk.samples))
        else:
            # These scores are of an earlier sample, and were only kept to spare work.
            self._revise(snapshot, "scores", lambda rows: rows[:0])
        manifest.forgotten = sorted({*manifest.forgotten, *self._removal.marks})

    def _revise(self, snapshot: Snapshot, name: str, revision: Revision) -> None:
        table = snapshot.table(name)
        if table.files:
            files = [self._revised(table, file.name, revision) for file in table.files]
            snapshot.put(table.with_files(file for file in files if file.rows))

    def _revised(self, table: Table, name: str, revision: Revision) -> DataFile:
        path = table.path(name)
        if path not in self._revised_files:
            before = table.read_file(name)
            after = revision(before)
            self._revised_files[path] = table.describe(name) if after.equals(before) else table.write(after)
        return self._revised_files[path]

    def _remaining_usages(self, usages: Table) -> Iterator[pa.Table]:
        for file in usages.files:
            rows = usages.read_file(file.name, [*SHRINKING_COLUMNS, "part", "document_row"])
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
