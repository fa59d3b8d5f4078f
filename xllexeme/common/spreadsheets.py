"""Rows for spreadsheets, in which an archive's text stays text."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TextIO

_FORMULA = re.compile(r'[ "]*[=+\-@\t\r]')


def as_text(cell: str) -> str:
    """With a leading apostrophe if a spreadsheet would run it."""
    return "'" + cell if _FORMULA.match(cell) else cell


def write_csv(file: TextIO, rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return as_text(value) if isinstance(value, str) else value
