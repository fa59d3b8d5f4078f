"""Rows of separated values, whether or not the program that wrote them quoted its fields."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

_NUMERIC = re.compile(r"\d[\d/.: -]*")
_ESCAPED = re.compile(r'"(?:[^"]|"")*+"')

csv.field_size_limit(2**31 - 1)


class Row(NamedTuple):
    """The cells that start on a line, counted from 1, and why they cannot be trusted, if so."""

    line: int
    cells: list[str]
    problem: str = ""


class _Lines:
    """Lines that can be put back after a quotation mark turns out not to have opened a field."""

    def __init__(self, lines: Iterator[str], limit: int) -> None:
        self.lines = lines
        self.limit = limit
        self.waiting: deque[str] = deque()
        self.taken: list[str] = []
        self.size = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self.size > self.limit:
            raise csv.Error("no closing quotation mark")
        line = self.waiting.popleft() if self.waiting else next(self.lines)
        self.taken.append(line)
        self.size += len(line)
        return line


def split_rows(lines: Iterator[str], separator: str, width: int, start: int, limit: int) -> Iterator[Row]:
    """Rows of a table that is `width` columns wide. A stray quotation mark never swallows the next rows."""
    feed = _Lines(lines, limit)
    reader = csv.reader(feed, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    while line := (feed.waiting.popleft() if feed.waiting else next(lines, "")):
        if '"' not in line:
            yield Row(start, _split(line, separator))
            start += 1
            continue
        feed.waiting.appendleft(line)
        feed.taken, feed.size = [], 0
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        swallowed = len(feed.taken) > 1 and _are_rows(feed.taken, separator, width)
        if cells is None or (swallowed and separator == "\t"):
            feed.waiting.extendleft(reversed(feed.taken[1:]))
            yield Row(start, _split(line, separator))
            start += 1
            continue
        problem = f"a quotation mark opened here closes on line {start + len(feed.taken) - 1}, in another row"
        yield Row(start, cells, problem if swallowed else "")
        start += len(feed.taken)


def split_unquoted_rows(lines: Iterator[str], start: int) -> Iterator[Row]:
    """Tab-separated rows, one a line, whose quotation marks are text unless a spreadsheet doubled them."""
    for number, line in enumerate(lines, start):
        cells = _split(line, "\t")
        if '""' in line:
            cells = [c[1:-1].replace('""', '"') if '""' in c and _ESCAPED.fullmatch(c) else c for c in cells]
        yield Row(number, cells)


def _split(line: str, separator: str) -> list[str]:
    return line.rstrip("\n").split(separator)


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether lines that parse as one quoted row are better explained as several rows."""
    others = (_split(line, separator) for line in lines)
    first = next(others)
    if width < 2 or len(first) < width:
        return False
    if separator == "\t":
        return any(len(cells) >= width for cells in others)
    # Prose has commas, so a line must also have numbers where the first row has them.
    numeric = [column for column in range(width) if _NUMERIC.fullmatch(first[column])]
    return bool(numeric) and any(
        len(cells) == width and all(_NUMERIC.fullmatch(cells[column]) for column in numeric)
        for cells in others
    )
