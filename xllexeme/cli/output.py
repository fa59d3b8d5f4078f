"""Results on standard output, as a table, JSON or CSV."""

import argparse
import json
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from rich.cells import cell_len

from xllexeme.common.spreadsheets import write_csv

Row = Mapping[str, Any]
# Control characters in an archive's text must not drive the terminal.
_PRINTABLE = dict.fromkeys([*range(32), *range(127, 160)], " ")


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", type=str.lower, choices=["table", "json", "csv"], default="table", help="default: table"
    )


def print_rows(rows: Sequence[Row], format: str, columns: Sequence[str] | None = None) -> None:
    """Print rows that share their keys. `columns` gives an empty result its header."""
    columns = list(columns or (rows[0] if rows else []))
    if format == "json":
        print(json.dumps(rows, ensure_ascii=False))
    elif format == "csv":
        write_csv(sys.stdout, rows, columns)
    else:
        _print_aligned([columns, *([_table_cell(row[column]) for column in columns] for row in rows)])


def print_record(record: Row, format: str) -> None:
    """Print one object."""
    if format == "json":
        print(json.dumps(record, ensure_ascii=False))
    elif format == "csv":
        print_rows([record], format)
    else:
        _print_aligned([[name, _table_cell(value)] for name, value in record.items()])


def in_context(usage: Row, width: int) -> str:
    """A concordance line: the word in brackets, always in the same column."""
    text, start, end = usage["text"], usage["start"], usage["end"]
    left, right = text[:start], text[end:]
    left = left if len(left) <= width else "…" + left[1 - width :]
    right = right if len(right) <= width else right[: width - 1] + "…"
    return f"{left:>{width}}[{text[start:end]}]{right}"


def _table_cell(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 1e-3 else f"{value:.4f}"
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_table_cell(item)}" for name, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_table_cell, value))
    return str(value).translate(_PRINTABLE)


def _print_aligned(lines: list[list[str]]) -> None:
    # rich's own tables take seconds over a whole vocabulary.
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        print("  ".join(padded).rstrip())
