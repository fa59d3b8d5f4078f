"""A network's layers as small graphs.

The products take all tokens of a batch as one matrix, whatever the lengths of its windows. Attention takes
the windows of one length at a time, as they lie, so there is neither padding nor a mask.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xllexeme.encoder.cpu.graph import Graph, Step
from xllexeme.encoder.cpu.products import add_products, product_step
from xllexeme.encoder.network import Affine, Network, Products


def norm_step(norm: Affine, epsilon: float) -> Step:
    """Return a layer norm."""
    graph = Graph()
    return graph.step([graph.add("LayerNormalization", graph.input(), *norm, epsilon=epsilon)])


class CpuLayer:
    """A layer attends, and then finishes each token alone."""

    def __init__(self, network: Network, number: int, products: Products) -> None:
        layer = network.layer(number)
        self._qkv = product_step(products["qkv"], parts=3)
        self._relative_bias = layer.relative_bias
        self._attention = _attention_step(network.heads, has_bias=layer.relative_bias is not None)

        graph = Graph()
        hidden = graph.input()
        [mixed] = add_products(graph, graph.input(), products["mix"])
        hidden = graph.add("Add", hidden, mixed)
        hidden = graph.add("LayerNormalization", hidden, *layer.attention_norm, epsilon=network.epsilon)
        widened = graph.add("Gelu", *add_products(graph, hidden, products["widen"]))
        total = graph.add("Add", hidden, *add_products(graph, widened, products["narrow"]))
        output = graph.add("LayerNormalization", total, *layer.output_norm, epsilon=network.epsilon)
        # It takes the layer's input and what `attend` gave. It gives the layer's output, and then the inputs
        # of the products `widen` and `narrow`.
        self.finish = graph.step([output, hidden, widened])

    def attend(self, hidden: np.ndarray, runs: list[tuple[int, int]]) -> np.ndarray:
        """Attend within each window. A run is a number of neighbouring windows, and their length."""
        qkv = self._qkv(hidden)
        attended = []
        first = 0
        for windows, length in runs:
            stop = first + windows * length
            inputs = [part[first:stop].reshape(windows, length, -1) for part in qkv]
            if self._relative_bias is not None:
                inputs.append(_score_biases(self._relative_bias, length))
            [output] = self._attention(*inputs)
            attended.append(output.reshape(stop - first, -1))
            first = stop
        return attended[0] if len(attended) == 1 else np.concatenate(attended)


def _attention_step(heads: int, has_bias: bool) -> Step:
    graph = Graph()
    inputs = [graph.input() for _ in range(4 if has_bias else 3)]
    return graph.step([graph.add("Attention", *inputs, q_num_heads=heads, kv_num_heads=heads)])


def _score_biases(relative_bias: np.ndarray, length: int) -> np.ndarray:
    """Return the bias of each head, query and key."""
    reach = relative_bias.shape[1] // 2
    by_distance = relative_bias[:, np.arange(1 - length, length).clip(-reach, reach) + reach]
    return np.ascontiguousarray(sliding_window_view(by_distance, length, axis=1)[None, :, ::-1])
