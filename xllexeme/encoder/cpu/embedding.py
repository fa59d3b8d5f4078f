"""Token ids to what a network's first layer takes."""

import threading

import numpy as np
from threadpoolctl import ThreadpoolController

from xllexeme.encoder.cpu.layers import norm_step
from xllexeme.encoder.network import Affine, Network
from xllexeme.encoder.windows import ranges

_MOST_PROJECTED = 1 << 16


class Embedding:
    """An embedding reads only the rows that it needs of the mapped table."""

    def __init__(self, network: Network) -> None:
        self._words = network.words
        self._positions = network.positions
        projection = network.projection
        self._projected = projection and _Projected(network.words, projection)
        self._norm = norm_step(network.norm, network.epsilon)

    def __call__(self, ids: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Return a vector for each token of windows that are laid end to end."""
        vectors = self._projected[ids] if self._projected else self._words[ids].astype(np.float32, copy=False)
        if self._positions is not None:
            vectors += self._positions[ranges(np.zeros_like(lengths), lengths)]
        return self._norm(vectors)[0]


class _Projected:
    """This is a student's table of embeddings. A piece's row is computed when the piece is first met."""

    def __init__(self, words: np.ndarray, projection: Affine) -> None:
        self._words = words
        # In double precision, so that a row does not depend on those that are computed with it.
        self._weight = projection.weight.T.astype(np.float64)
        self._bias = projection.bias
        self._table = np.empty((_MOST_PROJECTED, len(self._bias)), np.float32)
        self._row_of_piece = np.full(len(words), -1, np.int32)
        self._rows = 0
        self._lock = threading.Lock()
        self._pools = ThreadpoolController()

    def __getitem__(self, ids: np.ndarray) -> np.ndarray:
        with self._lock:
            if self._rows + ids.size > len(self._table):
                self._row_of_piece.fill(-1)
                self._rows = 0
            self._add(np.unique(ids[self._row_of_piece[ids] < 0]))
            return self._table[self._row_of_piece[ids]]

    def _add(self, pieces: np.ndarray) -> None:
        if not len(pieces):
            return
        words = self._words[pieces].astype(np.float64)
        words -= words.mean(axis=1, keepdims=True)
        words /= np.sqrt(words.var(axis=1, keepdims=True) + 1e-12)
        rows = np.arange(self._rows, self._rows + len(pieces))
        # The runner's threads have the cores, and those of BLAS would spin beside them.
        with self._pools.limit(limits=1, user_api="blas"):
            self._table[rows] = words @ self._weight + self._bias
        self._row_of_piece[pieces] = rows
        self._rows += len(pieces)
