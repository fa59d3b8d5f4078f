"""Which field dates a row, and in what unit."""

import datetime
import io
import json

import pyarrow as pa
import pytest
from openpyxl import Workbook
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.archive.samples import jsonl, read_all
from tests.archive.test_records import parquet
from tests.corpus import ROOT
from xllexeme.archive.formats.records import hash_record

CASES = ROOT / "tests/cases"
DAY = 86_400


def rows(name, values, **others):
    return jsonl(*({name: value, "text": "x"} | others for value in values))


def test_a_rows_own_date_beats_the_year_in_its_path():
    result = read_all(CASES / "date-column-against-path")
    assert sorted(result.dates) == ["1901-03-01", "1999-03-01", "2009-05-01", "2018-10-10"]
    assert {document.date_source for document in result.documents} == {
        "field created",
        "field created_at",
        "field speech_date",
    }
    assert not any("date" in document.metadata for document in result.documents)


@pytest.mark.parametrize(
    "fields",
    [
        {"sittingDate": "7 March 1999"},
        {"Erscheinungsjahr": 1999},
        {"yr": 1999},
        {"Дата": "07.03.1999"},
        {"time": 920764800},
        {"postedTime": "1999-03-07T10:00:00.000Z"},
        {"created_at": {"$date": 920764800123}},
        {"date": {"year": 1999, "month": 3}},
        {"created": "1999-03-07", "updated": "2012-01-01", "user": {"created_at": "1995-01-01"}},
        {"speech_date": "1999-03-07", "speech_year": 1999, "speaker_birth_date": "1940-01-01"},
        {"date": None, "posted": "1999-03-07"},
    ],
    ids=lambda fields: "+".join(fields),
)
def test_a_date_under_an_unknown_name_is_used(reading, fields):
    (document,) = reading({"dump_2023.jsonl": jsonl(fields | {"text": "x"})}).documents
    assert document.date.first_year == 1999


@pytest.mark.parametrize(
    "fields",
    [
        {"timestamp": 920764800},
        {"last_modified": "1999-03-07"},
        {"sitting": "7 March 1999"},
        {"trial_date": "1850-01-01", "report_date": "1999-03-07"},
        {"speech_date": "3/7/99"},
    ],
    ids=lambda fields: "+".join(fields),
)
def test_a_doubtful_date_is_named_and_the_path_is_not_used(reading, fields):
    (rejection,) = reading({"dump_2023.jsonl": jsonl(fields | {"text": "x"})}).rejections
    assert all(name in rejection.reason for name in fields)


@pytest.mark.parametrize(
    "fields",
    [
        {"words": 1999, "phone": 920764800, "time": 1203, "years_in_office": 12, "sent_id": 1999},
        {"candidate": "Polk 1844", "title": "Letter of 7 March 1999", "issue": "Volume 12, 1999"},
        {"creator": "Eliot, 1819-1880", "born": "1819-11-22", "scan_date": "2019-01-01"},
    ],
    ids=range(3),
)
def test_other_numbers_leave_the_path_to_date_a_row(reading, fields):
    assert reading({"1850/a.jsonl": jsonl(fields | {"text": "x"})}).dates == ["1850"]


def test_a_date_that_first_appears_late_in_a_file_is_seen(reading):
    content = rows("n", [1] * 150) + rows("created_at", ["1999-03-07"])
    assert reading({"2023.jsonl": content}).dates[-1] == "1999-03-07"


def test_a_gap_in_the_usual_column_is_not_filled_from_another(reading):
    result = reading({"a.csv": "date,created,text\n1850,2020-01-01,x\n,2020-01-01,y\n"})
    assert (result.dates, result.kinds) == (["1850"], {"no_date": 1})


def test_a_metadata_table_counts_for_more_than_a_guess(reading):
    files = {
        "a.csv": "id,created,text\nb,2020-01-01,x\nc,2020-01-01,y\n",
        "metadata.csv": "id,year\nb,1850\n",
    }
    assert reading(files).dates == ["1850", "2020-01-01"]


def test_one_column_has_one_unit():
    result = read_all(CASES / "numbers-as-dates")
    assert result.dates == ["1850", "2010-01-01", "1970-02-01", "1969-12-01"]
    assert [document.metadata["date"] for document in result.documents[:2]] == ["1203", "1262304000000"]


