"""A long text as arrays, so that its words are cut out with no Python work for each."""

import numpy as np
import pyarrow as pa


def code_points(text: str) -> np.ndarray:
    """Return the text's code points."""
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def substrings(text: str, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """Return these spans of the text, which count code points."""
    data = np.frombuffer(text.encode(), np.uint8)
    if len(data) > len(text):
        # Each continuation byte moves all later characters by one.
        continuing = np.flatnonzero(data & 0xC0 == 0x80)
        characters_before = continuing - np.arange(len(continuing))
        starts = starts + np.searchsorted(characters_before, starts, "right")
        ends = ends + np.searchsorted(characters_before, ends, "right")
    bounds = np.column_stack([starts, ends]).ravel().astype(np.int32)
    if not len(bounds) or (bounds[1:] < bounds[:-1]).any():
        return pa.array([data[start:end].tobytes() for start, end in bounds.reshape(-1, 2)], pa.string())
    # Spans and gaps alternate in one array over the text's own bytes.
    pieces = pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(data))
    return pieces.take(np.arange(0, len(pieces), 2))
