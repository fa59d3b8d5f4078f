"""A .json file, which often holds JSON Lines."""

from collections.abc import Iterator

from xllexeme.archive.entries import Entry, Found
from xllexeme.archive.formats import json_values, jsonl


def read(entry: Entry) -> Iterator[Found]:
    """Return the file's documents, whether it holds JSON Lines or one JSON value."""
    return jsonl.read(entry) if _is_lines(entry) else json_values.read_whole(entry)


def _is_lines(entry: Entry) -> bool:
    """Return whether the first line is a whole object, and another follows."""
    lines = filter(None, map(str.strip, entry.lines()))
    first = next(lines, "")
    return first.startswith("{") and first.endswith("}") and next(lines, "").startswith("{")
