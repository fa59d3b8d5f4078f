"""Dates that are written as numbers, whose unit only their whole column shows."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from xllexeme.archive.metadata.dates import LAST_YEAR, parse_date

_NUMBER = re.compile(r"-?\d{1,19}(?:\.\d{1,20})?")
_MONTH = "(?:0[1-9]|1[0-2])"
_DAY = r"(?:0[1-9]|[12]\d|3[01])"
_DAY_OF_YEAR = re.compile(f"{_MONTH}{_DAY}|{_DAY}{_MONTH}")
_DAY_AND_CLOCK = re.compile(rf"(?:1\d|20)\d\d{_MONTH}{_DAY}[0-2]\d(?:[0-5]\d){{1,2}}")  # 185003071200

_EPOCH = date(1970, 1, 1)
_DAY_SECONDS = 86_400
_SMALLEST_TIME = 10**8
_LIKELY_SECONDS = range(_SMALLEST_TIME, 1 << 31)
# From the year 1000 to LAST_YEAR.
_POSSIBLE_SECONDS = range(-30_610_224_000, 4_102_444_800)
# Ticks a second, and the size from which a number is taken to count finer ones.
_UNITS = ((1, 10**10), (10**3, 10**14), (10**6, 10**17), (10**9, 10**19))
# The days since 1900, and before it, that are no year of any text.
_DAYS_AFTER = range(LAST_YEAR + 1, 73_051)
_DAYS_BEFORE = range(-330_000, -5000)


def whole_numbers(values: Sequence[str]) -> list[int]:
    """Return those of a column's values that are numbers, without their fractions."""
    return [int(value.partition(".")[0]) for value in values if _NUMBER.fullmatch(value)]


def ticks_per_second(values: Sequence[str]) -> int | None:
    """Return the unit of a column of Unix times, or None if it holds something else."""
    times = [number for number in whole_numbers(values) if abs(number) >= _SMALLEST_TIME]
    if all(_DAY_AND_CLOCK.fullmatch(str(time)) for time in times):
        return None
    # As milliseconds these would be odd moments of January 1970, so a few larger numbers do not outvote them.
    if 2 * sum(time in _LIKELY_SECONDS and time % 1000 != 0 for time in times) > len(times):
        return 1
    largest = max(map(abs, times))
    ticks = next(ticks for ticks, limit in _UNITS if largest < limit)
    # Dates without a clock are midnights, which tells the unit even near 1970 or long before it.
    if all(time % (1000 * _DAY_SECONDS) == 0 for time in times):
        return max(ticks, 1000)
    if all(time % _DAY_SECONDS == 0 and time in _POSSIBLE_SECONDS for time in times):
        return 1
    return ticks


def as_iso(value: str, ticks: int) -> str:
    """Return the day of a Unix time in ISO 8601. Any other value, such as a year, comes back as it is."""
    if not _NUMBER.fullmatch(value):
        return value
    number = int(value.partition(".")[0])
    is_whole_seconds = number % 1000 == 0 and abs(number) > 1000 * _DAY_SECONDS // 24
    if abs(number) < _SMALLEST_TIME and not is_whole_seconds:
        return value
    seconds = number // ticks
    if seconds not in _POSSIBLE_SECONDS:
        return value
    return (_EPOCH + timedelta(days=seconds // _DAY_SECONDS)).isoformat()


def are_day_numbers(values: Sequence[str]) -> bool:
    """Return whether a column counts days, as spreadsheets do. Then 1850 in it is a day of 1905."""
    numbers = whole_numbers(values)
    days = [number for number in numbers if number in _DAYS_AFTER or number in _DAYS_BEFORE]
    # Excel leaves the dates before 1900 as text, so several day numbers need only outweigh the other numbers.
    rivals = numbers if len(set(days)) > 1 else values
    return bool(days) and 2 * len(days) >= len(rivals)


def lacks_year(value: str, year: int) -> bool:
    """Return whether digits are a day and a month, as 1203 is beside 1850, or those and a two-digit year."""
    if not value.isdigit() or not (len(value) in (5, 6) or _DAY_OF_YEAR.fullmatch(value.zfill(4))):
        return False
    as_date = parse_date(value)
    return as_date is None or abs(as_date.first_year - year) > 1