@pytest.mark.parametrize(
    ("values", "years"),
    [
        ([31 * DAY * 1000, -31 * DAY * 1000, DAY * 1000], [1970, 1969, 1970]),
        ([1262304000123, 2678400123], [2010, 1970]),
        ([-16409779200, -3786652800], [1449, 1850]),
        ([1262304000 * 10**6, 31 * DAY * 10**6], [2010, 1970]),
        ([1262304000 * 10**9, -31 * DAY * 10**9], [2010, 1969]),
        ([1262304001.25, 1262304002, 1262304003000], [2010, 2010, 2010]),
        ([1850, 18500307, 1262304000], [1850, 1850, 2010]),
        ([1262304000000, -2208988800000], [2010, 1900]),
    ],
    ids=range(8),
)
def test_the_unit_of_unix_times_is_found(reading, values, years):
    documents = reading({"a.jsonl": rows("date", values)}).documents
    assert [document.date.first_year for document in documents] == years


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_every_piece_of_a_file_has_the_same_unit(reading, name):
    values = [1262304000000] + [2678400000 + 1000 * number for number in range(300)]
    table = parquet({"date": values, "text": ["x"] * len(values)}, row_group_size=50)
    result = reading({name: rows("date", values) if name == "a.jsonl" else table}, piece_bytes=500)
    assert result.dates == ["2010-01-01"] + ["1970-02-01"] * 300


def test_no_day_number_is_taken_for_a_year(reading):
    assert reading({"a.jsonl": rows("date", [18329, 1850, 20000])}).kinds == {"bad_date": 3}


@pytest.mark.parametrize(
    ("date", "year", "label"), [(1203, 1203, "1203"), (1850, 2020, "1850"), (307, 1850, "1850")]
)
def test_a_date_yields_to_a_year_only_if_it_may_be_a_day(reading, date, year, label):
    assert reading({"a.json": json.dumps({"date": date, "year": year, "text": "x"})}).dates == [label]


def test_sparks_timestamps_reach_back_before_1677():
    result = read_all(CASES / "parquet-int96-early-dates")
    assert result.dates == ["1450-06-01", "1600-06-01", "1850-06-01"]
    last = result.documents[2]
    assert last.record == hash_record(
        {"id": last.id, "date": "1850-06-01 00:00:00.000000000", "text": last.text}
    )


def test_such_a_timestamp_may_be_nested(reading):
    dates = pa.array([{"date": datetime.datetime(1450, 6, 1)}])
    content = parquet(
        {"meta": dates, "text": ["x"]}, use_deprecated_int96_timestamps=True, store_schema=False
    )
    assert reading({"a.parquet": content}).dates == ["1450-06-01"]


def test_a_workbooks_dates_reach_back_before_1900():
    result = read_all(CASES / "xlsx-dates-before-1900")
    assert result.dates == ["1851-03-07", "1899-12-01", "1900-02-01", "1950-03-07"]


def test_a_workbook_may_count_from_1904_and_keeps_its_times(reading):
    book = Workbook()
    book.epoch = CALENDAR_MAC_1904
    book.active.append(["date", "hour", "text"])
    book.active.append([datetime.datetime(1902, 3, 7, 18), datetime.time(9, 30), "x"])
    buffer = io.BytesIO()
    book.save(buffer)
    (document,) = reading({"a.xlsx": buffer.getvalue()}).documents
    assert (document.date.label, document.metadata["hour"]) == ("1902-03-07", "09:30:00")


@pytest.mark.parametrize(
    "table", ["date,text\n-18186,x\n725,y\n-900,z\n-7000,w\n", "created_at,text\n39889.4166666667,x\n"]
)
def test_a_spreadsheets_day_numbers_date_nothing_and_stop_the_path(reading, table):
    result = reading({"2020.csv": table})
    assert (result.dates, set(result.kinds)) == ([], {"bad_date"})


def test_listed_records_that_lack_the_named_date_are_rejected_for_that(reading):
    line = '{"data": [{"created_at": "2021-04-08", "text": "It froze."}]}\n'
    assert reading({"a.jsonl": line}, date_field="written").kinds == {"no_date": 1}


def test_day_numbers_are_known_among_dates_that_stayed_text(reading):
    table = "date,text\n" + "1850-03-17,x\n" * 5 + "725,x\n3000,x\n4000,x\n"
    result = reading({"a.csv": table})
    assert (result.dates, result.kinds) == (["1850-03-17"] * 5, {"bad_date": 3})
