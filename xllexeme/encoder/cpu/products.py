"""Linear layers in a graph, in fp32 or in int8."""

import numpy as np

from xllexeme.encoder.cpu.graph import Graph, Step
from xllexeme.encoder.network import Affine, Rounded

_LAST_AXIS = np.array([-1])
# GELU gives nothing below -0.17, so its outputs need few codes under that of zero.
_GELU_LEAST = 0.17
_GELU_ZERO = 12


def product_step(layer: Affine | Rounded, parts: int = 1) -> Step:
    """Return a linear layer alone."""
    graph = Graph()
    return graph.step(add_products(graph, graph.input(), layer, parts))


def add_products(graph: Graph, rows: str, layer: Affine | Rounded, parts: int = 1) -> list[str]:
    """Add a linear layer on a matrix, and return its outputs in so many equal parts."""
    size = len(layer.bias) // parts
    slices = [slice(first, first + size) for first in range(0, len(layer.bias), size)]
    if isinstance(layer, Affine):
        return [graph.add("Gemm", rows, layer.weight[part], layer.bias[part], transB=1) for part in slices]
    codes, steps, zero = _rounded_rows(graph, rows, layer)
    outputs = []
    for part in map(layer.outputs, slices):
        arguments = [codes, part.codes, np.float32(1), part.scales, zero]
        product = graph.add("MatMulIntegerToFloat", *arguments, domain="com.microsoft")  # type: ignore[arg-type]
        outputs.append(graph.add("Add", graph.add("Mul", product, steps), part.bias))
    return outputs


def _rounded_rows(graph: Graph, rows: str, layer: Rounded) -> tuple[str, str, np.uint8]:
    """Return the rows as codes, each row's step, and the code of zero.

    Each token has its own step, so nothing is ever clipped and no vector depends on its batch.
    """
    if len(layer.factors):
        zero = 128
        rows = graph.add("Mul", graph.add("Sub", rows, layer.centre), layer.factors)
        largest = graph.add("ReduceMax", graph.add("Abs", rows), _LAST_AXIS)
        least_step = 1e-12
    else:
        zero = _GELU_ZERO
        largest = graph.add("ReduceMax", rows, _LAST_AXIS)
        least_step = _GELU_LEAST / zero
    steps = graph.add("Max", graph.add("Div", largest, np.float32(255 - zero)), np.float32(least_step))
    flat_steps = graph.add("Reshape", steps, _LAST_AXIS)
    zeros = graph.add("Expand", np.uint8(zero), graph.add("Shape", flat_steps))
    return graph.add("QuantizeLinear", rows, flat_steps, zeros, axis=0), steps, np.uint8(zero)
