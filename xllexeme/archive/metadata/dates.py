"""Dates as cataloguers and programs write them. Periods are whole years, so only the year must be certain."""

import re
import unicodedata
from datetime import datetime, timedelta
from functools import lru_cache

from xllexeme.archive.documents import Date

LAST_YEAR = 2099
_LONGEST = 100
# English, German, French, Spanish and Italian. A month in another language costs only the label's detail.
_MONTHS = [
    re.compile(rf"(?<![^\W\d])(?:{names})")
    for names in (
        *("jan|enero|genn", "feb|févr", "mar|mär", "apr|avr|abr", "may|mai|magg", "jun|juin|giug"),
        *("jul|juil|lugl", "aug|août|agos", "sep|sett", "oct|okt|otto", "nov", "dec|dez|déc|dic"),
    )
]
_CLOCK = re.compile(
    r"(?:t|\b)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt))?(?: ?[+-]\d\d:?\d\d)?"
)
_OPEN_ENDED = re.compile(
    r"\b(?:before|after|since|until|ante|post|vor|nach|avant|après)\b|^\.\.|\.\.$|\d{4} ?[-/]$|[<>]"
)
_BEFORE_CHRIST = re.compile(r"(?<![a-z])b\.? ?c\b|bce\b|^-\d{1,4}$")
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[T ]\d\d:[\d:.+Z-]*)?")
_EARLY_YEAR = re.compile(r"a\.?d\.? ?(\d\d?)|(\d\d?) ?(?:a\.?d|c\.?e)\.?")  # AD 79
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e\+?0?\d")  # 1.85e+03
_NUMBER = re.compile(r"(-?\d+|[12][,. ']\d{3})(?:[.,]0{1,2})?")  # 1,850.00
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/._ 年] ?(\d\d?)(?: ?[-/._ 月] ?(\d\d?))?[.日月z]?")  # 1850/3/7
_YEAR_LAST = re.compile(r"(?:(\d\d?) ?[-/._ ] ?)?(\d\d?) ?[-/._ ] ?(\d{3,4})\.?")  # 7.3.1850
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t?\d{6}z?)?")  # 18500307
_SHORT_RANGE = re.compile(r"(\d{4}) ?[-/] ?(\d\d?)")  # 1850-59
_DECADE = re.compile(r"(\d{2,3}0)(?:['’]?s\b|er\b)")  # 1850s
_MASKED = re.compile(r"(?<!\d)(\d{3}[-xu?_]|\d\d[-xu?_]{2})(?![\w-])")  # 185X, 18--
_CENTURY = re.compile(
    r"(\d\d?)(?:st|nd|rd|th|\.|e)?(?=[ -]*(?:c\b|cent|jh|jahrh|siècle|- ?\d|(?:to|and|or) ))"
)
_SAYS_CENTURY = re.compile(r"\d(?:st|nd|rd|th|\.|e)[ -]*(?:c\b|cent|jh|jahrh|siècle)")
_YEAR = re.compile(r"(?<!\d)\d{3,4}(?!\d)")
_BARE_YEAR = re.compile(r"(?:c|ca|circa|a\.?d)?[. ]*\d+[?. ]*(?:a\.?d\.?|c\.?e\.?)?")  # c. 800
_DAY = re.compile(r"(?<!\d)\d\d?(?!\d)")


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


def _iso(year: int) -> str:
    return f"{year:04}" if year >= 0 else f"{year:05}"


@lru_cache(maxsize=1 << 16)
def parse_date(value: str) -> Date | None:
    """Return the date that a field states, or None unless it names a year or a closed range of years."""
    if len(value) > _LONGEST:
        return None
    if iso := _ISO.fullmatch(value):
        return day(*map(int, iso.groups()))
    text = re.sub("[‐-―−]", "-", unicodedata.normalize("NFKC", value).lower())
    if _OPEN_ENDED.search(text):
        return None
    text = " ".join(_CLOCK.sub(" ", text).split()).strip("[]()'\", ")
    if _BEFORE_CHRIST.search(text):
        return _before_christ(text)
    if _SCIENTIFIC.fullmatch(text):
        text = str(float(text.replace(",", ".")))
    if early := _EARLY_YEAR.fullmatch(text):
        return day(int(early[1] or early[2]), 0)
    if number := _NUMBER.fullmatch(text):
        return _from_number(re.sub(r"[,. ']", "", number[1]))
    return _from_digits(text) or _from_words(text)


