"""The filters of `similar`, as the places in the index that pass them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xllexeme.common.columns import batches, is_among, positions_in
from xllexeme.common.errors import UserError
from xllexeme.contexts.languages import language_code, split_language
from xllexeme.contexts.metadata import check_fields, field_names, matches, parse_where
from xllexeme.store.index.cells import Cells
from xllexeme.store.snapshots import Snapshot

_DOCUMENT_COLUMNS = ["id", "file", "date", "first_year", "metadata"]
_USAGE_COLUMNS = ["word", "period", "rank", "part", "document_row"]
_USAGES_AT_ONCE = 500_000


class Filter(NamedTuple):
    """What a search is confined to."""

    periods: tuple[str, ...]
    language: str | None = None
    where: tuple[str, ...] = ()


class Marker:
    """A marker reads what a kind of filter needs when that is first used, and keeps it."""

    def __init__(self, snapshot: Snapshot, cells: Cells) -> None:
        self._snapshot = snapshot
        self._cells = cells
        self._periods = cells.rows["period"].combine_chunks().dictionary_encode()

    def marks(self, wanted: Filter) -> np.ndarray:
        """Mark the places of the usages that pass a filter."""
        chosen = is_among(self._periods.dictionary, wanted.periods)[self._periods.indices.to_numpy()]
        if wanted.language:
            chosen &= self._in_language(language_code(wanted.language))
        marks = self._cells.marks(chosen)
        if wanted.where:
            marks &= np.append(self._passing_documents(wanted.where), False)[self._documents]
        return marks

    def _in_language(self, code: str) -> np.ndarray:
        is_in_language = np.asarray(pc.equal(self._languages, code))
        if not is_in_language.any():
            held = ", ".join(sorted(self._languages.unique().to_pylist()))
            raise UserError(f"the store has no words in {code}, only in {held}: see --language-field")
        return is_in_language

    @cached_property
    def _languages(self) -> pa.Array:
        """The language of each cell."""
        main = language_code(self._snapshot.manifest.settings.language)
        words = self._cells.rows["word"]
        marked = words.filter(pc.match_substring(words, "@")).unique()
        languages = [split_language(word, main)[1] for word in marked.to_pylist()]
        return pa.array([main, *languages]).take(positions_in(words, marked) + 1)

    def _passing_documents(self, where: tuple[str, ...]) -> np.ndarray:
        conditions = parse_where(where)
        table = self._snapshot.table("documents")
        fields = field_names(table.empty())
        passing = [np.empty(0, bool)]
        for file in table.files:
            documents = table.read_file(file.name, _DOCUMENT_COLUMNS)
            fields |= field_names(documents)
            passing.append(matches(documents, conditions))
        check_fields(conditions, fields)
        return np.concatenate(passing)

    @cached_property
    def _documents(self) -> np.ndarray:
        """For each place, its usage's document as a row of all parts in turn, or -1."""
        parts = self._snapshot.table("documents").files
        first_rows = np.cumsum([0, *(part.rows for part in parts)])
        table = self._snapshot.table("usages")
        documents = np.full(self._cells.size, -1, np.int32)
        words = self._cells.rows["word"].unique().sort().to_pylist()
        for some in batches(words, len(words) * _USAGES_AT_ONCE // max(table.rows, 1) + 1):
            usages = table.lookup(some, _USAGE_COLUMNS, ordered=False)
            part = positions_in(usages["part"], [part.name for part in parts])
            rows = first_rows[part] + usages["document_row"].to_numpy()
            places = self._cells.places_of(usages)
            documents[places[places >= 0]] = rows[places >= 0]
        return documents
