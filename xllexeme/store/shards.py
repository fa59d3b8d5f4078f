"""FAISS indexes of normalised vectors: flat while the store is small, then inverted lists of 8-bit codes.

They measure Euclidean distance, which orders such vectors as the cosine does. With inner products, rounding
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
# A query's own vector and its copies are searched past, up to this many.
_MOST_COPIES = 100


def normalised_rows(vectors: np.ndarray) -> np.ndarray:
    """Return a normalised copy of the vectors, in the type and order that FAISS needs."""
    rows = np.array(vectors, np.float32, order="C")
    faiss.normalize_L2(rows)
    return rows


def list_count(vectors: int) -> int:
    """Return how many inverted lists each shard has in a store of so many vectors."""
    return max(int(min(vectors, SHARD_VECTORS) ** 0.5), 1)


def training_size(vectors: int) -> int:
    """Return how many vectors the lists of such a store are trained on."""
    return list_count(vectors) * _TRAINING_PER_LIST


def train(sample: np.ndarray, vectors: int, gpu: int | None) -> Any:
    """Return the empty index that every shard of a store of so many vectors copies."""
    index: Any = faiss.index_factory(sample.shape[1], f"IVF{list_count(vectors)},SQ8")
    index.cp.min_points_per_centroid = 1
    index.nprobe = _FIRST_PROBES
    index = _to_gpu(index, gpu)
    index.train(normalised_rows(sample))
    return _to_cpu(index, gpu)


def fill(trained: Any | None, vectors: np.ndarray, gpu: int | None) -> tuple[Any, float]:
    """Return a shard whose ids are row numbers, set to probe just enough lists, and its measured recall."""
    chosen = np.random.default_rng(0).permutation(len(vectors))[:QUERIES]
    queries = normalised_rows(vectors[chosen])
    index = _to_gpu(faiss.IndexFlatL2(vectors.shape[1]) if trained is None else trained, gpu)
    exact = np.empty((len(queries), len(vectors)), np.float32)
    for first in range(0, len(vectors), _ROWS_AT_ONCE):
        rows = normalised_rows(vectors[first : first + _ROWS_AT_ONCE])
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
    """Return the share of true neighbours that are found. `exact` has each query's cosine with every row."""
    others = np.isfinite(exact).sum(1)
    copies = int((exact.shape[1] - others).max())
    _, found = index.search(queries, NEIGHBOURS + min(copies, _MOST_COPIES))
    hits = 0
    possible = 0
    for similarities, rows, count in zip(exact, found, np.minimum(others, NEIGHBOURS), strict=True):
        if count:
            returned = similarities[rows[rows >= 0]]
            nearest = returned[np.isfinite(returned)][:count]
            farthest_neighbour = np.partition(similarities, -count)[-count]
            hits += int((nearest >= farthest_neighbour - 1e-6).sum())
            possible += int(count)
    return hits / possible if possible else 1.0


def search(
    index: Any, vector: np.ndarray, count: int, among: np.ndarray | None = None
) -> list[tuple[float, int]]:
    """Return the cosines and ids of the nearest vectors, or of the nearest that `among` marks."""
    options: Any = None
    if among is not None:
        marked = np.packbits(among, bitorder="little")
        selector = faiss.IDSelectorBitmap(len(marked), faiss.swig_ptr(marked))
        options = faiss.SearchParametersIVF()
        options.sel = selector
        # The marked vectors may lie in none of the nearest lists.
        options.nprobe = getattr(index, "nlist", 1)
    distances, rows = index.search(normalised_rows(vector[None]), min(count, index.ntotal), params=options)
    found = zip(distances[0].tolist(), rows[0].tolist(), strict=True)
    # FAISS gives squared distances, and fills the places that it cannot with -1.
    return [(1 - distance / 2, row) for distance, row in found if row >= 0]


def keep_only(index: Any, rows: np.ndarray) -> Any:
    """Take all but these sorted rows out of a shard, and number those from zero."""
    index.remove_ids(np.setdiff1d(np.arange(index.ntotal), rows))
    # A flat index closes its gaps by itself.
    for number in range(getattr(index, "nlist", 0)):
        size = index.invlists.list_size(number)
        if size:
            ids = faiss.rev_swig_ptr(index.invlists.get_ids(number), size)
            ids[:] = np.searchsorted(rows, ids)
    return index


def gpu_count() -> int:
    """Return how many GPUs FAISS can use, which is none under faiss-cpu."""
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
    return folder.info(shard.file).is_file and _checksum(folder.read(shard.file)) == shard.checksum


def save(folder: Folder, name: str, index: Any) -> str:
    """Write an index, and return its checksum."""
    content = faiss.serialize_index(index)
    with folder.writing(name) as sink:
        sink.write(content)
    return _checksum(content)


def _checksum(content: Any) -> str:
    return xxh3_64_hexdigest(content)


def load(folder: Folder, name: str, mapped: bool = False) -> Any:
    """Read an index. A `mapped` one opens at once and cannot be added to."""
    try:
        if mapped and not folder.remote:
            return faiss.read_index(folder.uri(name), faiss.IO_FLAG_MMAP_IFC)
        return faiss.deserialize_index(np.frombuffer(folder.read(name), np.uint8))
    except RuntimeError as error:
        # FAISS puts the place in its own source before the cause.
        cause = first_line(error).rpartition(": ")[2]
        raise folder.damaged(name, f"cannot be read ({cause})") from error
