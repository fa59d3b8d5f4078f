import bz2
from pathlib import Path

import pytest

from tests.archive.samples import jsonl, read_all, zipped
from xllexeme.archive.metadata.path_dates import date_in_path

CASES = Path(__file__).parents[1] / "cases"
PERSIAN = "کشتی به بندر رسید."


def ebook(line):
    return f"The Project Gutenberg eBook of Tin\n\n{line}\n\nShe hung the lantern by the door.\n"


def test_an_ebooks_number_is_not_its_year():
    result = read_all(CASES / "gutenberg-number-as-year")
    assert result.dates == []
    assert result.kinds == {"no_date": 4}


@pytest.mark.parametrize(
    ("path", "line", "dates"),
    [
        ("1/9/6/1968/1968-8.txt", "Release Date: May, 1999 [Etext #1968]", []),
        ("1968.txt", "", []),
        ("2023/pg98.txt", "[EBook #98]", []),
        ("1859/1968.txt", "[EBook #1968]", ["1859"]),
        ("1859.txt", "[EBook #98]", ["1859"]),
        ("1859_tin.txt", "", ["1859"]),
    ],
)
def test_only_a_year_that_somebody_added_to_its_path_dates_an_ebook(reading, path, line, dates):
    assert reading({path: ebook(line)}).dates == dates


def test_a_rows_own_date_beats_its_path():
    result = read_all(CASES / "date-column-against-path")
    assert sorted(result.dates) == ["1901-03-01", "1999-03-01", "2009-05-01", "2018-10-10"]


def test_null_dates_are_rejected():
    result = read_all(CASES / "placeholder-date")
    assert {date[:4] for date in result.dates} == {"2001", "2006", "2012", "2018"}
    assert result.kinds == {"bad_date": 6}
    assert "when they have no date" in result.rejections[0].reason


@pytest.mark.parametrize("null", ["1899-12-30", "12/30/1899", "1753-01-01", "1970-01-01T00:00:00Z"])
def test_a_null_date_yields_to_another_field_and_never_to_the_path(reading, null):
    rows = jsonl({"date": null, "text": "x"}, {"date": null, "year": 1850, "text": "y"})
    result = reading({"1990.jsonl": rows})
    assert result.dates == ["1850"]
    assert result.kinds == {"bad_date": 1}


def test_a_true_day_that_programs_use_as_zero_is_kept(reading):
    files = {
        "a.jsonl": jsonl({"date": "30 December 1899", "text": "x"}),
        "b.conllu": "# date = 1899-12-30\n1\tx\tx\tX\t_\t_\t0\troot\t_\t_\n\n",
        "times_1899-12-30.txt": "x",
    }
    assert reading(files).dates == ["1899-12-30"] * 3


def test_other_calendars_are_rejected_by_name():
    result = read_all(CASES / "other-calendars")
    assert result.dates == ["1995-03-07"]
    assert ["Hijri calendar" in rejection.reason for rejection in result.rejections] == [True] * 4


def test_the_script_or_the_fields_name_tells_the_calendar(reading):
    assert reading({"1388/a.txt": PERSIAN}).kinds == {"bad_date": 1}
    rows = jsonl({"year_hijri": 1325, "text": "The ship came in."})
    assert "Hijri calendar" in reading({"a.jsonl": rows}, date_field="year_hijri").rejections[0].reason


def test_a_medieval_date_is_kept(reading):
    rows = jsonl({"date": "1388/04/17", "text": "The ship came in."}, {"date": "1258 CE", "text": PERSIAN})
    assert reading({"a.jsonl": rows}).dates == ["1388-04-17", "1258"]
    rows = jsonl({"year_ce": 1258, "text": PERSIAN})
    assert reading({"a.jsonl": rows}, date_field="year_ce").dates == ["1258"]


def test_a_bracketed_year_makes_a_range():
    result = read_all(CASES / "tcp-bracketed-date")
    assert sorted(result.dates) == ["1699/1700", "1711/1712", "1711/1712", "1730/1731"]


