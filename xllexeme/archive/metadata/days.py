"""The days on which a date may lie, counted from 1970-01-01 in the proleptic Gregorian calendar."""

import calendar
import datetime
import re
from functools import lru_cache

from xllexeme.archive.documents import Date

_MONTH_OR_DAY = re.compile(r"-?\d{4}-(0[1-9]|1[0-2])(?:-(\d\d))?")
# The calendar repeats every 400 years, which takes Python's dates to the years before 1.
_CYCLE_YEARS = 400
_CYCLE_DAYS = 146_097
_EPOCH = datetime.date(1970, 1, 1)


@lru_cache(maxsize=1 << 16)
def days_of(date: Date) -> tuple[int, int]:
    """Return the first and last day on which a date may lie.

    Its years decide, and a label that names a month or a day narrows them. Years keep their numbers, so
    that Arrow and NumPy show a day of the year -44 as one of -0044.
    """
    year = date.first_year
    exact = _MONTH_OR_DAY.fullmatch(date.label)
    if not exact or date.last_year != year:
        return _day_number(year, 1, 1), _day_number(date.last_year, 12, 31)
    month = int(exact[1])
    day = int(exact[2] or 0)
    length = calendar.monthrange(year, month)[1]
    if 1 <= day <= length:
        number = _day_number(year, month, day)
        return number, number
    # A day that the month lacks, such as 30 February, says no more than the month.
    return _day_number(year, month, 1), _day_number(year, month, length)


def _day_number(year: int, month: int, day: int) -> int:
    cycles, year_of_cycle = divmod(year - 1, _CYCLE_YEARS)
    return (datetime.date(year_of_cycle + 1, month, day) - _EPOCH).days + cycles * _CYCLE_DAYS
