"""Rows for spreadsheets, in which an archive's text stays text."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

_FORMULA = re.compile(r'[ "]*[=+\-@\t\r]')


def as_text(cell: str) -> str:
    """Return a cell with a leading apostrophe if a spreadsheet would run it."""
    return "'" + cell if _FORMULA.match(cell) else cell


def write_csv(file: TextIO, rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> None:
    """Write a header and these columns of the rows. A list or a mapping is written as JSON."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    for row in rows:
        writer.writerow([_cell(row[column]) for column in columns])


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return as_text(value) if isinstance(value, str) else value
