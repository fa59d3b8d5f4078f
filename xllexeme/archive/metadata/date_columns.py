"""Which columns of a file date its rows, going by their names and their first values."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from xllexeme.archive.io.cells import plain
from xllexeme.archive.metadata.date_names import DATE, DOUBTFUL, MAKING, MOMENT, UNRELATED, YEAR
from xllexeme.archive.metadata.date_numbers import (
    are_day_numbers,
    as_iso,
    lacks_year,
    ticks_per_second,
    whole_numbers,
)
from xllexeme.archive.metadata.dates import parse_date
from xllexeme.archive.metadata.fields import Fields, is_blank, roles
from xllexeme.archive.options import ReadOptions

_WHOLE_DAY = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{4}|\d\d?/\d\d?/\d\d|\d{4}年\d\d?月\d\d?日"
    r"|(?:[^\W\d]+,? )?(?:\d\d?(?:\.|st|nd|rd|th)?[ -][^\W\d]{3,}\.?|[^\W\d]{3,}\.? \d\d?(?:st|nd|rd|th)?)"
    r"(?: \d\d:[\d:]+ \S+)?,?[ -]\d{4})(?:[T, ]+\d\d?:.*)?"
)
_SHORT_YEAR = re.compile(r"\d\d?[-/. ]\w{1,9}[-/. ]\d\d")
_LONGEST = 60


class DateColumns:
    """These are the date columns of one file. Every piece of the file judges them by the same first rows."""

    def __init__(self, sample: Sequence[Fields], options: ReadOptions) -> None:
        self._columns: dict[str, list[str]] = {}
        for fields in sample:
            for name, value in fields.items():
                if len(value) > _LONGEST or not is_blank(value):
                    self._columns.setdefault(name, []).append(value[: 2 * _LONGEST].strip())
        self.filled = self._columns.keys()
        found = roles(self._columns, options)
        others = [name for name in self._columns if name not in (*found.text, *found.date, *found.id)]
        # The columns under unknown names that look like dates.
        self.unknown = tuple(name for name in others if _look_like_dates(name, self._columns[name]))
        self.guess = self._guess() if self.unknown and not options.date_field else None
        self._usual = frozenset(found.date)
        dating = (*found.date, *self.unknown)
        self._units = {name: ticks for name in dating if (ticks := ticks_per_second(self._columns[name]))}
        self._day_numbers = [name for name in dating if are_day_numbers(self._columns[name])]
        self._yearless = [name for name in found.date if _yields_to_year(name, found.date, sample)]
        self.has_numbers = bool(self._units or self._day_numbers or self._yearless)
        self._options = options

    def guess_for(self, fields: Fields, names: Sequence[str]) -> str | None:
        """Return the unknown field that dates a row, of whose `names` for dates some may be left empty."""
        if self.guess is None or is_blank(fields.get(self.guess, "")):
            return None
        # Where the usual column has a gap, another column is not known to mean the same.
        if self._usual.intersection(names):
            return None
        usual = roles(names, self._options).date
        return self.guess if all(is_blank(fields.get(name, "")) for name in usual) else None

    def rewritten(self, fields: Fields) -> Fields:
        """Return those of a row's dates that only their column explains, in a form that explains itself."""
        values = {name: as_iso(fields[name], ticks) for name, ticks in self._units.items() if name in fields}
        for name in self._day_numbers:
            if (digits := fields.get(name, "").removeprefix("-")).isdigit():
                # With five digits it is rejected as the others are, and not taken for a year.
                values[name] = digits.zfill(5)
        for name in self._yearless:
            if name in fields:
                values[name] = ""
        return values

    def _guess(self) -> str | None:
        """Return the only column whose name says that it dates the text, or one of several that agree."""
        usable = [name for name in self.unknown if _names_own_date(name)]
        likeliest = [name for name in usable if MAKING.search(plain(name))] or usable
        years = {tuple(map(_year, self._columns[name])) for name in likeliest}
        return likeliest[0] if len(years) == 1 else None


def _year(value: str) -> int | None:
    date = parse_date(value)
    return date.first_year if date else None


def _names_own_date(name: str) -> bool:
    # An inner field, such as user.created_at, dates whatever the outer one stands for.
    outer = plain(name if ". " in name else name.partition(".")[0])
    says_date = DATE.search(outer) or MAKING.search(outer) or MOMENT.search(outer)
    return bool(says_date) and not DOUBTFUL.search(plain(name))


def _look_like_dates(name: str, values: Sequence[str]) -> bool:
    test = _test_of_values(name)
    return test is not None and 2 * sum(len(value) <= _LONGEST and test(value) for value in values) > len(
        values
    )


@lru_cache(maxsize=1024)
def _test_of_values(name: str) -> Callable[[str], bool] | None:
    """Return what makes a date in a column. The less its name says, the plainer its values have to be."""
    words = plain(name)
    if UNRELATED.search(words):
        return None
    if DATE.search(words) or (MAKING.search(words) and words.endswith(("edat", "edon"))):
        return _may_be_date
    if MAKING.search(words):
        return _is_year_or_moment
    if MOMENT.search(words) or DOUBTFUL.search(words) or words.endswith("time"):
        return _is_moment
    return _is_whole_day


def _may_be_date(value: str) -> bool:
    return _is_year_or_moment(value) or bool(_SHORT_YEAR.fullmatch(value)) or are_day_numbers([value])


def _is_year_or_moment(value: str) -> bool:
    if value.isdigit() and len(value) < 4:
        return False
    return _is_moment(value) or parse_date(value) is not None


def _is_moment(value: str) -> bool:
    if _is_whole_day(value) or ticks_per_second([value]):
        return True
    return len(value) >= 8 and bool(whole_numbers([value])) and parse_date(value) is not None


def _is_whole_day(value: str) -> bool:
    if not _WHOLE_DAY.fullmatch(value):
        return False
    # "Volume 12, 1850" has the shape of a day, and names no month.
    date = parse_date(value)
    return not re.search(r"[^\W\d]{3}", value) or bool(date and date.label.count("-") == 2)


def _yields_to_year(name: str, date_names: Sequence[str], sample: Sequence[Fields]) -> bool:
    """Return whether a column's digits, read as years, mostly contradict a column of years beside it."""
    if len(date_names) < 2:
        return False
    year_name = next((other for other in date_names if YEAR.fullmatch(plain(other))), None)
    if year_name in (None, name):
        return False
    balance = 0
    for fields in sample:
        value = fields.get(name, "").strip()
        year = _year(fields.get(year_name, "").strip())
        if value and year is not None:
            balance += 1 if lacks_year(value, year) else -1
    return balance > 0
