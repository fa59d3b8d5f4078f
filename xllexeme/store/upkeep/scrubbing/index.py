"""The index without the codes of usages that have gone."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from xllexeme.common.columns import with_column
from xllexeme.store import shards
from xllexeme.store.cells import cell_positions
from xllexeme.store.index.cells import Cells
from xllexeme.store.manifest import Shard
from xllexeme.store.samples import scored_digests
from xllexeme.store.snapshots import Snapshot

# What has become of each shard, by its file and a hash of the ids that stay. Snapshots may share shards.
RevisedShards = dict[tuple[str, int], Shard]


def shrink_index(
    snapshot: Snapshot, remaining: Iterable[pa.Table], samples: pa.Table, revised: RevisedShards
) -> None:
    """Keep only the codes of the remaining usages. An outdated or damaged index is dropped.

    Call it while the snapshot still has its earlier samples. `remaining` gives the word, period and earlier
    rank of every usage that stays, in any blocks, and `samples` is what the samples table is to become.
    Dead codes go too, since nothing says which documents they came from.
    """
    if not ("index" in snapshot.manifest.stages and _is_whole(snapshot)):
        snapshot.manifest.drop_index()
        return
    cells = Cells.of(snapshot)
    kept = np.zeros(cells.size, bool)
    for usages in remaining:
        places = cells.places_of(usages)
        kept[places[places >= 0]] = True
    _keep_only(snapshot, cells, kept, revised, samples)


def drop_dead_codes(snapshot: Snapshot, revised: RevisedShards) -> bool:
    """Write the shards that have dead codes again without them, and say whether the snapshot has changed.

    A damaged index is dropped, and so is an outdated one that may hold what came from removed documents.
    """
    manifest = snapshot.manifest
    if not manifest.index:
        return False
    is_suspect = manifest.holds_traces and "index" not in manifest.stages
    if not is_suspect and manifest.index.vectors == sum(shard.vectors for shard in manifest.shards):
        return False
    if is_suspect or not _is_whole(snapshot):
        manifest.drop_index()
    else:
        cells = Cells.of(snapshot)
        _keep_only(snapshot, cells, cells.marks(), revised)
    return True


def _is_whole(snapshot: Snapshot) -> bool:
    index = snapshot.manifest.index
    if not index or not (index.is_by_period or snapshot.has("indexed")):
        return False
    return all(shards.is_whole(snapshot.folder, shard) for shard in index.shards)


def _keep_only(
    snapshot: Snapshot,
    cells: Cells,
    kept: np.ndarray,
    revised: RevisedShards,
    samples: pa.Table | None = None,
) -> None:
    """Close the gaps between the kept places. The cells take their digests from `samples`, if given."""
    index = snapshot.manifest.index
    table = snapshot.table("indexed")
    # Lower layers may still name words that are gone.
    if not index or (kept.all() and table.is_plain):
        return
    # Shards of formats 1 and 2 are numbered within their periods, and all others have the period None.
    firsts: dict[str | None, int] = {}
    shrunk = []
    for shard, marks in cells.by_shard(kept):
        if marks.any():
            first = firsts.get(shard.period, 0)
            shrunk.append(replace(_shrunk(snapshot, shard, marks, revised), first=first))
            firsts[shard.period] = first + shrunk[-1].vectors
    snapshot.manifest.index = replace(index, shards=shrunk, vectors=int(kept.sum()))
    if index.is_by_period:
        return
    depths = np.add.reduceat(kept, cells.places, dtype=np.int64) if len(cells.places) else cells.depths
    rows = with_column(with_column(cells.rows, "depth", depths), "first", np.cumsum(depths) - depths)
    if samples is not None:
        digests = np.append(scored_digests(samples), 0)[cell_positions(rows, samples)]
        rows = with_column(rows, "digest", digests)
    snapshot.put(table.with_files(table.write_cells(rows.filter(depths > 0))))


def _shrunk(snapshot: Snapshot, shard: Shard, marks: np.ndarray, revised: RevisedShards) -> Shard:
    if marks.all():
        return shard
    key = (shard.file, xxh3_64_intdigest(marks.tobytes()))
    if key not in revised:
        index = shards.keep_only(shards.load(snapshot.folder, shard.file), np.flatnonzero(marks))
        name = shards.new_name()
        checksum = shards.save(snapshot.folder, name, index)
        revised[key] = replace(shard, vectors=int(marks.sum()), file=name, checksum=checksum)
    return revised[key]
