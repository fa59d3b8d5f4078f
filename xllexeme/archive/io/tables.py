"""Tables as people and spreadsheets save them: any usual separator, titles above the header, empty rows."""

import csv
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, NamedTuple

from xllexeme.archive.io.delimited import Row, split_rows, split_unquoted_rows
from xllexeme.archive.io.streams import open_location, text_lines
from xllexeme.archive.io.workbooks import WORKBOOKS, read_sheets
from xllexeme.archive.metadata.fields import plain
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.problems import explain
from xllexeme.common.errors import UserError

SEPARATORS = "\t,;|"
# WUG tables quote nothing, and count quotation marks in this column's offsets.
WUG_SPAN = "indexes_target_token"
_HEAD_LINES = 50
_DEFAULT_LIMIT = ReadOptions().max_document_bytes


class Table(NamedTuple):
    """Lower-cased column names, and the rows below them that are not empty, each with a cell per column."""

    columns: list[str]
    rows: Iterator[Row]


@contextmanager
def opened(path: str) -> Iterator[IO[bytes]]:
    """A file that the user named. Whatever goes wrong while it is read becomes a UserError that names it."""
    try:
        with open_location(path) as stream:
            yield stream
    except FileNotFoundError:
        raise UserError(f"{path}: no such file") from None
    except Exception as error:
        raise UserError(f"{path}: {explain(error)}") from error


def read_table(path: str, encoding: str = "utf-8", expected: Collection[str] = ()) -> list[dict[str, str]]:
    """A whole table, by lower-cased column name. `expected` names help to find the header."""
    with opened(path) as stream:
        return list(records(parse_table(stream, path, encoding, expected)))


def records(table: Table) -> Iterator[dict[str, str]]:
    """The rows by column name, for tables in which one doubtful row puts the whole in doubt."""
    for row in table.rows:
        if row.problem:
            raise UserError(f"line {row.line}: {row.problem}")
        yield dict(zip(table.columns, row.cells, strict=True))


def parse_table(
    stream: IO[bytes], name: str, encoding: str, expected: Collection[str] = (), limit: int = _DEFAULT_LIMIT
) -> Table:
    """Find the header and stream the rows. No row may be longer than `limit` characters."""
    names = {plain(name) for name in expected}
    if name.lower().endswith(WORKBOOKS):
        sheets = read_sheets(stream)
        found = [_find_header(sheet[:_HEAD_LINES], names) for sheet in sheets]
        if not sheets:
            return Table([], iter(()))
        best = max(range(len(sheets)), key=lambda sheet: found[sheet][0][0])
        top = found[best][1]
        below = (Row(line, cells) for line, cells in enumerate(sheets[best][top + 1 :], top + 2))
        return _table(sheets[best][top], below)
    lines = text_lines(stream, encoding, limit)
    head = _head(lines, limit)
    splits = {
        s: [next(csv.reader([line], delimiter=s, skipinitialspace=s != "\t")) for line in head]
        for s in SEPARATORS
    }
    headers = {separator: _find_header(rows, names) for separator, rows in splits.items()}
    separator = max(SEPARATORS, key=lambda separator: headers[separator][0])
    top = headers[separator][1]
    if not head:
        return Table([], iter(()))
    header, rest = splits[separator][top], chain(head[top + 1 :], lines)
    if separator == "\t" and plain(WUG_SPAN) in map(plain, header) and '"' not in head[top]:
        return _table(header, split_unquoted_rows(rest, top + 2))
    # A table of one column has no separator, so its commas are text.
    return _table(
        header, split_rows(rest, separator if len(header) > 1 else "\t", len(header), top + 2, limit)
    )


def _head(lines: Iterator[str], limit: int) -> list[str]:
    head = []
    for line in islice(lines, _HEAD_LINES):
        head.append(line)
        if (limit := limit - len(line) * len(SEPARATORS)) < 0:
            break
    return head


def _find_header(rows: list[list[str]], names: set[str]) -> tuple[tuple[int, int, int], int]:
    """How good the best header is, and its row: the first with known names, else the first of usual width."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    known = [_known_names(row, names) for row in rows]
    usual, times = next(iter(Counter(w for w in widths if w > 1).most_common(1)), (1, 0))
    if any(known):
        # Of two rows that know as many names, a narrow one is a title, such as "Date: 3 May".
        top = max(range(len(rows)), key=lambda row: (known[row], widths[row] >= usual))
        return (known[top], widths[top], times), top
    return (0, times, usual), next((row for row, width in enumerate(widths) if width >= usual), 0)


def _known_names(row: list[str], names: set[str]) -> int:
    """Up to two, which make a header. A row with a number in it is data, whatever its other cells say."""
    cells = {plain(cell) for cell in row if len(cell) < 80}
    return 0 if any(map(str.isdigit, cells)) else min(len(cells & names), 2)


def _table(header: list[str], rows: Iterable[Row]) -> Table:
    columns: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip().lower()
        columns[f"{name or 'column'} {number}" if not name or name in columns else name] = None
    return Table(list(columns), _fitted(rows, header))


def _fitted(rows: Iterable[Row], header: list[str]) -> Iterator[Row]:
    width = len(header)
    for row in rows:
        line, cells, problem = row
        if cells == header or not any(map(str.strip, cells)):
            continue
        if len(cells) != width:
            if not problem and any(map(str.strip, cells[width:])):
                problem = f"{len(cells)} cells under {width} columns: quote any cell that holds the separator"
            row = Row(line, cells[:width] + [""] * (width - len(cells)), problem)
        yield row
