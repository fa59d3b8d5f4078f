"""Finding the nearest codes in all shards."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import faiss
import numpy as np

from xllexeme.common.threads import side_by_side
from xllexeme.store import shards
from xllexeme.store.folder import Folder
from xllexeme.store.index.cells import bounds_of
from xllexeme.store.index.quantiser import lists_of, projected
from xllexeme.store.manifest import Shard


class Scope(NamedTuple):
    """A shard that is to be searched, and the place at which it begins."""

    shard: Shard
    place: int
    # A bit for each of its ids, or None if all are wanted.
    wanted: np.ndarray | None = None


class Hits(NamedTuple):
    """For each query, the squared distances and the places of its hits. A place of -1 is no hit."""

    distances: np.ndarray
    places: np.ndarray


def scopes(files: list[Shard], marks: np.ndarray | None = None) -> list[Scope]:
    """Return what has to be searched to find the marked places, or all."""
    found = []
    for shard, place in zip(files, bounds_of(files).tolist(), strict=False):
        wanted = None if marks is None else marks[place : place + shard.vectors]
        if wanted is None or wanted.all():
            found.append(Scope(shard, place))
        elif wanted.any():
            found.append(Scope(shard, place, np.packbits(wanted, bitorder="little")))
    return found


class Searcher:
    """A searcher looks for the nearest lists once, and then in those of each shard.

    Without a quantiser, each shard is whole in itself: flat, or of format 1 or 2.
    """

    def __init__(self, folder: Folder, quantiser_file: str | None, keeps_shards: bool = True) -> None:
        self._folder = folder
        self._quantiser = shards.load(folder, quantiser_file) if quantiser_file else None
        self._lists = lists_of(self._quantiser) if self._quantiser else None
        self._keeps_shards = keeps_shards
        self._open_shards: dict[str, Any] = {}

    @property
    def lists(self) -> int:
        """The number of probes with which a search looks everywhere."""
        return self._lists.nlist if self._lists else 1

    def search(self, queries: np.ndarray, count: int, probes: int, within: Iterable[Scope]) -> Hits:
        """Return the `count` nearest codes to each of some normalised vectors, the nearest first."""
        nearest_lists = None
        if self._lists:
            queries = projected(self._quantiser, queries)
            nearest_lists = self._lists.quantizer.search(queries, min(probes, self.lists))

        def search_shard(scope: Scope) -> Hits:
            distances, ids = self._search_shard(
                scope, queries, min(count, scope.shard.vectors), nearest_lists
            )
            return Hits(distances, np.where(ids < 0, -1, ids + scope.place))

        best = faiss.ResultHeap(len(queries), count)
        for hits in side_by_side(search_shard, within):
            best.add_result(*hits)
        best.finalize()
        return Hits(best.D, best.I)

    def _search_shard(
        self, scope: Scope, queries: np.ndarray, count: int, nearest_lists: Any
    ) -> tuple[np.ndarray, np.ndarray]:
        index = self._open(scope.shard.file)
        options: Any = faiss.SearchParametersIVF()
        if scope.wanted is not None:
            selector = faiss.IDSelectorBitmap(len(scope.wanted), faiss.swig_ptr(scope.wanted))
            options.sel = selector
        if nearest_lists is None:
            # The wanted vectors may lie in none of the nearest lists.
            options.nprobe = getattr(index, "nprobe" if scope.wanted is None else "nlist", 1)
            return index.search(queries, count, params=options)
        list_distances, lists = nearest_lists
        options.nprobe = lists.shape[1]
        distances = np.empty((len(queries), count), np.float32)
        ids = np.empty((len(queries), count), np.int64)
        # FAISS's Python wrapper of this call takes no selector.
        pointers = map(faiss.swig_ptr, (lists, list_distances, distances, ids))
        index.search_preassigned_c(len(queries), faiss.swig_ptr(queries), count, *pointers, False, options)
        return distances, ids

    def _open(self, file: str) -> Any:
        if file in self._open_shards:
            return self._open_shards[file]
        index = shards.load(self._folder, file, mapped=True)
        if self._lists:
            # A shard is written without the centres, and borrows them.
            index.own_fields = False
            index.quantizer = self._lists.quantizer
        if self._keeps_shards:
            self._open_shards[file] = index
        return index
