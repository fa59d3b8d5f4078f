"""Reading a table in pieces that fit in memory, and writing it anew as one layer."""

from collections.abc import Callable, Hashable, Iterator, Sequence

import pyarrow as pa

from xllexeme.store.compaction import key_ranges
from xllexeme.store.data_files import DataFile
from xllexeme.store.tables import Table

Revision = Callable[[pa.Table], pa.Table]


def pieces_of(table: Table, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
    """Yield the rows that count, a file or a range of keys at a time. No cell is divided."""
    if table.is_plain:
        yield from (table.read_file(file.name, columns) for file in table.files)
        return
    for low, stop in key_ranges(table):
        yield table.between(low, stop).select(columns or table.layout.schema.names)


class Flattener:
    """A flattener revises tables into new files, and what several snapshots share only once."""

    def __init__(self) -> None:
        self._results: dict[Hashable, list[DataFile]] = {}

    def revised(self, table: Table, revision: Revision, basis: Hashable = None) -> Table:
        """Return the revised table, without replaced rows and marks of removal, which hold words too.

        `basis` stands for all that the revision depends on besides the rows.
        """
        sources = [table.with_files([file]) for file in table.files] if table.is_plain else [table]
        files = []
        for source in sources:
            key = (table.name, basis, *source.files)
            if key not in self._results:
                self._results[key] = list(_written(source, revision))
            files += self._results[key]
        return table.with_files(files)


def _written(source: Table, revision: Revision) -> Iterator[DataFile]:
    for before in pieces_of(source):
        after = revision(before)
        if not len(after):
            continue
        if source.is_plain and after.equals(before):
            yield source.files[0]._replace(layer=0)
        else:
            yield source.write(after)
