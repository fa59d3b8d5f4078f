"""Batches through a network on a CPU."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import numpy as np

from xllexeme.encoder.batches import Batch, Layout, pool_means
from xllexeme.encoder.cpu.embedding import Embedding
from xllexeme.encoder.cpu.layers import CpuLayer
from xllexeme.encoder.cpu.products import product_step
from xllexeme.encoder.network import Network, Products

# Fewer do not repay the reading of the weights, and more fall out of the processor's cache.
_BATCH_TOKENS = 512


class CpuRunner:
    """This runner holds a network's layers in ONNX Runtime, and gives each thread a batch."""

    def __init__(self, network: Network, products: Iterable[Products], threads: int) -> None:
        self.batch_tokens = _BATCH_TOKENS * threads
        self._threads = threads
        self._dimension = network.dimension
        self._embedding = Embedding(network)
        self._layers = [CpuLayer(network, number, own) for number, own in enumerate(products)]
        self._head = network.head and product_step(network.head)

    def vectors(self, layout: Layout, on_batch: Callable[[int], None] | None = None) -> np.ndarray:
        """Return the vectors of a layout's usages, in their order. `on_batch` gets each batch's count."""
        vectors = np.empty((len(layout.usages), self._dimension), np.float32)

        def encode(batch: Batch) -> int:
            vectors[batch.usages] = self._pooled(batch)
            return len(batch.usages)

        batches = layout.batches(self.batch_tokens // self._threads)
        with ThreadPoolExecutor(self._threads) as pool:
            for count in pool.map(encode, batches) if self._threads > 1 else map(encode, batches):
                if on_batch:
                    on_batch(count)
        return vectors

    def _pooled(self, batch: Batch) -> np.ndarray:
        runs = [(len(list(equal)), length) for length, equal in groupby(batch.lengths.tolist())]
        hidden = self._embedding(batch.ids, batch.lengths)
        for layer in self._layers[:-1]:
            hidden = layer.finish(hidden, layer.attend(hidden, runs))[0]
        # After the last attention no token matters to another, so only the wanted ones go on.
        wanted = hidden[batch.rows]
        for layer in self._layers[-1:]:
            wanted = layer.finish(wanted, layer.attend(hidden, runs)[batch.rows])[0]
        means = pool_means(wanted, batch.offsets)
        return self._head(means)[0] if self._head else means
