"""Samples and index shards after some of their usages have gone."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in, with_column
from xllexeme.common.hashing import mix
from xllexeme.store import shards as index
from xllexeme.store.manifest import Shard
from xllexeme.store.samples import with_first_numbers
from xllexeme.store.snapshots import Snapshot


def cell_names(rows: pa.Table, period: str = "period") -> pa.ChunkedArray:
    """Return each row's word and period as one text."""
    return pc.binary_join_element_wise(rows["word"].cast("string"), rows[period].cast("string"), "\0")


def shrunk_samples(samples: pa.Table, usages: Iterable[pa.Table]) -> tuple[pa.Table, dict[str, np.ndarray]]:
    """Return the samples that these remaining usages make, and by period the numbers that they had."""
    cells = cell_names(samples)
    first = with_first_numbers(samples)["first"].to_numpy()
    totals = {name: np.zeros(len(samples), np.int64) for name in ("drawn", "depth", "units")}
    scored_cells = [np.empty(0, np.int64)]
    scored_ranks = [np.empty(0, np.int64)]
    for rows in usages:
        rows = rows.filter(positions_in(cell_names(rows), cells) >= 0)
        cell = positions_in(cell_names(rows), cells)
        rank = rows["rank"].to_numpy()
        is_scored = rank < samples["depth"].to_numpy()[cell]
        distinct = np.unique(mix(rows["unit"].to_numpy(), cell), return_index=True)[1]
        for name, counted in (("drawn", cell), ("depth", cell[is_scored]), ("units", cell[distinct])):
            totals[name] += np.bincount(counted, minlength=len(samples))
        scored_cells.append(cell[is_scored])
        scored_ranks.append(rank[is_scored])

    cell = np.concatenate(scored_cells)
    number = first[cell] + np.concatenate(scored_ranks)
    periods = samples["period"].unique()
    period = positions_in(samples["period"], periods)[cell]
    numbers = {label: np.sort(number[period == n]) for n, label in enumerate(periods.to_pylist())}

    digest = samples["digest"].to_numpy()
    has_shrunk = totals["drawn"] != samples["drawn"].to_numpy()
    totals["digest"] = np.where(has_shrunk, mix(digest, totals["drawn"]).view(np.int64), digest)
    for name, values in totals.items():
        samples = with_column(samples, name, values)
    return samples.filter(totals["depth"] > 0), numbers


def shrink_index(snapshot: Snapshot, numbers: dict[str, np.ndarray], done: dict[str, Shard]) -> None:
    """Keep the usages of these numbers in the index. `done` has the shards that other snapshots shared."""
    manifest = snapshot.manifest
    is_whole = all(index.is_whole(snapshot.folder, shard) for shard in manifest.shards)
    if not (manifest.index and "index" in manifest.stages and is_whole):
        manifest.drop_index()
        return
    for shard in manifest.shards:
        if shard.file not in done:
            done[shard.file] = _shrunk_shard(snapshot, shard, numbers.get(shard.period, np.empty(0, int)))
    # With one of its shards changed, none of a period's can be reused by the next run.
    changed = {shard.period for shard in manifest.shards if done[shard.file] != shard}
    shrunk = [done[shard.file] for shard in manifest.shards if done[shard.file].vectors]
    shrunk = [replace(shard, digest=0) if shard.period in changed else shard for shard in shrunk]
    manifest.index = replace(manifest.index, shards=shrunk)


def _shrunk_shard(snapshot: Snapshot, shard: Shard, numbers: np.ndarray) -> Shard:
    first, stop = np.searchsorted(numbers, [shard.first, shard.first + shard.vectors]).tolist()
    if stop - first == shard.vectors:
        return replace(shard, first=first)
    kept = index.keep_only(index.load(snapshot.folder, shard.file), numbers[first:stop] - shard.first)
    name = index.new_name()
    checksum = index.save(snapshot.folder, name, kept)
    return replace(shard, first=first, vectors=stop - first, file=name, checksum=checksum)
