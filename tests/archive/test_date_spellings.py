import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from xllexeme.archive.metadata.dates import NULL, parse_date, read_date
from xllexeme.archive.metadata.days import days_of
from xllexeme.common.errors import UserError
from xllexeme.contexts.periods import Period, parse_period, parse_periods

CATALOGUES = {
    "1711/1712": "1712 [1711]|1711 [i.e. 1712]|1711/12|1711/2|11 February 1711/12|[1711 or 1712]|1711 or 12"
    "|1712, c1711|Dec 28 - Jan 3, 1712|1711/[12]|171[1/2]|1711[/12]",
    "1712": "M.DCC.XII.|MDCCXII [1712]|17[12]|[17]12|1612 [i.e. 1712]|Printed in the year, 1712.|©1712"
    "|London : J. Smith, 1712|Leipzig 1712|Anno Dom. 1712|n.d. [1712]|1712~|1712Q3|1712.5",
    "1850": "[MDCCCL]|Baltimore, MD, 1850|Vancouver, BC, 1850|Washington, D.C., 1850|7 listopada 1850"
    "|March-April 1850|5610 [1850]",
    "1800/1899": "XIXe siècle|siglo XIX|nineteenth century|19世纪|2. Hälfte 19. Jh.|18??",
    "1907": "1325 [1907]|1325 AH / 1907 CE|明治40 [1907]",
    "2011-12": "2011/12|2011-12-XX|2011-12-07/09",
    "2019/2020": "2019-2020 school year|2019-20 season",
}
LANGUAGES = {
    "1850-03-07": "7 марта 1850 г.|7 marca 1850|1850. március 7.|7. maaliskuuta 1850|7 Μαρτίου 1850"
    "|7 Mart 1850|7 مارس 1850|٧ مارس ١٨٥٠|7 मार्च 1850|7 במרץ 1850|quinta-feira, 7 de março de 1850"
    "|1850년 3월 7일|一八五〇年三月七日|7 maart 1850|7 Martii 1850|7.III.1850|the 7th day of March, 1850",
    "1850-01-07": "mar. 7 janv. 1850|7. Jänner 1850|Ianuary 7. 1850",
    "1850-12-07": "7. des. 1850|Decemb. 7. 1850",
}
PROGRAMS = {
    "2019-06-12": "Wed Jun 12 20:19:24 +0000 2019|Wed, 12 Jun 2019 20:19:24 -0700 (PDT)"
    "|Wed Jun 12 20:19:24 2019|Wed, 12 Jun 2019 08:49:37 GMT"
    "|Wed Jun 12 2019 20:19:24 GMT+0100 (Central European Time)"
    "|D:20190612104100+02'00'|D:20190612104100Z00'00'|D:20190612|20190612T104100Z|201906121041"
    "|2019:06:12 10:41:00|2019-06-12 23:00:00 +0000 UTC|2019-06-12T10:41:00+02:00[Europe/Paris]"
    "|2019-06-12-05:00|2019-06-12T10Z|June 12, 2019, Wednesday, Late Edition - Final|12JUN2019"
    "|June 12, 2019 Wednesday 10:41 AM GMT|12. Juni 2019, 10.41 Uhr|12 juin 2019 à 10h41"
    "|2019年6月12日 10時41分|June 12, 2019 [eBook #1968]|1560336060.5"
    "|12JUN2019:10:00:00|/Date(1560336060000+0200)/",
    "1970-01-01": "1970-01-01|1970-01-01T09:30:00Z|1 January 1970",
    "1900-01-01": "1900-01-01|1/1/1900",
}
BEFORE_CHRIST = {
    "-0500/-0400": "500-400 BC|500 BC - 400 BC|500 to 400 B.C.E.|-0500/-0400|-500--400|500–400 v. Chr.",
    "-0027/0014": "27 BC - AD 14|27 BC-14 AD|27 BCE to 14 CE|-0027/0014",
    "-0044": "BC 44|44 av. J.-C.|44 a. C.|44 г. до н. э.|公元前44年|c. 44 BC",
    "-0044-03-15": "15 March 44 BC|-0044-03-15",
    "-0500/-0401": "5th century BC",
    "-0500/-0301": "5th-4th century BC",
    "-0449/-0440": "440s BC",
    "0014/0037": "AD 14-37|14-37 CE",
}
OTHER_NUMBERS = (
    "eBook #1968|vol. 1850|p. 1203|No. 1850|Box 1850|INV-1850|1850 BP|12345-1850|ISBN 978-3-16-1484|120307"
    "|Thu, 7 Mar 50 10:00 EST +1000|7 Mar 50 +1100|Mar 7 10:00:00 -1200|2019-13-45|1850-present|from 1850"
    "|до 7 марта 1850|1500 years ago|Retrieved 12 June 2019|400-500 BC|431-04 BC|before 44 BC|MD|112/03/07"
)
NULLS = (
    "0001-01-01|0001-01-01T00:00:00Z|1/1/0001 12:00:00 AM|1970-01-01T00:00:00Z|1970-01-01 00:00:00.000"
    "|1969-12-31T19:00:00-05:00|1970-01-01T01:00:00+01:00|Thu, 01 Jan 1970 00:00:00 GMT|D:19700101000000Z"
    "|19700101000000|1899-12-30 14:30:00|1900-01-01T00:00:00|1753-01-01 00:00:00|1601-01-01T00:00:00Z"
    "|9999-12-31|0000-00-00 00:00:00|0|-1|-999|-62135596800|-62135596800000"
)
CALENDARS = {
    "Solar Hijri": "۱۲ مهر ۱۳۹۵|12 Mehr 1395|1395 SH|۱۳۸۸/۰۴/۱۷",
    "Hijri": "1325 AH|A.H. 1325|12 رجب 1330 هـ|12 Rajab 1330|1325H",
    "Hebrew": "15 Nisan 5780|5780|3 Tishrei 5610",
    "Thai Buddhist": "2562-06-12|12 มิถุนายน พ.ศ. 2562|B.E. 2050",
    "Japanese era": "平成3年|Showa 20|H3.4.1",
    "Minguo": "民國112年3月7日|ROC 112",
    "French Republican": "18 brumaire an VIII",
    "Vikram Samvat": "2075 BS",
}


