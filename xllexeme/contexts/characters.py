"""A long text as arrays, so that its words are cut out with no Python work for each."""

from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Below this many values for each key, a plain search is as quick.
_MANY = 4


def code_points(text: str) -> np.ndarray:
    """Return the text's code points."""
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def ascii_codes(text: str) -> np.ndarray:
    """Return a byte for each character: its own if it is ASCII, and else that of "?"."""
    return np.frombuffer(text.encode("ascii", "replace"), np.uint8)


def outside_ascii(text: str) -> str:
    """Return once each of the text's characters that are not in ASCII."""
    if text.isascii():
        return ""
    codes = code_points(text)
    return "".join(map(chr, np.flatnonzero(np.bincount(codes[codes > 127])).tolist()))


def is_any_of(codes: np.ndarray, characters: str) -> np.ndarray:
    """Return a mask of the codes of some ASCII characters. A pattern takes ten times as long to find them."""
    mask = codes == ord(characters[0])
    for character in characters[1:]:
        mask |= codes == ord(character)
    return mask


def positions_of(text: str, characters: str) -> list[int]:
    """Return where some rare characters stand, in order."""
    positions = []
    for character in characters:
        position = text.find(character)
        while position >= 0:
            positions.append(position)
            position = text.find(character, position + 1)
    return sorted(positions)


def take_by_rank(
    table: np.ndarray, keys: np.ndarray, values: np.ndarray, side: Literal["left", "right"]
) -> np.ndarray:
    """Return `table[np.searchsorted(keys, values, side)]`, much faster where many values are in order."""
    if len(values) < _MANY * len(keys) or (values[1:] < values[:-1]).any():
        return table.take(np.searchsorted(keys, values, side))
    bounds = np.searchsorted(values, keys, "right" if side == "left" else "left")
    return np.repeat(table, np.diff(bounds, prepend=0, append=len(values)))


class Text:
    """A text is encoded once, and gives any of its spans as Arrow strings."""

    def __init__(self, text: str) -> None:
        self._data = np.frombuffer(text.encode(), np.uint8)
        self._characters_before = None
        if len(self._data) > len(text):
            # Each continuation byte moves all later characters by one.
            continuing = np.flatnonzero(self._data.view(np.int8) < -64)
            self._characters_before = continuing - np.arange(len(continuing))

    def substrings(self, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
        """Return these spans, which count code points."""
        bounds = np.empty(2 * len(starts), np.int32)
        bounds[::2] = starts
        bounds[1::2] = ends
        if self._characters_before is not None:
            shifts = np.arange(len(self._characters_before) + 1, dtype=np.int32)
            bounds += take_by_rank(shifts, self._characters_before.astype(np.int32), bounds, "right")
        if not len(bounds) or (bounds[1:] < bounds[:-1]).any():
            spans = bounds.reshape(-1, 2)
            return pa.array([self._data[start:end].tobytes() for start, end in spans], pa.string())
        # Spans and gaps alternate in one array over the text's own bytes.
        pieces = pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(self._data))
        return pc.take(pieces, np.arange(0, len(pieces), 2, dtype=np.int32), boundscheck=False)


def substrings(text: str, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """Return these spans of the text, which count code points."""
    return Text(text).substrings(starts, ends)
