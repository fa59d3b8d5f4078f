"""Results go to standard output as a table, JSON or CSV."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from xllexeme.common.spreadsheets import write_csv
from xllexeme.common.terminal import plain_json, plain_line

if TYPE_CHECKING:
    import pyarrow as pa

    from xllexeme.api import Store

Row = Mapping[str, Any]
FORMATS = ("table", "json", "csv")
_ROWS_AT_ONCE = 2048
# Characters on each side of the word.
_CONTEXT = 45
# A table leaves out these columns if they say nothing.
_OFTEN_EMPTY = ("sense", "pos", "name", "flag", "decision")


def print_rows(rows: Sequence[Row], format: str, columns: Sequence[str] | None = None) -> None:
    """Print rows that share their keys. `columns` gives an empty result its header."""
    if not columns:
        columns = list(rows[0]) if rows else []
    if format == "json":
        print(json.dumps(rows, ensure_ascii=False))
    elif format == "csv":
        write_csv(sys.stdout, rows, columns)
    else:
        lines = [list(columns)]
        for row in rows:
            lines.append([_table_cell(row[column]) for column in columns])
        _print_aligned(lines)


def print_record(record: Row, format: str) -> None:
    """Print one object, which as a table has a line for each key."""
    if format == "json":
        print(plain_json(json.dumps(record, ensure_ascii=False)))
    elif format == "csv":
        print_rows([record], format)
    else:
        _print_aligned([[name, _table_cell(value)] for name, value in record.items()])


def print_summary(summary: Row, format: str) -> None:
    """Print what a run did or a store holds. A table only counts the rejected files."""
    if format == "table":
        shown = {name: value for name, value in summary.items() if value != {}}
        shown["rejected"] = len(summary["rejected"])
        summary = shown
    print_record(summary, format)


def print_scores(store: "Store", scores: "pa.Table", format: str) -> None:
    """Print words' scores. A table leaves out the columns that say nothing."""
    if format == "table":
        if len(store.snapshot.manifest.models) == 1:
            scores = scores.drop_columns(["model"])
        if scores["flag"].null_count == len(scores):
            scores = scores.drop_columns(["flag", "reason"])
        print_rows(scores.to_pylist(), format, scores.column_names)
        return
    # There may be millions of rows, which take far more memory as Python's objects.
    blocks = (
        scores.slice(first, _ROWS_AT_ONCE).to_pylist() for first in range(0, len(scores), _ROWS_AT_ONCE)
    )
    if format == "csv":
        write_csv(sys.stdout, chain.from_iterable(blocks), scores.column_names)
    else:
        _print_json_list(blocks)


def print_usages(found: "pa.Table", format: str, in_table: Sequence[str]) -> None:
    """Print rows that quote a usage. A table has a concordance line, and only the columns `in_table`."""
    rows = found.to_pylist(maps_as_pydicts="lossy")
    columns = found.column_names
    if format == "table":
        columns = [name for name in in_table if name in columns]
        columns = [
            name for name in columns if name not in _OFTEN_EMPTY or found[name].null_count < len(found)
        ]
        rows = [row | {"text": in_context(row, _CONTEXT)} for row in rows]
    print_rows(rows, format, columns)


def in_context(usage: Row, width: int) -> str:
    """Return a concordance line: the word in brackets, always in the same column."""
    text = usage["text"]
    left = text[: usage["start"]]
    target = text[usage["start"] : usage["end"]]
    right = text[usage["end"] :]
    if len(left) > width:
        left = "…" + left[1 - width :]
    if len(right) > width:
        right = right[: width - 1] + "…"
    return f"{left:>{width}}[{target}]{right}"


def _print_json_list(blocks: Iterable[list[Row]]) -> None:
    # It writes numbers many times as fast as `json`, and `--help` does not wait for it.
    import orjson

    sys.stdout.write("[")
    for number, rows in enumerate(blocks):
        if number:
            sys.stdout.write(",")
        sys.stdout.write(orjson.dumps(rows)[1:-1].decode())
    print("]")


def _table_cell(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 1e-3 else f"{value:.4f}"
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_table_cell(item)}" for name, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_table_cell, value))
    return plain_line(str(value))


def _print_aligned(lines: list[list[str]]) -> None:
    # rich's own tables take seconds over a whole vocabulary.
    columns = [_padded(column) for column in zip(*lines, strict=True)]
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())


def _padded(column: Sequence[str]) -> list[str]:
    """Return the cells at the width of the widest. Each ASCII character takes one place."""
    lengths = list(map(len if "".join(column).isascii() else cell_len, column))
    width = max(lengths)
    return [cell + " " * (width - length) for cell, length in zip(column, lengths, strict=True)]