def pairs(*tables):
    return [(key, value) for table in tables for key, values in table.items() for value in values.split("|")]


@pytest.mark.parametrize(("label", "value"), pairs(CATALOGUES, LANGUAGES, PROGRAMS, BEFORE_CHRIST))
def test_a_date_is_read_whole(label, value):
    assert parse_date(value).label == label


@pytest.mark.parametrize("value", OTHER_NUMBERS.split("|"))
def test_no_other_number_becomes_the_year(value):
    assert parse_date(value) is None


@pytest.mark.parametrize("value", NULLS.split("|"))
def test_a_null_date_is_refused_as_one(value):
    assert read_date(value) == NULL


@pytest.mark.parametrize(("calendar", "value"), pairs(CALENDARS))
def test_another_calendar_is_refused_by_name(calendar, value):
    assert f"{calendar} calendar" in read_date(value)


@seed(1)
@given(st.datetimes().filter(lambda moment: 1905 < moment.year < 2038), st.integers(-12, 14))
def test_a_zone_never_changes_the_day(moment, hours):
    zone = f"{hours:+03}00"
    moment = moment.replace(second=30)
    for pattern in ("%a, %d %b %Y %H:%M:%S {}", "%a %b %d %H:%M:%S {} %Y", "%Y-%m-%dT%H:%M:%S{}"):
        assert parse_date(moment.strftime(pattern.format(zone))).label == moment.date().isoformat()
    assert parse_date(moment.strftime(f"%a, %d %b %y %H:%M:%S {zone}")) is None


@seed(2)
@given(st.integers(1, 3000), st.integers(1, 3000))
def test_a_range_before_christ_reads_the_same_as_a_date_and_as_a_period(one, other):
    first, last = sorted((-one, -other))
    for text in (f"{-first}-{-last} BC", f"{-first}BC-{-last}BC", f"{first:05}/{last:05}"):
        assert parse_date(text)[1:] == (first, last)
        assert parse_period(text) == Period(first, last)
    assert parse_period(Period(first, last).label) == Period(first, last)


def test_periods_may_span_the_eras():
    assert parse_periods(["27BC-AD14", "500-401BC"]) == [Period(-500, -401), Period(-27, 14)]
    with pytest.raises(UserError, match="500-401BC"):
        parse_period("400-500BC")


PIECES = (
    "1850|1712|44|7|03|0|00|1970-01-01|00:00|99:99|+0100|March|Dec|BC|AD|AH|to|or|i.e.|MDCC|th|century|s|年"
)
MARKS = "| |-|/|.|, |[|]|?|²|٣|十"


@seed(3)
@given(st.lists(st.sampled_from(f"{PIECES}|{MARKS}".split("|")), max_size=8).map("".join) | st.text())
def test_any_string_is_refused_or_gives_a_span_that_its_label_gives_again(value):
    date = parse_date(value)
    if date:
        first, last = days_of(date)
        assert first <= last
        again = parse_date(date.label)
        assert again in (date, None)
