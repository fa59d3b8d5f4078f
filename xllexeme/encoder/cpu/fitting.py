"""Fitting a network's int8 weights to the sample. It is done once for each model and machine."""

from typing import NamedTuple

import numpy as np
from safetensors import numpy as safetensors

from xllexeme.common.cache import cached
from xllexeme.encoder.cpu.embedding import Embedding
from xllexeme.encoder.cpu.layers import CpuLayer
from xllexeme.encoder.network import PRODUCTS, Network, Rounded
from xllexeme.encoder.rounding import rounded
from xllexeme.encoder.rounding_sample import Sample


class Fitted(NamedTuple):
    """These are a network's rounded products, and what it gives in fp32 for each token that is checked."""

    products: list[dict[str, Rounded]]
    exact: np.ndarray


def fitted(network: Network, sample: Sample, fingerprint: str) -> Fitted:
    """Return the int8 weights of the model with this fingerprint, from the cache if they are there."""
    content = cached(f"models/{fingerprint}-int8", lambda: safetensors.save(_fit(network, sample)))
    arrays = safetensors.load(content)

    def product(number: int, name: str) -> Rounded:
        return Rounded(*(arrays[f"{number}.{name}.{field}"] for field in Rounded._fields))

    products = [{name: product(number, name) for name in PRODUCTS} for number in range(network.depth)]
    return Fitted(products, arrays["exact"])


def _fit(network: Network, sample: Sample) -> dict[str, np.ndarray]:
    """Run the sample in fp32 one layer at a time, so that memory never holds more."""
    windows = np.concatenate(sample)
    count, length = windows.shape
    hidden = Embedding(network)(windows.ravel(), np.full(count, length))
    arrays: dict[str, np.ndarray] = {}
    for number, products in enumerate(network.products()):
        layer = CpuLayer(network, number, products)
        inputs = [hidden, layer.attend(hidden, [(count, length)])]
        hidden, *later_inputs = layer.finish(*inputs)
        for name, rows in zip(PRODUCTS, inputs + later_inputs, strict=True):
            product = rounded(products[name], rows[: sample.fitting.size], follows_gelu=name == "narrow")
            arrays |= {f"{number}.{name}.{field}": array for field, array in product._asdict().items()}
    exact = hidden[sample.fitting.size :]
    head = network.head
    return arrays | {"exact": exact @ head.weight.T + head.bias if head else exact}
