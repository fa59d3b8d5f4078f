"""From a vector to the nearest rows of the usages table: by their codes, and then by their vectors."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from math import ceil, sqrt
from typing import NamedTuple

import faiss
import numpy as np
import pyarrow as pa

from xllexeme.common.columns import is_among
from xllexeme.queries.index_filters import Filter, Marker
from xllexeme.store.cells import cell_names
from xllexeme.store.index.cells import Cells
from xllexeme.store.index.recall import NEIGHBOURS
from xllexeme.store.index.searching import Scope, Searcher, scopes
from xllexeme.store.manifest import Index
from xllexeme.store.shards import normalised_rows
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.vectors import USAGE_KEY_COLUMNS, load_vectors

_USAGE = ["word", "period", "rank"]
_COLUMNS = [*_USAGE, "part", "document_row", "sentence_row", *USAGE_KEY_COLUMNS]
_FILTERS_KEPT = 32
# A search that leaves too few usages is repeated for this many times as many.
_WIDENING = 4
# Squared distances that differ by less may be of equal vectors.
_TIE = 1e-5
_ORDER = [("similarity", "descending"), ("word", "ascending"), ("period", "ascending"), ("rank", "ascending")]


class _Selection(NamedTuple):
    """Where the usages that pass a filter are, and how many."""

    scopes: list[Scope]
    usages: int


class IndexSearch:
    """This searches a snapshot's index, and keeps its files open between queries."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._index = snapshot.manifest.index or Index()
        if not (self._index.is_by_period or snapshot.has("indexed")):
            raise snapshot.folder.damaged("indexed", "is missing")
        quantiser = None if self._index.is_by_period else self._index.quantiser
        self._searcher = Searcher(snapshot.folder, quantiser.file if quantiser else None)
        self._cells = Cells.of(snapshot)
        self._marker = Marker(snapshot, self._cells)
        self._selection = lru_cache(_FILTERS_KEPT)(self._select)

    def nearest(self, vector: np.ndarray, count: int, wanted: Filter) -> pa.Table:
        """Return at most `count` usages with what `cite` needs and their `similarity`, the nearest first."""
        query = normalised_rows(vector[None])
        selection = self._selection(wanted)
        shortlist = count + max(self._index.shortlist - NEIGHBOURS, count // 2)
        size = shortlist
        while True:
            with _without_openmp():
                places = self._shortlist(query, count, size, selection)
            usages = self._usages_at(places)
            # The `forget` of an earlier release may have left codes whose usages are gone.
            if len(usages) >= min(shortlist, len(places)) or size >= selection.usages:
                break
            size *= _WIDENING
        rescored = usages.append_column("similarity", [self._cosines(query[0], usages)])
        return rescored.sort_by(_ORDER).slice(0, count)

    def _select(self, wanted: Filter) -> _Selection:
        marks = self._marker.marks(wanted)
        return _Selection(scopes(self._cells.shards, marks), int(np.count_nonzero(marks)))

    def _shortlist(self, query: np.ndarray, count: int, size: int, selection: _Selection) -> np.ndarray:
        """Return the places of the nearest codes, of which `count` are to remain after rescoring."""
        if not selection.usages:
            return np.empty(0, np.int64)
        # The wanted usages lie as far off as so many of all usages would.
        reach = count * self._index.vectors / selection.usages
        probes = ceil(self._index.probes * sqrt(max(reach / NEIGHBOURS, 1)))
        while True:
            size = min(size, selection.usages)
            [distances], [places] = self._searcher.search(query, size, probes, selection.scopes)
            if places[-1] < 0 and probes < self._searcher.lists:
                probes *= _WIDENING
            elif (
                self._index.quantiser
                or size == selection.usages
                or distances[-1] > distances[count - 1] + _TIE
            ):
                return places[places >= 0]
            else:
                # In a flat index, which of many equal vectors come first must not depend on their places.
                size *= _WIDENING

    def _usages_at(self, places: np.ndarray) -> pa.Table:
        hits = self._cells.usages_at(places)
        usages = self._snapshot.table("usages").lookup(hits["word"].to_pylist(), _COLUMNS, ordered=False)
        return usages.filter(is_among(cell_names(usages, _USAGE), cell_names(hits, _USAGE)))

    def _cosines(self, query: np.ndarray, usages: pa.Table) -> np.ndarray:
        if not len(usages):
            return np.empty(0)
        vectors = load_vectors(self._snapshot.vectors(self._snapshot.manifest.models[0]), usages)
        # Row by row, so that equal vectors get equal cosines wherever they stand.
        return (normalised_rows(vectors) * query).sum(axis=1, dtype=np.float64)


@contextmanager
def _without_openmp() -> Iterator[None]:
    """One query is too little to share out, and threads that spin for more would slow the shards' search."""
    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(threads)
