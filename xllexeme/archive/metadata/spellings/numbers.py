"""Dates that are written in digits alone."""

import re
from datetime import datetime, timedelta

from xllexeme.archive.documents import Date
from xllexeme.archive.metadata.spellings.labels import day, years

_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e\+?0?\d")  # 1.85e+03
_NUMBER = re.compile(r"(\d+|[12][,. ']\d{3})(?:[.,]0{1,2})?|(-?\d{9,14})(?:\.\d+)?")  # 1,850.00
_DOT_NET = re.compile(r"/date\((-?\d{11,14})(?:[+-]\d{4})?\)/")  # /Date(1560336060000)/
_FRACTION = re.compile(r"(\d{4})\.(?:\d|1[3-9]|[2-9]\d|\d{3}|\d{5,})")  # 1850.5
_MONTH = r"(0\d|1[0-2])"
_DAY = r"([0-2]\d|3[01])"
_COMPACT = re.compile(rf"([12]\d{{3}}){_MONTH}{_DAY}(?:[0-2]\d[0-5]\d[0-5]\d)?")  # 18500307
_COMPACT_MONTH = re.compile(r"((?:1[4-9]|20)\d\d)(0[1-9]|1[0-2])()")
# As Unix time these would lie in the 2030s or in a few months of 1976.
_COMPACT_HOUR = re.compile(rf"((?:19|20)\d\d)(?!00){_MONTH}(?!00){_DAY}(?:[01]\d|2[0-3])(?:[0-5]\d)?")
_GAP = r"(?: ?[-/._] ?| )"
YEAR_FIRST = re.compile(rf"(\d{{4}}){_GAP}(\d\d?){_GAP}(\d\d?)(?!\d)")  # 1850/3/7
YEAR_LAST = re.compile(rf"(\d\d?){_GAP}(\d\d?){_GAP}(\d{{3,4}})(?!\d)")  # 7.3.1850
_YEAR_MONTH = re.compile(r"(\d{4})(?: ?([-/._]) ?| )(\d\d?)")
_MONTH_YEAR = re.compile(rf"(\d\d?){_GAP}(\d{{4}})")
_DAY_OF_YEAR = re.compile(r"(\d{4})-(?:[0-2]\d\d|3[0-6]\d)")
# Until this year England began the year in March, and its first weeks were dated as in 1731/2.
LAST_DUAL_YEAR = 1752
_LONGEST_WRAP = 50
# The years 1, 1601, 1753, 1899, 1900 and 9999 and the limits of 32 bits, in seconds.
_NULL_SECONDS = (
    *(-62135596800, -11644473600, -6847804800, -2209161600, -2208988800),
    *(253402300799, -(2**31), 2**31 - 1, 2**32 - 1, 999999999, 9999999999),
)
NULL_NUMBERS = {"0", "-1", "-9", "-99", "-999", "9999", "-9999", "99999999"} | {
    f"{seconds}{unit}" for seconds in _NULL_SECONDS for unit in ("", "000")
}


def as_digits(text: str) -> str | None:
    """Return the digits of a whole number, in any way in which a spreadsheet writes one, or else None."""
    if wrapped := _DOT_NET.fullmatch(text):
        return wrapped[1]
    if _SCIENTIFIC.fullmatch(text):
        text = str(float(text.replace(",", ".")))
    if number := _NUMBER.fullmatch(text) or _FRACTION.fullmatch(text):
        return re.sub(r"[,. ']", "", number[1] or number[2])
    return None


def from_number(digits: str) -> Date | None:
    """Return the date that one number states: a year, a date without hyphens, or Unix time."""
    length = len(digits.lstrip("-"))
    if length in (3, 4):
        return day(int(digits), 0)
    for form in (_COMPACT, _COMPACT_MONTH, _COMPACT_HOUR):
        if match := form.fullmatch(digits):
            return day(int(match[1]), int(match[2]), int(match[3] or 0))
    if length < 9 or length > 14 or digits.startswith("0"):
        return None
    # Unix time is in seconds or, as pandas writes it, in milliseconds.
    seconds = int(digits) / (1000 if length > 10 else 1)
    if not -6e10 < seconds < 2**31:
        return None
    moment = datetime(1970, 1, 1) + timedelta(seconds=seconds)
    return day(moment.year, moment.month, moment.day)


def from_digits(text: str) -> Date | None:
    """Return the date that is written as two or three numbers, or None if the text is anything else."""
    if match := YEAR_FIRST.fullmatch(text):
        year, month, day_of_month = map(int, match.groups())
        is_valid = min(month, day_of_month) <= 12 and max(month, day_of_month) <= 31
        return day(year, month, day_of_month) if is_valid else None
    if match := YEAR_LAST.fullmatch(text):
        one, other, year = map(int, match.groups())
        if min(one, other) > 12 or max(one, other) > 31:
            return None
        # 03/07/1850 may be in March or in July, and is in 1850 either way. Dots mean that the day is first.
        if one > 12 or one in (0, other) or ("." in text and other <= 12):
            return day(year, other, one)
        return day(year, one if other > 12 else 0, other)
    if match := _YEAR_MONTH.fullmatch(text):
        return _month_or_range(int(match[1]), match[2], match[3])
    if match := _MONTH_YEAR.fullmatch(text):
        return day(int(match[2]), int(match[1])) if int(match[1]) <= 12 else None
    if match := _DAY_OF_YEAR.fullmatch(text):
        return day(int(match[1]), 0)
    return None


def completed(first: int, end: str) -> int | None:
    """Return the last year of a range whose end is cut short, as 1859 is in 1850-59."""
    unit = 10 ** len(end)
    length = (int(end) - first) % unit
    wraps = int(end) < first % unit
    return None if wraps and length > _LONGEST_WRAP else first + length


def _month_or_range(year: int, gap: str | None, end: str) -> Date | None:
    last = completed(year, end)
    is_dual = gap == "/" and year <= LAST_DUAL_YEAR and last == year + 1
    turns_century = int(end) == 0 and year % 100 == 99
    # 1901-05 is taken as May; 1850-59, 1699/00 and 1731/2 are ranges.
    if int(end) <= 12 and not is_dual and not turns_century:
        return day(year, int(end))
    return years(year, last) if last and gap in ("-", "/") else None
