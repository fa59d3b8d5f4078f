"""A text under edits, with the way from its spans to those of the original and back."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from xllexeme.contexts.characters import take_by_rank

# The span of a text, and what takes its place.
Edit = tuple[int, int, str]
Spans = tuple[np.ndarray, np.ndarray]


class _Side(NamedTuple):
    """A side is where a round's edits stand, before or after it. The first is an empty one at the start."""

    starts: np.ndarray
    ends: np.ndarray


class Rewritten:
    """A rewritten text remembers its edits. A new `text` of the same length may simply be assigned."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._rounds: list[tuple[_Side, _Side]] = []

    def edit(self, edits: Iterable[Edit]) -> None:
        """Apply edits that come in order and do not overlap."""
        listed = [(0, 0, ""), *edits]
        if len(listed) == 1:
            return
        self.text = edited(self.text, listed)
        starts, ends, replacements = zip(*listed, strict=True)
        self._remember(_Side(np.array(starts), np.array(ends)), np.fromiter(map(len, replacements), np.int64))

    def delete(self, mask: np.ndarray) -> None:
        """Take out the characters that a mask marks."""
        edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
        if not len(edges):
            return
        starts = np.append(0, edges[::2])
        ends = np.append(0, edges[1::2])
        kept = map(slice, ends.tolist(), [*starts[1:].tolist(), None])
        self.text = "".join(map(self.text.__getitem__, kept))
        self._remember(_Side(starts, ends), np.zeros(len(starts), np.int64))

    def _remember(self, before: _Side, lengths: np.ndarray) -> None:
        new_ends = before.ends + np.cumsum(lengths - (before.ends - before.starts))
        self._rounds.append((before, _Side(new_ends - lengths, new_ends)))

    def replace(self, pattern: re.Pattern[str], replacement: str) -> None:
        """Put the replacement in the place of every match."""
        self.edit((*found.span(), replacement) for found in pattern.finditer(self.text))

    def to_original(self, starts: np.ndarray, ends: np.ndarray) -> Spans:
        """Return the spans of the original text that these spans came from."""
        for before, after in reversed(self._rounds):
            starts, ends = _carry(starts, ends, after, before)
        return starts, ends

    def from_original(self, starts: np.ndarray, ends: np.ndarray) -> Spans:
        """Return what became of these spans of the original text. A deleted one is empty."""
        for before, after in self._rounds:
            starts, ends = _carry(starts, ends, before, after)
        return starts, ends


def _carry(starts: np.ndarray, ends: np.ndarray, source: _Side, destination: _Side) -> Spans:
    """Move spans across a round of edits. One that reaches into an edit takes in all of it.

    One that only touches an edit takes in none of it.
    """
    moved = destination.ends - source.ends
    shifts = take_by_rank(moved, source.starts[1:], ends, "left")
    new_starts = starts + shifts
    new_ends = ends + shifts
    # Most spans hold no edit, and are done.
    rows = np.flatnonzero(starts < take_by_rank(source.ends, source.starts[1:], ends, "left"))
    last = np.searchsorted(source.starts[1:], ends[rows], "left")
    first = np.searchsorted(source.starts[1:], starts[rows], "right")
    is_inside = starts[rows] < source.ends[first]
    new_starts[rows] = np.where(is_inside, destination.starts[first], starts[rows] + moved[first])
    new_ends[rows] = np.maximum(new_ends[rows], destination.ends[last])
    return new_starts, new_ends


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Return the text after edits that come in order and do not overlap."""
    pieces: list[str] = []
    done = 0
    for start, end, replacement in edits:
        pieces += (text[done:start], replacement)
        done = end
    return "".join([*pieces, text[done:]])


def swapped(text: str, characters: dict[str, str]) -> str:
    """Return the text with one character for another. This is many times faster than `str.translate`."""
    for old, new in characters.items():
        if old in text:
            text = text.replace(old, new)
    return text


def blank(start: int, end: int) -> Edit:
    """Return the edit that overwrites a span with spaces, and so moves nothing."""
    return start, end, " " * (end - start)


def span_arrays(spans: list[tuple[int, int]]) -> Spans:
    """Return the starts and the ends of the spans, of which there may be none."""
    starts, ends = np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, 2).T
    return starts, ends