def _before_christ(text: str) -> Date | None:
    found = [-int(number) for number in re.findall(r"\d+", text)]
    is_century_or_spans_eras = re.search(r"\d(?:st|nd|rd|th)|a\.?d\b|\bce\b", text)
    if len(found) not in (1, 2) or is_century_or_spans_eras:
        return None
    return years(found[0], found[-1])


def _from_number(digits: str) -> Date | None:
    length = len(digits.lstrip("-"))
    if length in (3, 4):
        return day(int(digits), 0)
    if length == 6 and "01" <= digits[4:] <= "12":
        return day(int(digits[:4]), int(digits[4:]))
    if 9 <= length <= 14 and not _COMPACT.fullmatch(digits):
        # Unix time, in seconds or, as pandas writes it, in milliseconds.
        seconds = int(digits) / (1000 if length > 10 else 1)
        if not -6e10 < seconds < 1e10:
            return None
        moment = datetime(1970, 1, 1) + timedelta(seconds=seconds)
        return day(moment.year, moment.month, moment.day)
    return _from_digits(digits)


def _from_digits(text: str) -> Date | None:
    if match := _SHORT_RANGE.fullmatch(text):
        first, end = int(match[1]), int(match[2])
        # 1901-05 is taken as May; 1850-59 and 1699/00 are ranges.
        if end > 12 or (end == 0 and first % 100 == 99):
            return years(first, first + (end - first) % 100)
    if match := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        year, month, day_of_month = map(int, match.groups("0"))
        return day(year, month, day_of_month) if month <= 12 or match.re is _YEAR_FIRST else None
    if match := _YEAR_LAST.fullmatch(text):
        one, other, year = map(int, match.groups("0"))
        # 03/07/1850 may be in March or in July, and is in 1850 either way. Dots mean that the day is first.
        if one > 12 or one in (0, other) or ("." in text and other <= 12):
            return day(year, other, one)
        return day(year, one if other > 12 else 0, other)
    return None


def _from_words(text: str) -> Date | None:
    if match := _MASKED.search(text):
        return years(int(re.sub(r"\D", "0", match[1])), int(re.sub(r"\D", "9", match[1])))
    text = re.sub(r"(\d\d)(\d0s?) ?- ?(?=\d0s)", r"\1\2-\1", text)  # 1850s-60s
    found = [int(year) for year in _YEAR.findall(text)]
    if not found:
        return _from_centuries(text)
    if max(found) >= 1000 and len(found) > 1 and found[0] != min(found):
        found = [year for year in found if year >= 1000]  # "1850, no. 123"
    if decades := _DECADE.findall(text):
        return years(min(found), max(*found, int(decades[-1]) + 9))
    if len(set(found)) > 1:
        return years(found[0], found[1]) if len(found) == 2 else None
    months = [number for number, name in enumerate(_MONTHS, 1) if name.search(text)]
    if found[0] < 1000 and not months and not _BARE_YEAR.fullmatch(text):
        return None  # "vol. 123"
    if len(months) == 1:
        days = _DAY.findall(text)
        return day(found[0], months[0], int(days[0]) if len(days) == 1 else 0)
    digits = re.search(r"\d.*\d", text)
    date = _from_digits(digits[0]) if digits else None
    return date or day(found[0], 0)


def _from_centuries(text: str) -> Date | None:
    centuries = [int(number) for number in _CENTURY.findall(text)]
    if not centuries or not _SAYS_CENTURY.search(text):
        return None
    return years((centuries[0] - 1) * 100, centuries[-1] * 100 - 1)
