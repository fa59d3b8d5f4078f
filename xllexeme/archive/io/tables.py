"""Tables as people and spreadsheets save them: any usual separator, titles above the header, empty rows."""

import csv
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, NamedTuple

from xllexeme.archive.io.cells import plain
from xllexeme.archive.io.delimited import Row, split_rows, split_unquoted_rows
from xllexeme.archive.io.headers import find_header
from xllexeme.archive.io.streams import open_location, text_lines
from xllexeme.archive.io.workbooks import WORKBOOKS, read_sheets
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.problems import explain
from xllexeme.common.errors import UserError

SEPARATORS = "\t,;|"
# WUG tables quote nothing, and count quotation marks in this column's offsets.
WUG_SPAN = "indexes_target_token"
_HEAD_LINES = 50
_DEFAULT_LIMIT = ReadOptions().max_document_bytes


class Table(NamedTuple):
    """A table has lower-cased column names, and rows that are not empty, each with a cell per column."""

    columns: list[str]
    rows: Iterator[Row]


@contextmanager
def opened(path: str) -> Iterator[IO[bytes]]:
    """Open a file that the user named. Any fault while it is read becomes a UserError that names it."""
    try:
        with open_location(path) as stream:
            yield stream
    except FileNotFoundError:
        raise UserError(f"{path}: no such file") from None
    except Exception as error:
        raise UserError(f"{path}: {explain(error)}") from error


def read_table(path: str, encoding: str = "utf-8", expected: Collection[str] = ()) -> list[dict[str, str]]:
    """Return a whole table, by lower-cased column name. `expected` names help to find the header."""
    with opened(path) as stream:
        return list(records(parse_table(stream, path, encoding, expected)))


def records(table: Table) -> Iterator[dict[str, str]]:
    """Yield the rows by column name, for tables in which one doubtful row puts the whole in doubt."""
    for row in table.rows:
        if row.problem:
            raise UserError(f"line {row.line}: {row.problem}")
        yield dict(zip(table.columns, row.cells, strict=True))


def parse_table(
    stream: IO[bytes], name: str, encoding: str, expected: Collection[str] = (), limit: int = _DEFAULT_LIMIT
) -> Table:
    """Find the header and stream the rows. No row may be longer than `limit` characters."""
    names = set(map(plain, expected))
    if name.lower().endswith(WORKBOOKS):
        return _parse_workbook(stream, names)
    return _parse_delimited(text_lines(stream, encoding, limit), names, limit)


def _parse_workbook(stream: IO[bytes], names: set[str]) -> Table:
    """Return the first of the sheets whose header knows the most names."""
    sheets = read_sheets(stream)
    if not sheets:
        return Table([], iter(()))
    headers = [find_header(sheet[:_HEAD_LINES], names) for sheet in sheets]
    best = max(range(len(sheets)), key=lambda sheet: headers[sheet].known_names)
    header_row = headers[best].row
    header, *below = sheets[best][header_row:]
    return _table(header, (Row(line, cells) for line, cells in enumerate(below, header_row + 2)))


def _parse_delimited(lines: Iterator[str], names: set[str], limit: int) -> Table:
    """Return the table as split by the separator that gives the best header."""
    head = _head(lines, limit)
    if not head:
        return Table([], iter(()))
    splits = {separator: [_cells(line, separator) for line in head] for separator in SEPARATORS}
    headers = {separator: find_header(rows, names) for separator, rows in splits.items()}
    separator = max(SEPARATORS, key=lambda separator: headers[separator].evidence)
    header_row = headers[separator].row
    header = splits[separator][header_row]
    below = chain(head[header_row + 1 :], lines)
    first_line = header_row + 2
    if separator == "\t" and plain(WUG_SPAN) in map(plain, header) and '"' not in head[header_row]:
        return _table(header, split_unquoted_rows(below, first_line))
    if len(header) <= 1:
        # A table of one column has no separator, so its commas are text.
        separator = "\t"
    return _table(header, split_rows(below, separator, len(header), first_line, limit))


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t"))


def _head(lines: Iterator[str], limit: int) -> list[str]:
    """Take the first lines, as far as they stay within `limit` once split by every separator."""
    head = []
    for line in islice(lines, _HEAD_LINES):
        head.append(line)
        limit -= len(line) * len(SEPARATORS)
        if limit < 0:
            break
    return head


def _table(header: list[str], rows: Iterable[Row]) -> Table:
    columns: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip().lower()
        if not name or name in columns:
            name = f"{name or 'column'} {number}"
        columns[name] = None
    return Table(list(columns), _fitted(rows, header))


def _fitted(rows: Iterable[Row], header: list[str]) -> Iterator[Row]:
    """Yield the rows padded or cut to the header's width, without empty rows and repeated headers."""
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
