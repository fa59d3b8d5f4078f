"""Building one shard from the stored vectors of some cells."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import faiss
import numpy as np
import pyarrow as pa

from xllexeme.store import shards
from xllexeme.store.cells import cell_positions
from xllexeme.store.codes import decoded
from xllexeme.store.index.cards import off_card, on_card
from xllexeme.store.index.quantiser import lists_of, projected
from xllexeme.store.index.recall import Neighbours
from xllexeme.store.manifest import Shard
from xllexeme.store.samples import in_portions
from xllexeme.store.tables import Table
from xllexeme.store.vectors import USAGE_KEY_COLUMNS, bits_of, load_raw_vectors

_ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class Source:
    """The tables from which the vectors of cells are read."""

    usages: Table
    vectors: Table

    def scored(self, cells: pa.Table) -> Iterator[pa.Table]:
        """Yield the keys of the cells' scored usages, each with its `number`, in order and a part at a time.

        The cells have the `first` of their numbers, and in `drawn` the usages that are read to find theirs.
        """
        for portion in in_portions(cells):
            words = portion["word"].unique().to_pylist()
            rows = self.usages.lookup(words, ["word", "period", "rank", *USAGE_KEY_COLUMNS], ordered=False)
            cell = cell_positions(rows, portion)
            rank = rows["rank"].to_numpy()
            numbers = portion["first"].to_numpy()[cell] + rank
            wanted = np.flatnonzero((cell >= 0) & (rank < portion["depth"].to_numpy()[cell]))
            if len(wanted):
                yield rows.append_column("number", [numbers]).take(wanted[np.argsort(numbers[wanted])])

    def blocks(self, cells: pa.Table) -> Iterator[tuple[int, np.ndarray]]:
        """Yield the normalised vectors of consecutive numbers, with the first of those.

        A rank that the `forget` of an earlier release has left unused gets a vector of zeros.
        """
        first = cells["first"][0].as_py()
        for usages in self.scored(cells):
            raw = load_raw_vectors(self.vectors, usages)
            for start in range(0, len(raw), _ROWS_AT_ONCE):
                block = slice(start, start + _ROWS_AT_ONCE)
                rows = shards.normalised_rows(decoded(raw[block], bits_of(self.vectors)))
                places = usages["number"][block].to_numpy() - first
                yield first, _spread(rows, places)
                first += int(places[-1]) + 1


def _spread(rows: np.ndarray, places: np.ndarray) -> np.ndarray:
    if places[-1] < len(rows):
        return rows
    spread = np.zeros((places[-1] + 1, rows.shape[1]), np.float32)
    spread[places] = rows
    return spread


def build_shard(
    source: Source, cells: pa.Table, quantiser_file: str | None, gpu: int | None, exact: Neighbours | None
) -> Shard:
    """Write the shard of some cells whose numbers are consecutive, and show its vectors to `exact`."""
    folder = source.usages.folder
    quantiser = shards.load(folder, quantiser_file) if quantiser_file else None
    index: Any = None
    for first, rows in source.blocks(cells):
        if exact:
            exact.compare(first, rows)
        if index is None:
            index = on_card(lists_of(quantiser), gpu) if quantiser else faiss.IndexFlatL2(rows.shape[1])
        index.add(projected(quantiser, rows) if quantiser else rows)
    if index is None:
        raise folder.damaged(source.usages.name, "lacks the usages of some samples")
    vectors = int(cells["depth"].to_numpy().sum())
    index.add(np.zeros((vectors - index.ntotal, index.d), np.float32))
    if quantiser:
        index = off_card(index, gpu)
        # The centres are kept once, in the quantiser's file.
        index.quantizer.reset()
    name = shards.new_name()
    return Shard(cells["first"][0].as_py(), vectors, name, shards.save(folder, name, index))
