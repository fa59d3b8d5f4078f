"""The tables of senses without the usages and the words that are sampled no longer."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import is_among, positions_in_sorted, with_column
from xllexeme.store.extra_samples import EXTRA, SCORED, short_keys
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep.flattening import Flattener, pieces_of
from xllexeme.store.vectors import USAGE_KEY_COLUMNS

# By table, its lists that have one value for each usage. The first holds the usages' keys.
_LISTS = {"senses": ("usages", "senses"), "novelties": ("typical",), "promises": ()}


def prune_senses(snapshot: Snapshot, flattener: Flattener) -> None:
    """Keep only what the snapshot's samples still have. The senses that stay keep their ids."""
    names = [name for name in _LISTS if snapshot.has(name)]
    if not names:
        return
    samples = [snapshot.table(tables.samples) for tables in (SCORED, EXTRA)]
    usages = [snapshot.table(tables.usages) for tables in (SCORED, EXTRA)]
    words = pa.concat_tables(table.read(["word"], ordered=False) for table in samples)["word"].unique()
    found = [short_keys(rows) for table in usages for rows in pieces_of(table, USAGE_KEY_COLUMNS)]
    keys = np.unique(np.concatenate([np.empty(0, np.int32), *found]))
    basis = tuple(file for table in (*samples, *usages) for file in table.files)
    for name in names:
        revision = partial(_pruned, words, keys, _LISTS[name])
        snapshot.put(flattener.revised(snapshot.table(name), revision, basis))


def _pruned(words: pa.Array, keys: np.ndarray, lists: tuple[str, ...], rows: pa.Table) -> pa.Table:
    rows = rows.filter(is_among(rows["word"], words))
    if not lists or not len(rows):
        return rows
    listed = rows[lists[0]]
    stays = positions_in_sorted(pc.list_flatten(listed).to_numpy(), keys) >= 0
    if stays.all():
        return rows
    parents = np.repeat(np.arange(len(rows)), pc.list_value_length(listed).fill_null(0))
    offsets = np.searchsorted(parents[stays], np.arange(len(rows) + 1)).astype(np.int32)
    is_null = listed.is_null().combine_chunks()
    for name in lists:
        values = pc.list_flatten(rows[name]).filter(stays).combine_chunks()
        rows = with_column(rows, name, pa.ListArray.from_arrays(offsets, values, mask=is_null))
    return rows
