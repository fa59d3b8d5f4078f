"""Years before Christ, and early years that say that they are not. The year 44 BC is -44."""

import re
from collections.abc import Callable

from xllexeme.archive.documents import Date
from xllexeme.archive.metadata.spellings.labels import years

_BEFORE = (
    r"b\.? ?c\.?(?: ?e)?|v\.? ?(?:chr|u\.? ?z)|vor christus|av(?:ant|\.)? ?j\.?-?c|a\.? ?(?:de )?c|"
    r"p\.?n\.?e|до н\.? ?э|f\.? ?kr|π\.?χ|ق\.? ?م"
)
_AFTER = (
    r"a\.? ?d|c\.?e|anno dom(?:ini)?|n\.? ?chr|nach christus|ap(?:res|r|\.)?\.? ?j\.?-?c|d\.? ?c|н\.? ?э|"
    r"μ\.?χ|م|میلادی|ميلادي"
)
# The era follows its year or century, which it does not in "Vancouver, BC, 1950".
_BC = re.compile(
    rf"(?<!^)(?<!, )(?<![^\W\d])(?:{_BEFORE})(?![^\W\d])\.?(?![., ]*\d{{4}})"
    r"|^b\.?c\.?(?= ?\d)|公元前|紀元前|기원전"
)
_AD = re.compile(rf"(?<![^\W\d])(?:{_AFTER})(?![^\W\d])\.?|公元|西[暦元]")
_SIGNED = r"-?\d{1,4}(?:-\d\d-\d\d)?"
_SIGNED_RANGE = re.compile(rf"(?=-)({_SIGNED})(?: ?(?:/|to|\.\.|-) ?({_SIGNED}))?")
_JOIN = re.compile(r"[-/]| (?:to|and|or|bis) ")
_LAST_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?=s?\b\D*$|年)")
_CUT_SHORT = re.compile(r" ?0\d(?!\d)")  # 431-04 BC
_LONG_NUMBER = re.compile(r"\d{4}")
# These stand for the eras once they are found, since no date has capitals by then.
_BC_MARK = " B "
_AD_MARK = " A "

Reader = Callable[[str], Date | None]


def says_ad(text: str) -> bool:
    """Return whether a date, or the name of its field, says that its year is AD."""
    return bool(_AD.search(text)) or "gregorian" in text


def with_marks(text: str) -> str:
    """Return a date with each name of an era as a mark that `from_eras` reads."""
    if signed := _SIGNED_RANGE.fullmatch(text):
        ends = [end for end in signed.groups() if end]
        return " to ".join(map(_unsigned, ends))
    return _AD.sub(_AD_MARK, _BC.sub(_BC_MARK, text))


def _unsigned(end: str) -> str:
    mark = _BC_MARK if end.startswith("-") else _AD_MARK
    return end.lstrip("-").replace("-", ".") + mark


def from_eras(text: str, read: Reader) -> Date | None:
    """Return the date of a text that has been through `with_marks`. `read` reads a date without an era."""
    if _BC_MARK not in text:
        plain = text.replace(_AD_MARK, " ")
        if plain == text or _LONG_NUMBER.search(text):
            return read(plain)
    ends = _JOIN.split(text)
    if len(ends) == 2 and _CUT_SHORT.match(ends[1]):
        return None
    dates = [_one_end(end, _BC_MARK in text, read) for end in ends] if len(ends) == 2 else []
    if dates and dates[0] and dates[1]:
        return years(dates[0].first_year, dates[1].last_year)
    # In "5th-4th century BC" neither end can be read alone.
    if len(ends) > 1 and (_AD_MARK in text and _BC_MARK in text):
        return None
    date = read(_without_marks(text)) if len(ends) > 1 else None
    if date and date.first_year % 100 == 0 and date.last_year % 100 == 99:
        return _before_christ(date) if _BC_MARK in text else date
    return _one_end(text, _BC_MARK in text, read) if len(ends) == 1 else None


def _without_marks(text: str) -> str:
    return text.replace(_BC_MARK, " ").replace(_AD_MARK, " ")


def _one_end(text: str, is_bc: bool, read: Reader) -> Date | None:
    plain = _without_marks(text)
    if is_bc and _AD_MARK not in text:
        return _read_bc(plain, read)
    return read(plain) or read(_padded(plain))


def _read_bc(text: str, read: Reader) -> Date | None:
    if year := re.fullmatch(r"\W*(?:(?:c|ca|circa)\W*)?(\d{1,4})\W*", text):
        return years(-int(year[1]), -int(year[1])) if int(year[1]) else None
    date = read(text) or read(_padded(text))
    return _before_christ(date) if date else None


def _padded(text: str) -> str:
    return _LAST_NUMBER.sub(lambda year: year[0].zfill(4), text, count=1)


def _before_christ(date: Date) -> Date | None:
    if date.first_year == date.last_year:
        return Date(f"-{date.label}", -date.first_year, -date.first_year)
    # The 5th century BC runs from 500 to 401, and the 440s from 449 to 440.
    shift = 1 if date.last_year - date.first_year >= 99 else 0
    return years(-date.last_year - shift, -date.first_year - shift)
