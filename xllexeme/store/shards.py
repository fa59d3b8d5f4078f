"""FAISS indexes of unit vectors: flat while the store is small, then inverted lists of 8-bit codes.

They measure Euclidean distance, which orders unit vectors as the cosine does. With inner products, rounding
along the direction that all of a model's vectors share would swamp the differences between them.
"""

from typing import Any
from uuid import uuid4

import faiss
import numpy as np
from xxhash import xxh3_64_hexdigest

from xllexeme.common.errors import first_line
from xllexeme.store.folder import Folder
from xllexeme.store.manifest import Shard

FLAT_UP_TO = 50_000
# One task holds a shard's vectors, and a laptop runs a task on every core.
SHARD_VECTORS = 100_000
NEIGHBOURS = 10
QUERIES = 200
_RECALL_WANTED = 0.97
_FIRST_PROBES = 8
_TRAINING_PER_LIST = 40
_ROWS_AT_ONCE = 8192


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    rows = np.array(vectors, np.float32, order="C")
    faiss.normalize_L2(rows)
    return rows


def list_count(vectors: int) -> int:
    return max(int(min(vectors, SHARD_VECTORS) ** 0.5), 1)


def training_size(vectors: int) -> int:
    return list_count(vectors) * _TRAINING_PER_LIST


def train(sample: np.ndarray, vectors: int, gpu: int | None) -> Any:
    """An empty index that every shard of a store of so many vectors copies."""
    index: Any = faiss.index_factory(sample.shape[1], f"IVF{list_count(vectors)},SQ8")
    index.cp.min_points_per_centroid = 1
    index.nprobe = _FIRST_PROBES
    index = _to_gpu(index, gpu)
    index.train(unit_rows(sample))
    return _to_cpu(index, gpu)


def fill(trained: Any | None, vectors: np.ndarray, gpu: int | None) -> tuple[Any, float]:
    """A shard whose ids are row numbers, set to probe just enough lists, and its measured recall."""
    queries = unit_rows(vectors[np.random.default_rng(0).permutation(len(vectors))[:QUERIES]])
    index = _to_gpu(faiss.IndexFlatL2(vectors.shape[1]) if trained is None else trained, gpu)
    exact = np.empty((len(queries), len(vectors)), np.float32)
    for first in range(0, len(vectors), _ROWS_AT_ONCE):
        rows = unit_rows(vectors[first : first + _ROWS_AT_ONCE])
        index.add(rows)
        exact[:, first : first + _ROWS_AT_ONCE] = queries @ rows.T
    index = _to_cpu(index, gpu)
    # A query's own vector would be too easy a hit, so it does not count.
    exact[exact > 1 - 1e-5] = -np.inf
    recall = _recall(index, queries, exact)
    while trained is not None and recall < _RECALL_WANTED and index.nprobe < index.nlist:
        index.nprobe = min(index.nprobe * 2, index.nlist)
        recall = _recall(index, queries, exact)
    return index, recall


def _recall(index: Any, queries: np.ndarray, exact: np.ndarray) -> float:
    others = np.isfinite(exact).sum(1)
    found = index.search(queries, NEIGHBOURS + int(min((exact.shape[1] - others).max(), 100)))[1]
    hits, possible = 0, 0
    for similarities, rows, count in zip(exact, found, np.minimum(others, NEIGHBOURS), strict=True):
        if count:
            returned = similarities[rows[rows >= 0]]
            last = np.partition(similarities, -count)[-count]
            hits += int((returned[np.isfinite(returned)][:count] >= last - 1e-6).sum())
            possible += int(count)
    return hits / possible if possible else 1.0


def search(
    index: Any, vector: np.ndarray, count: int, among: np.ndarray | None = None
) -> list[tuple[float, int]]:
    """The cosines and ids of the nearest vectors, or of the nearest that `among` marks."""
    options: Any = None
    if among is not None:
        marked = np.packbits(among, bitorder="little")
        options, selector = (
            faiss.SearchParametersIVF(),
            faiss.IDSelectorBitmap(len(marked), faiss.swig_ptr(marked)),
        )
        # The marked vectors may lie in none of the nearest lists.
        options.sel, options.nprobe = selector, getattr(index, "nlist", 1)
    distances, rows = index.search(unit_rows(vector[None]), min(count, index.ntotal), params=options)
    return [
        (1 - d / 2, row) for d, row in zip(distances[0].tolist(), rows[0].tolist(), strict=True) if row >= 0
    ]


def keep_only(index: Any, rows: np.ndarray) -> Any:
    """Take all but these sorted rows out of a shard, and number those from zero."""
    index.remove_ids(np.setdiff1d(np.arange(index.ntotal), rows))
    # A flat index closes its gaps by itself.
    for number in range(getattr(index, "nlist", 0)):
        if size := index.invlists.list_size(number):
            ids = faiss.rev_swig_ptr(index.invlists.get_ids(number), size)
            ids[:] = np.searchsorted(rows, ids)
    return index


def gpu_count() -> int:
    """Zero under faiss-cpu."""
    return faiss.get_num_gpus()


def _to_gpu(index: Any, gpu: int | None) -> Any:
    return index if gpu is None else faiss.index_cpu_to_gpus_list(index, gpus=[gpu])


def _to_cpu(index: Any, gpu: int | None) -> Any:
    return index if gpu is None else faiss.index_gpu_to_cpu(index)


def new_name() -> str:
    """Return a path within the store for a new index."""
    return f"index/{uuid4().hex[:20]}.faiss"


def is_whole(folder: Folder, shard: Shard) -> bool:
    """Say whether a shard's file is as it was written."""
    return folder.info(shard.file).is_file and checksum(folder.read(shard.file)) == shard.checksum


def save(folder: Folder, name: str, index: Any) -> str:
    """Write an index, and return its checksum."""
    content = faiss.serialize_index(index)
    with folder.writing(name) as sink:
        sink.write(content)
    return checksum(content)


def checksum(content: Any) -> str:
    return xxh3_64_hexdigest(content)


def load(folder: Folder, name: str, mapped: bool = False) -> Any:
    """A mapped index opens at once and cannot be added to."""
    try:
        if mapped and not folder.remote:
            return faiss.read_index(folder.uri(name), faiss.IO_FLAG_MMAP_IFC)
        return faiss.deserialize_index(np.frombuffer(folder.read(name), np.uint8))
    except RuntimeError as error:
        raise folder.damaged(name, f"cannot be read ({first_line(error).rpartition(': ')[2]})") from error
