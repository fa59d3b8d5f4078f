"""The index after some of its usages have gone."""

from dataclasses import replace

import numpy as np

from xllexeme.store import shards
from xllexeme.store.folder import Folder
from xllexeme.store.manifest import Shard
from xllexeme.store.snapshots import Snapshot


def shrink_index(snapshot: Snapshot, numbers: dict[str, np.ndarray], revised: dict[str, Shard]) -> None:
    """Keep only the usages of these numbers in each period. An outdated or damaged index is dropped.

    `revised` holds what has become of each shard's file, which other snapshots may share.
    """
    manifest = snapshot.manifest
    is_whole = all(shards.is_whole(snapshot.folder, shard) for shard in manifest.shards)
    if not (manifest.index and "index" in manifest.stages and is_whole):
        manifest.drop_index()
        return
    for shard in manifest.shards:
        if shard.file not in revised:
            remaining = numbers.get(shard.period, np.empty(0, int))
            revised[shard.file] = _shrunk(snapshot.folder, shard, remaining)
    # With one of its shards changed, none of a period's can be reused by the next run.
    outdated = {shard.period for shard in manifest.shards if revised[shard.file] != shard}
    kept = []
    for shard in manifest.shards:
        shrunk = revised[shard.file]
        if shrunk.vectors:
            kept.append(replace(shrunk, digest=0) if shard.period in outdated else shrunk)
    manifest.index = replace(manifest.index, shards=kept)


def _shrunk(folder: Folder, shard: Shard, numbers: np.ndarray) -> Shard:
    # A usage's new number is its place among those that remain.
    first, stop = np.searchsorted(numbers, [shard.first, shard.first + shard.vectors]).tolist()
    if stop - first == shard.vectors:
        return replace(shard, first=first)
    index = shards.keep_only(shards.load(folder, shard.file), numbers[first:stop] - shard.first)
    name = shards.new_name()
    checksum = shards.save(folder, name, index)
    return replace(shard, first=first, vectors=stop - first, file=name, checksum=checksum)
