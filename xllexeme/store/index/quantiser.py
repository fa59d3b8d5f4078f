"""What all shards share: a projection to fewer dimensions, the centres of the lists, and the codes' scale."""

from typing import Any

import faiss
import numpy as np

from xllexeme.store.index import cards
from xllexeme.store.shards import normalised_rows

# At 4 bits each, a code takes 128 bytes, and its id 8 more.
_DIMENSIONS = 256
_MOST_LISTS = 4096
_TRAINING_PER_LIST = 40
_TRAINING_ROUNDS = 10
# The 16 levels of a code span so many standard deviations on each side of the mean.
_DEVIATIONS = 2.7


def training_size(vectors: int) -> int:
    """Return how many vectors the quantiser of a store of so many is trained on."""
    return _list_count(vectors) * _TRAINING_PER_LIST


def _list_count(vectors: int) -> int:
    return int(np.clip(vectors**0.5 / 2, 1, _MOST_LISTS))


def train(sample: np.ndarray, vectors: int, gpu: int | None) -> Any:
    """Return the quantiser for a store of so many vectors, as an empty FAISS index."""
    rows = normalised_rows(sample)
    projection = _projection(rows)
    lists: Any = faiss.index_factory(projection.d_out, f"IVF{min(_list_count(vectors), len(rows))},SQ4")
    lists.cp.min_points_per_centroid = 1
    lists.cp.niter = _TRAINING_ROUNDS
    lists.sq.rangestat = faiss.ScalarQuantizer.RS_meanstd
    lists.sq.rangestat_arg = _DEVIATIONS
    if gpu is not None:
        on_gpu = cards.on_card(faiss.IndexFlatL2(lists.d), gpu)
        lists.clustering_index = on_gpu
    lists.train(projection.apply(rows))
    lists.clustering_index = None
    return faiss.IndexPreTransform(projection, lists)


def _projection(rows: np.ndarray) -> Any:
    """Return the map to the main components, turned at random so that each dimension varies alike."""
    width = rows.shape[1]
    kept = min(width, _DIMENSIONS)
    centred = rows - rows.mean(axis=0)
    _, components = np.linalg.eigh(centred.T @ centred)
    rotation, _ = np.linalg.qr(np.random.default_rng(0).standard_normal((kept, kept)))
    matrix = (components[:, -kept:] @ rotation).T
    projection: Any = faiss.LinearTransform(width, kept, False)
    faiss.copy_array_to_vector(matrix.astype(np.float32).ravel(), projection.A)
    projection.is_trained = True
    return projection


def projected(quantiser: Any, rows: np.ndarray) -> np.ndarray:
    """Return normalised rows in the dimensions that the codes have."""
    return quantiser.chain.at(0).apply(rows)


def lists_of(quantiser: Any) -> Any:
    """Return the quantiser's inverted index, which lives only as long as the quantiser does."""
    return faiss.downcast_index(quantiser.index)


def gpu_count() -> int:
    """Return how many GPUs FAISS can use, which is none under faiss-cpu."""
    return cards.gpu_count()
