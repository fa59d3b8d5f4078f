"""Dates as cataloguers and programs write them. A date is read whole, or refused with the reason."""

import re
import unicodedata
from functools import lru_cache

from xllexeme.archive.documents import Date
from xllexeme.archive.metadata.spellings import calendars, clocks, eras, numbers
from xllexeme.archive.metadata.spellings.catalogues import from_centuries, in_plain_digits
from xllexeme.archive.metadata.spellings.labels import LAST_YEAR, day, years
from xllexeme.archive.metadata.spellings.phrases import from_phrase
from xllexeme.archive.metadata.spellings.words import unaccented

__all__ = ["LAST_YEAR", "NULL", "UNREADABLE", "day", "in_calendar", "parse_date", "read_date", "years"]

NULL = "is what programs write when they have no date"
UNREADABLE = "names no full year or closed range of years"
_LONGEST = 100
_ISO = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-([0-2]\d|3[01])(?:[T ]\d\d:[\d:.+Z-]*)?", re.ASCII)
_NULL_DIGITS = re.compile(r"0+(?:[-/.]0+)*|9999-\d\d-\d\d|\d\d[/.]\d\d[/.]9999|1900-01-00")
_OPEN_ENDED = re.compile(
    r"\b(?:before|after|since|until|ante|post|pre|vor|nach|seit|avant|apres|depuis|antes|despues|prima|dopo|"
    r"voor|przed|до|после)\b(?!,)|\b(?:onwards?|present|or later|or earlier|years ago)\b"
    r"|^\.\.|\.\.$|\d{4} ?[-/]$|^[-/] ?\d{4}\b|[<>]"
)
_OF_A_COPY = re.compile(r"\b(?:accessed|retrieved|downloaded|scanned|digiti[sz]ed|abgerufen|consulte)\b")
_DIRECTION_MARKS = re.compile("[\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_MASKED = re.compile(r"(?<!\d)(?:\d\d\?\?|1\d\d\?)")  # 18??
_BRACKETS = "[]()'\",?~% "


def parse_date(value: str) -> Date | None:
    """Return the date that a field states, or None unless it names a year or a closed range of years."""
    found = read_date(value)
    return found if isinstance(found, Date) else None


@lru_cache(maxsize=1 << 16)
def read_date(value: str) -> Date | str:
    """Return the date that a field states or else why it is refused, in words that follow the value."""
    if len(value) > _LONGEST:
        return UNREADABLE
    iso = _ISO.fullmatch(value)
    if iso and value[:10] not in clocks.SUSPECT_DAYS and (date := day(*map(int, iso.groups()))):
        return date
    text, clock = clocks.without_clock(_normalised(value))
    text = _unwrapped(text)
    digits = numbers.as_digits(text)
    if (digits or text.removesuffix(".0")) in numbers.NULL_NUMBERS or _NULL_DIGITS.fullmatch(text):
        return NULL
    if digits is not None:
        date = numbers.from_number(digits)
    elif calendar := calendars.named_calendar(text):
        return calendars.stated_equivalent(text, calendar) or in_calendar(calendar)
    elif _OF_A_COPY.search(text):
        return "is the date of a copy, not of the work"
    else:
        date = eras.from_eras(eras.with_marks(text), _without_era)
    if not date:
        return _from_far_year(text)
    if clocks.is_null(date.label, clock):
        return NULL
    # A date's own script tells as much as that of its text.
    rival = calendars.rival_calendar(date, value)
    return in_calendar(rival, "may be") if rival and not eras.says_ad(text) else date


def in_calendar(calendar: str, verb: str = "is") -> str:
    """Return why a date of another calendar is refused, in words that follow the value."""
    return f"{verb} in the {calendar} calendar: give the year AD, as in '1907 CE'"


def _normalised(value: str) -> str:
    text = unaccented(value.replace("№", "#"))
    if not text.isascii():
        text = re.sub("[‐-―−]", "-", _DIRECTION_MARKS.sub("", text))
        text = re.sub(r"\d", lambda digit: str(unicodedata.digit(digit[0])), text)
    return " ".join(text.split())


def _unwrapped(text: str) -> str:
    """Return a text without the brackets and signs of doubt around the whole of it."""
    inner = text.strip(_BRACKETS)
    return text if re.search(r"[\[\]()]", inner) or _MASKED.search(text) else inner


def _without_era(text: str) -> Date | None:
    if _OPEN_ENDED.search(text.strip("[]() ")):
        return None
    text = in_plain_digits(text).strip(", ")
    return numbers.from_digits(text.rstrip(".")) or from_centuries(text) or from_phrase(text)


def _from_far_year(text: str) -> Date | str:
    calendar = calendars.calendar_of_year(text)
    if not calendar:
        return UNREADABLE
    equivalent = calendars.stated_equivalent(text, calendar) if re.search(r"[\[(]", text) else None
    return equivalent or in_calendar(calendar, "may be")
