"""Every document of every kept snapshot, to be looked up by what it is known by."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among
from xllexeme.store.identity import copy_marks, identified_documents
from xllexeme.store.parts import Parts, is_present, parts_of
from xllexeme.store.snapshots import Snapshot

# Suggesting an id compares the request with each, so a large store offers only so many.
_MOST_SUGGESTED_FROM = 100_000


class Position(NamedTuple):
    """A row in one file of the documents table."""

    part: str
    row: int


class Entry(NamedTuple):
    """A stored document: some of its columns, where it is, and whether the newest snapshot has it there."""

    id: str
    file: str
    date: str
    sentences: int
    named_by: str
    record: int | None
    content: int
    part: str
    row: int
    current: bool

    @property
    def position(self) -> Position:
        """The row that holds the document."""
        return Position(self.part, self.row)


class Catalogue:
    """The entries of all parts. A document whose part was written anew has an entry in each."""

    def __init__(self, snapshots: list[Snapshot]) -> None:
        self.snapshots = snapshots
        self.parts = Parts(snapshots[-1])
        self.part_names = sorted({part.name for snapshot in snapshots for part in parts_of(snapshot)})
        self.current_parts = {part.name for part in parts_of(snapshots[-1])}
        self._rows = pa.concat_tables(
            self._rows_of(name, name in self.current_parts) for name in self.part_names
        )

    def having(self, column: str, values: Iterable[str | int]) -> list[Entry]:
        """Return the entries that have one of these values in a column."""
        return self._entries(is_among(self._rows[column], list(values)))

    def copies(self, entries: list[Entry]) -> list[Entry]:
        """Return these entries and all that have the same record or content, each once."""
        marks = {mark for entry in entries for mark in copy_marks(entry._asdict())}
        found = self.having("content", marks) + self.having("record", marks)
        return list(dict.fromkeys(found))

    def former(self) -> list[Entry]:
        """Return the entries whose content the newest snapshot no longer has."""
        current_contents = self._rows["content"].filter(self._rows["current"])
        return self._entries(~is_among(self._rows["content"], current_contents))

    def ids_to_suggest(self) -> list[str]:
        """Return the ids among which to look for one that the user has mistyped."""
        return self._rows["id"][:_MOST_SUGGESTED_FROM].unique().to_pylist()

    def _entries(self, wanted: np.ndarray) -> list[Entry]:
        return [Entry(**row) for row in self._rows.filter(wanted).to_pylist()]

    def _rows_of(self, part: str, is_current: bool) -> pa.Table:
        documents = identified_documents(self.parts, part)
        count = len(documents)
        documents = documents.append_column("part", pa.repeat(part, count))
        documents = documents.append_column("row", [np.arange(count)])
        documents = documents.append_column("current", pa.repeat(is_current, count))
        return documents.select(list(Entry._fields)).filter(is_present(documents))
