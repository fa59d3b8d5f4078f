"""Which parts have come and gone since the counts and samples were last brought up to date."""

from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from xllexeme.store.parts import Part, parts_of
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import Table


@dataclass
class PartChanges:
    """The changes name the parts that a snapshot has now, and which were added and removed."""

    snapshot: Snapshot
    parts: list[Part]
    added: list[Part]
    removed: list[Part]
    # Whether the tables start empty, so that every part counts as added.
    is_fresh: bool

    @classmethod
    def since(cls, snapshot: Snapshot, covered: list[Part] | None) -> "PartChanges":
        """Compare the snapshot with the parts that its tables cover, which is None if they are of no use."""
        parts = parts_of(snapshot)
        fresh = cls(snapshot, parts, added=parts, removed=[], is_fresh=True)
        if covered is None:
            return fresh
        names = {part.name for part in parts}
        covered_names = {part.name for part in covered}
        added = [part for part in parts if part.name not in covered_names]
        removed = [part for part in covered if part.name not in names]
        changes = cls(snapshot, parts, added, removed, is_fresh=False)
        # Taking a part out costs as much as putting one in.
        return changes if changes.sentences <= fresh.sentences else fresh

    @property
    def sentences(self) -> int:
        """The number of sentences that come or go."""
        return sum(part.sentences.rows for part in self.added + self.removed)

    @cached_property
    def names(self) -> pa.Array:
        """The names of the parts, in order. Rows cross a shuffle with a part's number in these."""
        return pa.array([part.name for part in self.parts], pa.string())

    def table(self, name: str) -> Table:
        """Return the table to build on."""
        table = self.snapshot.table(name)
        return table.with_files([]) if self.is_fresh else table
