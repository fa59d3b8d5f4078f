import numpy as np
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from xllexeme.archive.documents import UNDATED, Date
from xllexeme.archive.metadata.dates import parse_date, years
from xllexeme.archive.metadata.days import days_of


def numbers(*days):
    return tuple(int(np.datetime64(day, "D").astype(int)) for day in days)


@pytest.mark.parametrize(
    ("date", "first", "last"),
    [
        (Date("1970-01-02", 1970, 1970), "1970-01-02", "1970-01-02"),
        (Date("1900-02", 1900, 1900), "1900-02-01", "1900-02-28"),
        (Date("2000-02", 2000, 2000), "2000-02-01", "2000-02-29"),
        (Date("1850-02-31", 1850, 1850), "1850-02-01", "1850-02-28"),
        (Date("1850", 1850, 1850), "1850-01-01", "1850-12-31"),
        (Date("1850/1859", 1850, 1859), "1850-01-01", "1859-12-31"),
        (Date("-0044", -44, -44), "-0044-01-01", "-0044-12-31"),
        (Date("-0044-03-15", -44, -44), "-0044-03-15", "-0044-03-15"),
        (Date("-0027/0014", -27, 14), "-0027-01-01", "0014-12-31"),
        # These are placed by their years, whatever else their labels say.
        (Date("1810/1860", 1810, 1810), "1810-01-01", "1810-12-31"),
        (Date("estimated 1850 (1820-1880)", 1850, 1850), "1850-01-01", "1850-12-31"),
        (Date("corpus2", 2, 2), "0002-01-01", "0002-12-31"),
        (UNDATED, "0000-01-01", "0000-12-31"),
    ],
)
def test_the_days_of_each_kind_of_label(date, first, last):
    assert days_of(date) == numbers(first, last)


@seed(1)
@given(st.dates().filter(lambda date: 1000 <= date.year <= 2099))
def test_a_day_lies_in_the_span_of_each_of_its_spellings(date):
    [number] = numbers(date)
    assert days_of(parse_date(date.isoformat())) == (number, number)
    for pattern in ("%d/%m/%Y", "%m/%d/%Y", "%B %Y", "%Y"):
        first, last = days_of(parse_date(date.strftime(pattern)))
        assert first <= number <= last


@seed(2)
@given(st.integers(-9999, 2098))
def test_each_year_begins_where_the_last_one_ends(year):
    first, last = days_of(years(year, year))
    assert first == np.datetime64(year - 1970, "Y").astype("datetime64[D]").astype(int)
    assert days_of(years(year + 1, year + 1))[0] == last + 1
