"""A linear layer's weights as integers of 8 bits.

Stores depend on this rounding and on the text of rounding_sample.py. To change either, give the new way a new
name beside `INT8` in store/manifest.py.
"""

import numpy as np

from xllexeme.encoder.network import Affine, Rounded

_LARGEST_CODE = 127


def rounded(layer: Affine, inputs: np.ndarray, follows_gelu: bool = False) -> Rounded:
    """Round a layer's weights, given a sample of its inputs. Its mean output on those stays exact."""
    mean = inputs.mean(axis=0)
    mean_output = layer.weight @ mean + layer.bias
    if follows_gelu:
        # These inputs are many and mostly zero, so evening them out would cost more than it gains.
        codes, scales = _codes(layer.weight)
        nothing = np.empty(0, np.float32)
        return Rounded(codes, scales, mean_output - mean @ codes * scales, nothing, nothing)
    # A few inputs are far larger than the rest, and would crush them. Half of that moves into the weights.
    reach = np.abs(inputs - mean).max(axis=0)
    sizes = np.sqrt(np.maximum(reach, np.median(reach) / 4 + 1e-6))
    return Rounded(*_codes(layer.weight * sizes), mean_output, mean, 1 / sizes)


def _codes(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the codes with a column for each output, and each output's scale."""
    # AVX2 adds neighbouring products in 16 bits, which overflow unless two codes add up to at most 128.
    # Keeping to that on every processor makes them all give the same sums.
    neighbours = weight[:, :-1:2] + weight[:, 1::2]
    largest = np.maximum(np.abs(weight).max(axis=1), np.abs(neighbours).max(axis=1))
    scales = np.maximum(largest, 1e-12) / _LARGEST_CODE
    return np.ascontiguousarray(np.rint(weight / scales[:, None]).astype(np.int8).T), scales
