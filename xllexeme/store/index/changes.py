"""What a refresh keeps of an index, and which cells it has to index."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import run_lengths, run_starts, with_column
from xllexeme.store import shards
from xllexeme.store.cells import cell_positions
from xllexeme.store.index.cells import Cells
from xllexeme.store.manifest import Shard
from xllexeme.store.samples import in_portions, scored_digests

# A query visits every shard, so those of under a quarter of the full size are merged once there are more.
_MOST_SMALL_SHARDS = 8
_SMALL_SHARE = 1 / 4


class Changes(NamedTuple):
    """The shards that stay, the cells that new shards are to hold, and the cells that are gone."""

    kept: list[Shard]
    # Rows for the table `indexed`, by word, with the `drawn` that `Source.scored` needs.
    due: pa.Table
    gone: pa.Table

    def portions(self, slots: int) -> list[pa.Table]:
        """Divide the due cells into those of each new shard. No shard is made small to fill a slot."""
        depths = self.due["depth"].to_numpy()
        fewest = -(-int(depths.sum()) // shards.SHARD_VECTORS)
        filling_all_slots = -(-fewest // slots) * slots
        count = max(min(filling_all_slots, 2 * fewest - 1), 1)
        by_depth = with_column(self.due.append_column("read", self.due["drawn"]), "drawn", depths)
        portions = in_portions(by_depth, count)
        return [with_column(portion, "drawn", portion["read"]).drop_columns("read") for portion in portions]


def changes(samples: pa.Table, earlier: Cells) -> Changes:
    """Compare the samples with what is indexed. Shards are merged by indexing their cells again."""
    digests = scored_digests(samples)
    sample_of_cell = cell_positions(earlier.rows, samples)
    is_gone = sample_of_cell < 0
    is_current = ~is_gone & (np.append(digests, 0)[sample_of_cell] == earlier.rows["digest"].to_numpy())
    shard_of_cell = earlier.shard_numbers()
    live = np.bincount(shard_of_cell[is_current], earlier.depths[is_current], len(earlier.shards))
    stays = _staying(live, np.array([shard.vectors for shard in earlier.shards]))
    kept = [shard for shard, is_kept in zip(earlier.shards, stays, strict=True) if is_kept]

    is_due = np.ones(len(samples), bool)
    is_due[sample_of_cell[is_current & stays[shard_of_cell]]] = False
    due = samples.select(["word", "period", "group", "depth"]).append_column("digest", [digests])
    due = due.append_column("drawn", [_usages_read(samples, is_due)]).filter(is_due)
    depths = due["depth"].to_numpy().astype(np.int64)
    start = kept[-1].first + kept[-1].vectors if kept else 0
    due = due.append_column("first", [start + np.cumsum(depths) - depths])
    return Changes(kept, due, earlier.rows.filter(is_gone))


def _staying(live: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Mark the shards that are neither mostly dead nor to be merged."""
    stays = live > sizes / 2
    small = np.flatnonzero(stays & (live < shards.SHARD_VECTORS * _SMALL_SHARE))
    if len(small) > _MOST_SMALL_SHARDS:
        stays[small] = False
    return stays


def _usages_read(samples: pa.Table, is_due: np.ndarray) -> np.ndarray:
    """Share all of a word's drawn usages, which are read together, among its due cells."""
    starts = run_starts(samples["word"])
    word = np.repeat(np.arange(len(starts)), run_lengths(starts, len(samples)))
    drawn = np.bincount(word, samples["drawn"].to_numpy())
    due_cells = np.maximum(np.bincount(word, is_due), 1)
    return np.ceil(drawn / due_cells).astype(np.int32)[word]
