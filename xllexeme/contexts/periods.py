"""Periods: ranges of whole years."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xllexeme.archive.metadata.dates import parse_date
from xllexeme.common.errors import UserError

# What stands for a period's number if a date lies in none, or only partly in one.
OUTSIDE = -1
SPANNING = -2
MAX_PERIODS = 250
_WIDTHS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 5000)
_MOST_CHOSEN = 5
_WIDTH = re.compile(r"\s*([1-9]\d{0,3})\s*y(?:ears?)?\s*")

_YEARS = re.compile(r"\s*(-?\d{1,4})\s*(?:(?:[-–—:/]|\.\.|to)\s*(-?\d{1,4})\s*)?")
_ERA = re.compile(r"b\.?c|a\.?d|c\.?e", re.IGNORECASE)


class Period(NamedTuple):
    """A period runs from its first year to its last, both included."""

    first: int
    last: int

    @property
    def label(self) -> str:
        """The label is the period as users write it: `1850` or `1850-1899`."""
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"


def parse_period(text: str) -> Period:
    """Return the period of a year or a range of years, and raise a UserError for anything else."""
    found = _YEARS.fullmatch(text.replace("−", "-"))
    if found:
        period = Period(int(found[1]), int(found[2] or found[1]))
    elif _ERA.search(text) and (date := parse_date(text)):
        period = Period(date.first_year, date.last_year)
    else:
        raise UserError(
            f"cannot read the period {text!r}: write years, as in 1790-1899,1950-2029 or 500-401BC, or 10y"
        )
    if period.last < period.first:
        raise UserError(f"the period {text.strip()} ends before it begins")
    return period


def parse_periods(setting: Sequence[str]) -> list[Period] | int:
    """Return the listed periods in order, or the width in years of calendar periods."""
    width = _WIDTH.fullmatch(setting[0].lower()) if len(setting) == 1 else None
    if width:
        return int(width[1])
    periods = sorted(map(parse_period, setting))
    for earlier, later in pairwise(periods):
        if later.first <= earlier.last:
            raise UserError(f"the periods {earlier.label} and {later.label} overlap")
    if len(periods) < 2:
        raise UserError(
            "--periods needs two periods or more, as in 1790-1899,1950-2029, or a width such as 10y"
        )
    return periods


def choose_width(years: Iterable[int]) -> int:
    """Return the narrowest usual width that puts the years into a handful of periods."""
    years = set(years)
    for width in _WIDTHS:
        if len({year // width for year in years}) <= _MOST_CHOSEN:
            return width
    return _WIDTHS[-1]


def periods_for(setting: Sequence[str], years: Iterable[int]) -> list[Period]:
    """Return the periods of an archive with documents in these years."""
    periods = parse_periods(setting)
    if isinstance(periods, int):
        width = periods
        first_years = sorted({year // width * width for year in years})
        periods = [Period(first, first + width - 1) for first in first_years]
    if len(periods) > MAX_PERIODS:
        raise UserError(f"{len(periods)} periods are more than the limit of {MAX_PERIODS}: widen --periods")
    return periods


def place(first_years: np.ndarray, last_years: np.ndarray, periods: Sequence[Period]) -> np.ndarray:
    """Return each date's period by number: SPANNING if it lies only partly in one, OUTSIDE if in none."""
    firsts, lasts = np.array(periods).T
    number = np.minimum(np.searchsorted(lasts, first_years), len(periods) - 1)
    inside = (firsts[number] <= first_years) & (last_years <= lasts[number])
    touches = (firsts[number] <= last_years) & (first_years <= lasts[number])
    return np.where(inside, number, np.where(touches, SPANNING, OUTSIDE))


def find_period(name: str | int, labels: Sequence[str]) -> str:
    """Return the label of the period that is named by its range or by a year in it."""
    wanted = parse_period(str(name))
    for label in labels:
        period = parse_period(label)
        if period == wanted or period.first <= wanted.first == wanted.last <= period.last:
            return label
    raise UserError(f"there is no period {name}: the store has {', '.join(labels)}")
