"""The date that a document's fields state, and the dates that stand in fields of other names."""

import re
from functools import lru_cache

from xllexeme.archive.documents import Date
from xllexeme.archive.io.cells import plain
from xllexeme.archive.metadata.date_names import DATE, YEAR, may_date_the_work
from xllexeme.archive.metadata.date_numbers import lacks_year
from xllexeme.archive.metadata.dates import NULL, UNREADABLE, in_calendar, parse_date, read_date
from xllexeme.archive.metadata.fields import Fields, is_blank
from xllexeme.archive.metadata.spellings import calendars, clocks, eras
from xllexeme.archive.metadata.spellings.words import unaccented
from xllexeme.archive.problems import Unreadable, bad_date

_SEPARATED = re.compile(r"\d\D+\d|[^\W\d]")
# These abbreviations name a calendar beside a year, and other things in the name of a field.
_TOO_SHORT = re.compile(r"\b(?:be|bs|vs|ec|am|roc)\b")


def stated_date(
    fields: Fields, names: tuple[str, ...], text: str, is_header: bool
) -> tuple[Date, str] | None:
    """Return the first date that the named fields state, and its field, or None if all are blank.

    Raise Unreadable if they hold something, and none of it is a date.
    """
    refusal = None
    for name in names:
        value = fields[name]
        found = read_date(value.rstrip("s") + "s" if name == "decade" else value)
        if isinstance(found, Date):
            reason = _doubt(found, name, value, text, is_header)
            if not reason and not (len(names) > 1 and _yields_to_year(name, fields, names)):
                return found, name
        else:
            reason = found
        if refusal is None and reason and not is_blank(value):
            refusal = _refusal(name, value, reason)
    if refusal:
        raise refusal
    return None


def rival_field(fields: Fields, date: Date | None) -> str | None:
    """Return a field that looks like the document's date and does not agree with `date`, if there is one."""
    for name, value in fields.items():
        if not (any(map(str.isdigit, value[:100])) and may_date_the_work(name)):
            continue
        stated = parse_date(value)
        if stated and date and stated.first_year <= date.last_year and date.first_year <= stated.last_year:
            continue
        # A number alone is a date only under a name that says so.
        if stated and (DATE.search(plain(name)) or _is_day(stated, value)):
            return name
    return None


def _is_day(date: Date, value: str) -> bool:
    is_exact = date.label.count("-") == 2 or value.count("/") == 2
    return is_exact and _SEPARATED.search(value.removesuffix(".0")) is not None


def _doubt(date: Date, name: str, value: str, text: str, is_header: bool) -> str:
    """Return why a readable date is not to be believed, or an empty string."""
    # A cataloguer who writes 1899-12-30 means it. In a table it is a spreadsheet's zero.
    if date.label in clocks.ZERO_DAYS and not is_header and not any(map(str.isalpha, value)):
        return NULL
    if calendar := _calendar_of_field(name):
        return "" if eras.says_ad(unaccented(value)) else in_calendar(calendar)
    rival = calendars.rival_calendar(date, text)
    if rival and not eras.says_ad(f"{_words_of(name)} {unaccented(value)}"):
        return in_calendar(rival, "may be")
    return ""


@lru_cache(maxsize=1024)
def _calendar_of_field(name: str) -> str | None:
    return calendars.named_calendar(_TOO_SHORT.sub("", _words_of(name)))


def _words_of(name: str) -> str:
    return re.sub(r"[\W_]+", " ", unaccented(name))


def _yields_to_year(name: str, fields: Fields, names: tuple[str, ...]) -> bool:
    """Return whether a field holds only the month and day, as 1203 does beside the year 1850."""
    if not fields[name].isdigit() or _is_year_name(name):
        return False
    stated = (parse_date(fields[other]) for other in names if _is_year_name(other))
    return any(year and lacks_year(fields[name], year.first_year) for year in stated)


def _is_year_name(name: str) -> bool:
    return "year" in name or YEAR.fullmatch(plain(name)) is not None


def _refusal(name: str, value: str, reason: str) -> Unreadable:
    if reason == UNREADABLE:
        return bad_date(name, value)
    return Unreadable("bad_date", f"{name} {value[:60]!r} {reason}")
