"""The stored bytes of vectors, against their plain definition."""

import numpy as np
import pytest

from xllexeme import UserError
from xllexeme.store.codes import coded


def plain_bytes(vectors):
    halves = vectors.astype("<f2").astype(np.float32)
    largest = np.abs(halves).max(axis=1, keepdims=True)
    scaled = np.rint(halves * (127 / np.where(largest > 0, largest, 1)))
    return np.hstack([scaled.astype(np.int8), largest.astype("<f2").view(np.int8)])


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("scale", [0, 1e-8, 1e-5, 1e-3, 0.01, 0.02, 1, 1e4])
def test_bytes_are_made_from_the_halves(scale, dtype):
    vectors = (np.random.default_rng(0).standard_normal((300, 768)) * scale).astype(dtype)
    np.testing.assert_array_equal(coded(vectors, 8), plain_bytes(vectors))


def test_ties_between_halves_go_to_the_even_one():
    halves = np.arange(0x2800, 0x7BFF, dtype=np.uint16).view(np.float16).astype(np.float32)
    ties = (halves[1:] + halves[:-1]) / 2
    numbers = np.concatenate([ties, -ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf)])[:, None]
    np.testing.assert_array_equal(coded(numbers, 8), plain_bytes(numbers))


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("number", [65520, -1e38, np.inf, np.nan])
def test_what_half_precision_cannot_hold_is_refused(number, bits):
    with pytest.raises(UserError, match="half precision cannot hold"):
        coded(np.array([[1, 2], [1, number]], np.float32), bits)
