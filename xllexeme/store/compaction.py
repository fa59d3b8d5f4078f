"""Folding a table's layers together, a range of keys at a time.

A row is written again only when the layers above it have grown to a good part of its own, so on average a
night pays for a few times what it adds, however large the table is.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among
from xllexeme.store.data_files import DataFile
from xllexeme.store.key_ranges import Key
from xllexeme.store.parts import parts_of
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.tables import VECTORS_PREFIX, Table
from xllexeme.store.vectors import holds_sentences, vector_keys

# Every lookup opens a file of each layer.
_MOST_LAYERS = 8
# The files that encoding saves each run from a to z. More of them than this are sorted together at once.
_MOST_OVERLAP = 4
# A layer is folded in if it has at most so many times the rows of those above it.
_SIZE_RATIO = 4
# A task holds one new file, which takes several times this in memory.
_FILE_BYTES = 16 << 20
# Vectors are not compressed.
_VECTOR_FILE_BYTES = 96 << 20
# Sorting takes four times the memory of its rows, so a file of vectors is made in parts.
_VECTOR_FILE_PARTS = 4


class Fold(NamedTuple):
    """A fold is one task of a compaction: the keys from `low` up to before `stop`, in some layers."""

    layers: Table
    low: Key
    stop: Key | None
    # Whether lower layers remain, for which removals must still be marked.
    keeps_removals: bool
    # The snapshot's parts, if rows that name others are to go.
    parts: list[str] | None

    def write(self) -> list[DataFile]:
        """Write the rows that count as one file, or as none if there are none."""
        table = self.layers
        if table.name.startswith(VECTORS_PREFIX):
            return [table.write(self._vectors())._replace(layer=table.files[0].layer)]
        rows = table.between(self.low, self.stop, self.keeps_removals)
        if self.parts is not None:
            rows = rows.filter(is_among(rows["part"], self.parts))
        return [table.write(rows)._replace(layer=table.files[0].layer)] if len(rows) else []

    def _vectors(self) -> Iterator[pa.Table]:
        """Yield the vectors in order, a part of the keys at a time."""
        table = self.layers
        lows: list[Any] = [group.low for file in table.files for group in table.groups(file.name)]
        lows = sorted(low for low in lows if low >= self.low and (self.stop is None or low < self.stop))
        cuts = sorted({self.low, *lows[:: len(lows) // _VECTOR_FILE_PARTS + 1]})
        for low, stop in zip(cuts, [*cuts[1:], self.stop], strict=True):
            yield _without_copies(table.between(low, stop, self.keeps_removals))


@dataclass
class Compaction:
    """A compaction leaves the files of `kept` as they are, and replaces the others by those of its folds."""

    kept: Table
    folds: list[Fold]

    def result(self, written: Iterable[DataFile]) -> Table:
        """Return the table, given all that the folds have written."""
        return self.kept.with_files([*self.kept.files, *written])


def plan_compactions(snapshot: Snapshot, whole: bool = False) -> list[Compaction]:
    """Return the compactions that are due, or with `whole` those that leave no row which does not count."""
    parts = [part.name for part in parts_of(snapshot)]
    planned = []
    for table in map(snapshot.table, snapshot.manifest.files):
        # One key is never divided, and all vectors of whole sentences have the same.
        foldable = table.with_files(
            file for file in table.files if file.rows and not holds_sentences(table, file)
        )
        layers = foldable.layers if table.layout.key else []
        names_parts = not table.layout.cell and "part" in table.layout.schema.names
        must_be_whole = whole and (len(layers) > 1 or (len(layers) == 1 and names_parts))
        first = 0 if must_be_whole else _first_to_fold(layers)
        if first is None:
            continue
        folded = table.with_files(file for layer in layers[first:] for file in layer)
        folds = [
            Fold(folded, low, stop, first > 0 and bool(table.layout.cell), parts if names_parts else None)
            for low, stop in key_ranges(folded)
        ]
        kept = table.with_files(file for file in set(table.files) - set(folded.files) if file.rows)
        planned.append(Compaction(kept, folds))
    return planned


def _first_to_fold(layers: list[list[DataFile]]) -> int | None:
    """Return the number of the layer from which on all are to be folded, or None if none is due."""
    due = [number for number, layer in enumerate(layers) if _overlap(layer) > _MOST_OVERLAP]
    if len(layers) > _MOST_LAYERS:
        sizes = [sum(file.rows for file in layer) for layer in layers]
        due += [number for number, size in enumerate(sizes) if size <= _SIZE_RATIO * sum(sizes[number + 1 :])]
        due.append(len(layers) - 2)
    return min(due, default=None)


def _overlap(files: list[DataFile]) -> int:
    """Return the most files that one key may lie in."""
    if len(files) == 1:
        return 1
    edges = sorted(edge for file in files for edge in ((file.low, -1), (file.high, 1)))
    return -int(np.cumsum([step for _, step in edges]).min())


def key_ranges(table: Table) -> list[tuple[Key, Key | None]]:
    """Divide the keys so that each range has about one file's worth of rows."""
    limit = _VECTOR_FILE_BYTES if table.name.startswith(VECTORS_PREFIX) else _FILE_BYTES
    groups = []
    for file in table.files:
        groups += [(group.low, file.size * group.rows / file.rows) for group in table.groups(file.name)]
    lows: list[Key] = []
    filled = float(limit)
    for low, size in sorted(groups):
        if filled >= limit and low not in lows[-1:]:
            lows.append(low)
            filled = 0
        filled += size
    return list(zip(lows, [*lows[1:], None], strict=False))


def _without_copies(vectors: pa.Table) -> pa.Table:
    """Keep one row for each key. A task that Spark ran twice may have saved two."""
    _, firsts = np.unique(vector_keys(vectors), return_index=True)
    return vectors if len(firsts) == len(vectors) else vectors.take(np.sort(firsts))