def test_a_month_and_day_beside_a_year_are_no_year(reading):
    result = reading({"a.txt": "x", "metadata.csv": "file,date,year\na.txt,1203,1850\n"})
    assert result.dates == ["1850"]


def test_numbers_are_read_in_the_unit_of_their_column():
    result = read_all(CASES / "numbers-as-dates")
    assert sorted(date[:4] for date in result.dates) == ["1850", "1969", "1970", "2010"]


@pytest.mark.parametrize(("column", "dates"), [("title", ["1850"]), ("sitzung", [])])
def test_a_date_in_a_table_stops_the_path_unless_it_is_a_title(reading, column, dates):
    result = reading({"1850/a.txt": "x", "metadata.csv": f"file,{column}\na.txt,4 July 1776\n"})
    assert result.dates == dates


def test_a_date_under_an_unknown_name_is_used_or_named(reading):
    result = reading({"2021.jsonl": jsonl({"sitzung": "1901-03-01", "text": "x"})})
    assert result.dates == ["1901-03-01"] or "sitzung" in result.rejections[0].reason


@pytest.mark.parametrize("fields", [{"scanned": "2019-03-01"}, {"words": 1700}, {"author_born": "1801"}])
def test_what_only_resembles_a_date_leaves_the_path_its_say(reading, fields):
    assert reading({"1850.jsonl": jsonl(fields | {"text": "x"})}).dates == ["1850"]


@pytest.mark.parametrize(
    ("path", "label"),
    {
        "cache/epub/1968/pg1968.epub": None,
        "gutenberg/1873-0.txt": None,
        "vol_1850.txt": None,
        "550e8400-e29b-1999-a716-446655440000.txt": None,
        "3fa2019bc47e0d.txt": None,
        "1905.12345v2.txt": None,
        "batch-2019.zip/a.txt": None,
        "2019-06-12_download/a.txt": None,
        "1712/reprinted-1890/a.txt": "1712",
        "backup_2019/1850-0.txt": "1850",
        "scans/1850/a.txt": "1850",
        "vol_3_1850.txt": "1850",
        "1850_scans/a.txt": "1850",
        "1850-03-07_1851-04-01.txt": "1850/1851",
        "1850-03-07_2019-04-01.txt": "1850-03-07",
    }.items(),
)
def test_ids_and_downloads_do_not_date_a_file(path, label):
    date = date_in_path(path)
    assert (date and date.label) == label


@pytest.mark.parametrize("name", ["{}.txt", "letter_{:04}.txt.bz2", "{}/ocr.txt"])
@pytest.mark.parametrize("numbers", [[7, 84, 1850, 1900, 2701], [998, 999, 1000, 1001, 1002, 1850, 5]])
def test_numbered_files_are_not_dated_by_their_numbers(reading, name, numbers):
    content = bz2.compress(b"x") if name.endswith("bz2") else "x"
    files = {name.format(number): content for number in numbers}
    assert reading(files).kinds == reading({"a.zip": zipped(files)}).kinds == {"no_date": len(numbers)}
    assert reading({f"1712/{path}": content for path in files}).dates == ["1712"] * len(numbers)


@pytest.mark.parametrize("others", [[1, 2, 3], [0, 9999], [731, 793, 871, 899, 954]])
def test_a_few_other_numbers_leave_years_alone(reading, others):
    years = ["1066", "1850", "1900", "1950"]
    assert reading({f"{number}.txt": "x" for number in [*others, *years]}).dates == years


def test_an_article_about_project_gutenberg_keeps_its_year(reading):
    text = "Project Gutenberg turns forty this week.\nA Project Gutenberg eBook costs nothing."
    assert reading({"2011/news.txt": text}).dates == ["2011"]


@pytest.mark.parametrize("imprint", ["Halle 1850", "Göttingen 1850", "New Haven 1850", "Москва 1850"])
def test_a_place_may_stand_before_its_year(reading, imprint):
    assert reading({"a.jsonl": jsonl({"date": imprint, "text": "x"})}).dates == ["1850"]
