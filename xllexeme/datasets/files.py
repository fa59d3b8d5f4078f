"""A data set's files as records, each with the number of its line for messages."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from xllexeme.archive.io.delimited import split_unquoted_rows
from xllexeme.archive.io.streams import text_lines
from xllexeme.archive.io.tables import opened, parse_table
from xllexeme.archive.options import ReadOptions
from xllexeme.common.errors import UserError, first_line


def read_lines(file: Path) -> list[str]:
    """Return the lines of a UTF-8 file, each with its line end."""
    with opened(str(file)) as stream:
        return list(text_lines(stream, "utf-8", ReadOptions().max_document_bytes))


def read_cells(file: Path) -> list[tuple[int, list[str]]]:
    """Return the line number and cells of each row of a tab-separated file that has no header."""
    rows = split_unquoted_rows(iter(read_lines(file)), 1)
    return [(row.line, _trimmed(row.cells)) for row in rows if any(map(str.strip, row.cells))]


def read_rows(file: Path, required: Collection[str]) -> list[tuple[int, dict[str, str]]]:
    """Return the line number and fields of each row of a table that has the `required` columns."""
    with opened(str(file)) as stream:
        columns, lazy_rows = parse_table(stream, str(file), "utf-8", required)
        rows = list(lazy_rows)
    for name in required:
        if name not in columns:
            raise UserError(f"{file}: has no column {name!r}")
    for row in rows:
        if row.problem:
            raise UserError(f"{file}: line {row.line}: {row.problem}")
    return [(row.line, dict(zip(columns, row.cells, strict=True))) for row in rows]


def read_objects(file: Path) -> list[tuple[int, Any]]:
    """Return the items of a JSON array, each after the number of the line on which it begins."""
    text = "".join(read_lines(file))
    with faults_at(file, 1):
        items = json.loads(text)
        if not isinstance(items, list):
            raise ValueError("expected a JSON array")
    decoder = json.JSONDecoder()
    found = []
    line = 1
    counted_to = 0
    position = text.index("[") + 1
    for item in items:
        while text[position] in ", \t\n":
            position += 1
        line += text.count("\n", counted_to, position)
        counted_to = position
        found.append((line, item))
        _, position = decoder.raw_decode(text, position)
    return found


@contextmanager
def faults_at(file: Path, line: int) -> Iterator[None]:
    """Report a fault in one record with its file and line."""
    try:
        yield
    except json.JSONDecodeError as error:
        raise UserError(f"{file}: line {error.lineno}: not JSON: {error.msg}") from error
    except KeyError as error:
        raise UserError(f"{file}: line {line}: has no field {error}") from error
    except (TypeError, ValueError) as error:
        raise UserError(f"{file}: line {line}: {first_line(error)}") from error


def _trimmed(cells: list[str]) -> list[str]:
    """Remove what a spreadsheet adds: empty columns on the right, and quotation marks around every cell."""
    filled = max(number for number, cell in enumerate(cells, 1) if cell.strip())
    cells = cells[:filled]
    are_quoted = all(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in cells)
    return [cell[1:-1] for cell in cells] if are_quoted else cells
