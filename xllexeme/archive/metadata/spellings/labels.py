"""Dates under their labels. Documents' keys hash the labels, so their form never changes."""

from collections.abc import Sequence

from xllexeme.archive.documents import Date

LAST_YEAR = 2099


def years(first: int, last: int) -> Date | None:
    """Return a year or a range of years as a date, or None if it runs backwards or past LAST_YEAR."""
    if not first <= last <= LAST_YEAR:
        return None
    return Date(_iso(first) if first == last else f"{_iso(first)}/{_iso(last)}", first, last)


def day(year: int, month: int, day: int = 0) -> Date | None:
    """Return a date in as much detail as is valid, or None if not even its year is."""
    if not 0 < year <= LAST_YEAR:
        return None
    label = _iso(year)
    if 1 <= month <= 12:
        label += f"-{month:02}-{day:02}" if 1 <= day <= 31 else f"-{month:02}"
    return Date(label, year, year)


def covering(dates: Sequence[Date]) -> Date | None:
    """Return the range of years that holds all these dates."""
    return years(min(date.first_year for date in dates), max(date.last_year for date in dates))


def _iso(year: int) -> str:
    return f"{year:04}" if year >= 0 else f"{year:05}"
