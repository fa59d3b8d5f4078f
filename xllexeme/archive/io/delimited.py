"""Rows of separated values, whether or not the program that wrote them quoted its fields."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

_NUMERIC = re.compile(r"\d[\d/.: -]*")
_ESCAPED = re.compile(r'"(?:[^"]|"")*+"')
_BACKSLASHED = re.compile(r'\\(["\\])')

csv.field_size_limit(2**31 - 1)


class Row(NamedTuple):
    """A row has the cells that start on a line, counted from 1, and says why if they are in doubt."""

    line: int
    cells: list[str]
    problem: str = ""


class _Lines:
    """These lines can be put back after a quotation mark turns out not to have opened a field."""

    def __init__(self, lines: Iterator[str], limit: int) -> None:
        self.lines = lines
        self.limit = limit
        self.waiting: deque[str] = deque()
        self.taken: list[str] = []
        self.size = 0

    def __iter__(self) -> "_Lines":
        return self

    def next_row(self) -> str:
        """Return the first line of the next row, or nothing at the end."""
        return self.waiting.popleft() if self.waiting else next(self.lines, "")

    def restart_with(self, line: str) -> None:
        """Put a row's first line back for the CSV reader, and count what that takes from here on."""
        self.waiting.appendleft(line)
        self.taken = []
        self.size = 0

    def rewind(self) -> None:
        """Put back all lines of the current row, to read it in another way."""
        self.waiting.extendleft(reversed(self.taken[1:]))
        self.restart_with(self.taken[0])

    def __next__(self) -> str:
        if self.size > self.limit:
            raise csv.Error("no closing quotation mark")
        line = self.waiting.popleft() if self.waiting else next(self.lines)
        self.taken.append(line)
        self.size += len(line)
        return line


def split_rows(lines: Iterator[str], separator: str, width: int, start: int, limit: int) -> Iterator[Row]:
    """Yield the rows of a table of `width` columns. A stray quotation mark never swallows later rows."""
    feed = _Lines(lines, limit)
    dialect: dict[str, Any] = {"delimiter": separator, "strict": True, "skipinitialspace": separator != "\t"}
    reader = csv.reader(feed, **dialect)
    backslash_reader = csv.reader(map(_with_doubled_quotes, feed), **dialect)
    while line := feed.next_row():
        if '"' not in line:
            yield Row(start, _split(line, separator))
            start += 1
            continue
        feed.restart_with(line)
        cells = _next_cells(reader)
        # Spark and MySQL write \" for a quotation mark. In a row that fits, a backslash is only itself.
        if (cells is None or len(cells) != width) and any('\\"' in taken for taken in feed.taken):
            feed.rewind()
            cells = _next_cells(backslash_reader)
            if cells is None or len(cells) != width:
                feed.rewind()
                cells = _next_cells(reader)
        swallowed = len(feed.taken) > 1 and _are_rows(feed.taken, separator, width)
        if cells is None or (swallowed and separator == "\t"):
            feed.waiting.extendleft(reversed(feed.taken[1:]))
            yield Row(start, _split(line, separator))
            start += 1
            continue
        problem = f"a quotation mark opened here closes on line {start + len(feed.taken) - 1}, in another row"
        yield Row(start, cells, problem if swallowed else "")
        start += len(feed.taken)


def _next_cells(reader: Iterator[list[str]]) -> list[str] | None:
    try:
        return next(reader)
    except csv.Error:
        return None


def _with_doubled_quotes(line: str) -> str:
    # The csv module's own escapechar would also eat the backslash of C:\letters.
    return _BACKSLASHED.sub(lambda escape: '""' if escape[1] == '"' else "\\", line)


def split_unquoted_rows(lines: Iterator[str], start: int) -> Iterator[Row]:
    """Yield a tab-separated row a line. Quotation marks are text unless a spreadsheet doubled them."""
    for number, line in enumerate(lines, start):
        cells = _split(line, "\t")
        if '""' in line:
            cells = [_unescaped(cell) for cell in cells]
        yield Row(number, cells)


def _unescaped(cell: str) -> str:
    if '""' in cell and _ESCAPED.fullmatch(cell):
        return cell[1:-1].replace('""', '"')
    return cell


def _split(line: str, separator: str) -> list[str]:
    return line.rstrip("\n").split(separator)


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Return whether lines that parse as one quoted row are better explained as several rows."""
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
