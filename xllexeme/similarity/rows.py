"""Split a file that was typed by hand, or saved by a spreadsheet, into rows of cells."""

import re
import sys
from contextlib import nullcontext

from xllexeme.archive.io.delimited import Row, split_rows
from xllexeme.archive.io.streams import text_lines
from xllexeme.archive.io.tables import SEPARATORS, opened
from xllexeme.archive.io.workbooks import WORKBOOKS, read_sheets
from xllexeme.archive.options import ReadOptions
from xllexeme.similarity.headers import TITLE_ROWS, header_in

# A spreadsheet's note of its separator, a Markdown fence or heading, or a blank line.
_PREAMBLE = re.compile(r"(sep=.|```\w*|#+ [^\t]*|\s*)\n")
_LIMIT = ReadOptions().max_document_bytes


def read_lines(path: str, encoding: str = "utf-8") -> list[str]:
    """Return the lines of a file, or of standard input if the path is `-`."""
    with nullcontext(sys.stdin.buffer) if path == "-" else opened(path) as stream:
        return list(text_lines(stream, encoding, _LIMIT))


def read_rows(path: str, encoding: str, is_prose: bool = True) -> list[Row]:
    """Return the rows that hold anything, without a spreadsheet's empty columns."""
    if path.lower().endswith(WORKBOOKS):
        rows = _workbook_rows(path)
    else:
        lines = read_lines(path, encoding)
        is_doubtful = is_prose and not path.lower().endswith(".csv")
        rows = _split(lines, _separator(lines, is_doubtful))
    rows = [row._replace(cells=[cell.strip() for cell in row.cells]) for row in rows]
    return _without_empty_columns([row for row in rows if any(row.cells)])


def _workbook_rows(path: str) -> list[Row]:
    """Return the rows of the first sheet that has any."""
    with opened(path) as stream:
        sheet = next(filter(None, read_sheets(stream)), [])
        return [Row(line, cells) for line, cells in enumerate(sheet, 1)]


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    used: set[int] = set()
    for row in rows:
        used.update(column for column, cell in enumerate(row.cells) if cell)
    if len(used) < 2:
        # Two columns stay, so that an error can say which sentence is empty.
        used |= {0, 1}
    columns = sorted(used)
    return [row._replace(cells=[row.cells[n] for n in columns if n < len(row.cells)]) for row in rows]


def _split(lines: list[str], separator: str) -> list[Row]:
    skipped = next((n for n, line in enumerate(lines) if not _PREAMBLE.fullmatch(line)), len(lines))
    body = (line if line.strip() != "```" else "\n" for line in lines[skipped:])
    return list(split_rows(body, separator, 2, skipped + 1, _LIMIT))


def _separator(lines: list[str], is_doubtful: bool) -> str:
    """Choose a tab if there is one, and otherwise try the marks that are rarest in prose first."""
    if not any("\t" in line for line in lines):
        for mark in reversed(SEPARATORS):
            if mark != "\t" and _is_separator(mark, lines, is_doubtful):
                return mark
    return "\t"


def _is_separator(mark: str, lines: list[str], is_doubtful: bool) -> bool:
    """Tell whether a mark parts the cells. If `is_doubtful`, it may instead be the sentences' punctuation."""
    rows = [row.cells for row in _split(lines, mark) if any(map(str.strip, row.cells))]
    if any(map(header_in, rows[:TITLE_ROWS])):
        return True
    if is_doubtful:
        # A comma or a semicolon within a sentence is followed by a space.
        tight_lines = [line for line in lines if re.search(rf"[{mark}][^\s\d]", line)]
        return all(len(cells) == 2 for cells in rows) and 1 < len(rows) <= len(tight_lines)
    unsplit = [cells for cells in rows if len(cells) == 1]
    return 2 * len(unsplit) < len(rows)
