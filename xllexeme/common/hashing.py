"""Stable 64-bit hashes. Stores keep their values, so none of these may change."""

import json
from typing import TYPE_CHECKING

from xxhash import xxh3_64_intdigest

if TYPE_CHECKING:
    import numpy as np


def hash_bytes(content: bytes) -> int:
    """Return a hash that fits a signed 64-bit column."""
    return xxh3_64_intdigest(content) - (1 << 63)


def hash_text(*parts: str | int) -> int:
    """Return the hash of some texts and whole numbers. Anything else goes through `hash_data`."""
    return hash_bytes("\0".join(map(str, parts)).encode())


def hash_data(*parts: object) -> int:
    """Return the hash of plain data. It is spelt as JSON, which no renaming of a class can change."""
    return hash_bytes(json.dumps(parts, sort_keys=True).encode())


def mix(values: "np.ndarray", salt: "np.ndarray | int") -> "np.ndarray":
    """Return unsigned hashes of int64 values and a salt, by the SplitMix64 finaliser."""
    # The settings import this module, and `--help` must not wait for numpy.
    import numpy as np

    odd = np.uint64(0x9E3779B97F4A7C15)
    mixed = values.astype(np.uint64) + np.atleast_1d(salt).astype(np.uint64) * odd
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))
