"""The names and values in a table's cells, as comparable strings."""

import re
from datetime import date, datetime, time

_PUNCTUATION = re.compile(r"[\W_]+")


def plain(name: str) -> str:
    """Return a name without case, spaces or punctuation: `Pub. Date` is `pubdate`."""
    return _PUNCTUATION.sub("", name.lower())


def as_string(value: object) -> str:
    """Return a typed value as it would be written in a CSV file."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, list):
        return "; ".join(map(as_string, value))
    return str(value)
