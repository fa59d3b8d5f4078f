"""Tables: layers of sorted Parquet files that are read as one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import positions_in_sorted
from xllexeme.common.threads import side_by_side
from xllexeme.store.cells import differences, in_order, uppermost
from xllexeme.store.data_files import DataFile, TableFolder
from xllexeme.store.folder import Folder
from xllexeme.store.key_ranges import Key

# A table of vectors is named by this and its model's fingerprint.
VECTORS_PREFIX = "vectors-"

# Gives the wanted rows of one file, in the given columns.
_Reader = Callable[[DataFile, list[str]], Iterable[pa.Table]]


class Table(TableFolder):
    """Some files of one table. Its rows come by key, and then by period."""

    def __init__(self, folder: Folder, name: str, files: Iterable[DataFile] = ()) -> None:
        super().__init__(folder, name)
        self.files = sorted(files, key=lambda file: (file.layer, file.low is not None, file.low, file.name))

    def __reduce__(self) -> tuple[Any, ...]:
        # Executors get no footers.
        return Table, (self.folder, self.name, self.files)

    @property
    def rows(self) -> int:
        """The number of rows in all files, with those that a higher layer has replaced."""
        return sum(file.rows for file in self.files)

    @property
    def layers(self) -> list[list[DataFile]]:
        """The files of each layer, the lowest first."""
        return [list(files) for _, files in groupby(self.files, attrgetter("layer"))]

    @property
    def is_plain(self) -> bool:
        """Whether every row of its files counts, so that any reader of Parquet or Delta gets it right."""
        return not self.layout.cell or len(self.layers) <= 1

    def with_files(self, files: Iterable[DataFile]) -> "Table":
        """Return the same table with other files."""
        return Table(self.folder, self.name, files)

    def with_layer(self, files: Iterable[DataFile]) -> "Table":
        """Return the table with these files as its highest layer. No two of them may hold the same cell."""
        layer = self.files[-1].layer + 1 if self.files else 0
        return self.with_files([*self.files, *(file._replace(layer=layer) for file in files if file.rows)])

    def write_cells(self, rows: pa.Table, removed: pa.Table | None = None) -> list[DataFile]:
        """Write a file for a new layer, in which these rows replace their cells and the `removed` ones go.

        Return no file if there is nothing to write.
        """
        if removed is not None and len(removed):
            cells = removed.select([name for name in self.layout.cell if name in removed.column_names])
            marks = cells.append_column("removed", pa.repeat(True, len(cells)))
            rows = pa.concat_tables([rows, marks], promote_options="permissive")
        return [self.write(in_order(rows, self.layout))] if len(rows) else []

    def updated(self, rows: pa.Table, removed: pa.Table | None = None) -> "Table":
        """Return the table with one more layer, as `write_cells` writes it."""
        return self.with_layer(self.write_cells(rows, removed))

    def revised(self, before: pa.Table, after: pa.Table) -> "Table":
        """Return the table that has the rows `after` in place of `before`. Each cell has one row."""
        changed, removed = differences(before, after, self.layout)
        if len(changed) + len(removed) > len(after) / 2:
            return self.with_files(self.write_cells(after))
        return self.updated(changed, removed)

    def read(self, columns: Sequence[str] | None = None, ordered: bool = True) -> pa.Table:
        """Read the whole table. Putting its layers in order can cost more than reading them."""
        return self._merged(lambda file, names: [self.read_file(file.name, names)], columns, ordered)

    def lookup(
        self,
        keys: Iterable[Key],
        columns: Sequence[str] | None = None,
        ordered: bool = True,
        cells: Callable[[pa.Table], np.ndarray] | None = None,
    ) -> pa.Table:
        """Return the rows with these keys. `cells` marks by their cell alone which to keep while reading."""
        wanted = sorted(set(keys))
        values = pa.array(wanted, self.layout.schema.field(0).type)

        def found_in(file: DataFile, names: list[str]) -> Iterator[pa.Table]:
            numbers = self.groups_with(file, wanted)
            if numbers and pa.types.is_integer(values.type):
                numbers = self._groups_with_hashes(file, numbers, values.to_numpy())
            if not numbers:
                return
            blocks = self.read_groups(file.name, numbers, names)
            if cells:
                blocks = (block.filter(cells(block)) for block in blocks)
            # Each test of membership builds a table of the keys, so all of a file's rows take one test.
            rows = pa.concat_tables(blocks)
            yield rows.filter(pc.is_in(rows[self.layout.key], values))

        return self._merged(
            found_in, columns, ordered, [file for file in self.files if file.may_hold(wanted)]
        )

    def between(self, low: Any, stop: Any, keeps_removals: bool = False) -> pa.Table:
        """Return the rows from the key `low` up to before `stop`, which may be None for the end.

        With `keeps_removals`, the rows that mark removed cells come too.
        """

        def found_in(file: DataFile, names: list[str]) -> Iterator[pa.Table]:
            def overlaps(first: Any, last: Any) -> bool:
                return last >= low and (stop is None or first < stop)

            if not file.rows or (file.low is not None and not overlaps(file.low, file.high)):
                return
            groups = enumerate(self.groups(file.name))
            numbers = [number for number, group in groups if overlaps(group.low, group.high)]
            for rows in self.read_groups(file.name, numbers, names):
                rows = rows.filter(pc.greater_equal(rows[self.layout.key], low))
                yield rows if stop is None else rows.filter(pc.less(rows[self.layout.key], stop))

        schema = self.layout.stored_schema if keeps_removals else self.layout.schema
        return self._merged(found_in, schema.names, ordered=True)

    def blocks(self, keys: Iterable[Key], columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """Yield the row groups of all layers that can hold these keys, a few at a time and as they are."""
        wanted = sorted(keys)
        for file in self.files:
            if numbers := self.groups_with(file, wanted):
                yield from self.read_groups(file.name, numbers, columns)

    def _groups_with_hashes(self, file: DataFile, numbers: list[int], wanted: np.ndarray) -> list[int]:
        """Return those of the row groups that do hold a wanted key. Most hashes that are sought are new."""
        key = self.layout.schema.names[0]
        keys = pa.concat_tables(self.read_groups(file.name, numbers, [key]))[key].to_numpy()
        present = wanted[positions_in_sorted(wanted, keys) >= 0]
        return self.groups_with(file, present.tolist())

    def _merged(
        self,
        reader: _Reader,
        columns: Sequence[str] | None,
        ordered: bool,
        only: list[DataFile] | None = None,
    ) -> pa.Table:
        """Return what the reader finds in all files, or in `only` these, which are then read side by side."""
        layout = self.layout
        wanted = list(columns or layout.schema.names)
        needed = [*wanted, layout.key] if layout.key else wanted
        must_be_sorted = ordered and layout.key is not None and not self._files_are_in_order()
        if must_be_sorted or not self.is_plain:
            needed = [*needed, *layout.cell, "removed"] if layout.cell else needed
        needed = list(dict.fromkeys(needed))
        if only is None:
            found = {file: list(reader(file, needed)) for file in self.files}
        else:
            found = dict(zip(only, side_by_side(lambda file: list(reader(file, needed)), only), strict=True))
        layers = []
        for files in self.layers:
            blocks = [block for file in files for block in found.get(file, ())]
            layers.append(pa.concat_tables(blocks) if blocks else self.empty(needed))
        if not layers:
            return self.empty(wanted)
        rows = uppermost(layers, layout) if layout.cell else pa.concat_tables(layers)
        if "removed" in needed and "removed" not in wanted:
            rows = rows.filter(rows["removed"].is_null())
        return (in_order(rows, layout) if must_be_sorted else rows).select(wanted)

    def _files_are_in_order(self) -> bool:
        ranges: list[tuple[Any, Any]] = [(file.low, file.high) for file in self.files if file.rows]
        if any(low is None for low, _ in ranges):
            return False
        return all(high < low for (_, high), (low, _) in pairwise(ranges))
