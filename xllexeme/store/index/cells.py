"""Which usage each code stands for.

A code's place counts through all shards in turn. A cell's usages take consecutive places, by rank, and a
place that no cell takes is dead: its cell has changed or gone since the shard was written.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import positions_in, run_lengths, run_starts
from xllexeme.store.cells import cell_positions
from xllexeme.store.manifest import Shard
from xllexeme.store.samples import with_first_numbers
from xllexeme.store.snapshots import Snapshot


class Cells(NamedTuple):
    """The indexed cells in the order of their places, and the shards that hold them."""

    rows: pa.Table
    # The place of each cell's first usage.
    places: np.ndarray
    shards: list[Shard]

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Cells":
        """Read the cells of a snapshot's index."""
        index = snapshot.manifest.index
        if index and index.is_by_period:
            return cls._by_period(snapshot.table("samples").read(["word", "period", "depth"]), index.shards)
        rows = snapshot.table("indexed").read(ordered=False).sort_by("first")
        shards = snapshot.manifest.shards
        numbers = rows["first"].to_numpy()
        firsts = np.array([shard.first for shard in shards], np.int64)
        shard = np.searchsorted(firsts, numbers, "right") - 1
        return cls(rows, numbers - firsts[shard] + bounds_of(shards)[shard], shards)

    @classmethod
    def _by_period(cls, samples: pa.Table, shards: list[Shard]) -> "Cells":
        shards = sorted(shards, key=lambda shard: (shard.period, shard.first))
        rows = with_first_numbers(samples)
        first_shard = positions_in(rows["period"], [shard.period for shard in shards])
        places = bounds_of(shards)[first_shard] + rows["first"].to_numpy()
        order = np.argsort(places, kind="stable")
        return cls(rows.take(order), places[order], shards)

    @property
    def depths(self) -> np.ndarray:
        """How many places each cell takes."""
        return self.rows["depth"].to_numpy()

    @property
    def size(self) -> int:
        """The number of places, with the dead ones."""
        return sum(shard.vectors for shard in self.shards)

    def shard_numbers(self) -> np.ndarray:
        """Return the number of the shard in which each cell begins."""
        return np.searchsorted(bounds_of(self.shards), self.places, "right") - 1

    def marks(self, chosen: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Mark the places of the chosen cells, or by default all that are not dead."""
        starts = self.places[chosen]
        edges = np.column_stack([starts, starts + self.depths[chosen]]).ravel()
        lengths = np.diff(edges, prepend=0, append=self.size)
        return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)

    def by_shard(self, marks: np.ndarray) -> Iterator[tuple[Shard, np.ndarray]]:
        """Yield each shard with its stretch of the marks."""
        return zip(self.shards, np.split(marks, bounds_of(self.shards)[1:-1]), strict=False)

    def usages_at(self, places: np.ndarray) -> pa.Table:
        """Return the word, period and rank of the usages in these places."""
        cell = np.searchsorted(self.places, places, "right") - 1
        ranks = (places - self.places[cell]).astype(np.int32)
        return self.rows.select(["word", "period"]).take(cell).append_column("rank", [ranks])

    def places_of(self, usages: pa.Table) -> np.ndarray:
        """Return the place of each usage, by its word, period and rank, or -1 if it is not indexed."""
        starts = run_starts(usages["word"], usages["period"])
        heads = usages.select(["word", "period"]).take(starts)
        near = np.flatnonzero(positions_in(self.rows["word"], heads["word"]) >= 0)
        found = np.append(near, -1)[cell_positions(heads, self.rows.take(near))]
        cell = np.repeat(found, run_lengths(starts, len(usages)))
        rank = usages["rank"].to_numpy()
        is_indexed = rank < np.append(self.depths, 0)[cell]
        return np.where(is_indexed, np.append(self.places, 0)[cell] + rank, -1)


def bounds_of(shards: list[Shard]) -> np.ndarray:
    """Return the place at which each shard begins, and then the end of the last."""
    return np.cumsum([0, *(shard.vectors for shard in shards)], dtype=np.int64)
