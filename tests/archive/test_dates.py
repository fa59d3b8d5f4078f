import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.archive.samples import jsonl
from xllexeme.archive.metadata.dates import parse_date
from xllexeme.archive.metadata.path_dates import date_in_path
from xllexeme.archive.problems import Unreadable

NO_DATES = "|n.d.|3/7/50|7 March 50|Mar-50|43831|9999|0000|12|before 1850|after 1850|1850-|1850/..|1859-1850"
SPELLINGS = {
    "1850": "1850|1850.0| 1850 |c. 1850|ca.1850|[1850?]|1,850|circa 1850|AD 1850|１８５０|03/07/1850"
    "|1.85E+03|spring 1850|1850-00-00|1850, no. 123",
    "1850-03": "1850-03|March 1850|03/1850|185003",
    "1850-03-07": "1850-03-07|1850/3/7|18500307|7.3.1850|7 March 1850|March 7th, 1850|07-Mar-1850"
    "|7. März 1850"
    "|1850-03-07T23:30:00-05:00|1850-03-07 00:00:00.000Z|Thu, 07 Mar 1850 10:00:00 +0100|1850年3月7日"
    "|7 de marzo de 1850|1850-03-07T10:00|-3781209600000",
    "1850-03-27": "27/03/1850|3/27/1850|3/27/1850 12:00:00 AM",
    "1850/1859": "1850s|1850's|the 1850s|185X|185-|[185-?]|1850-1859|1850–59|1850 to 1859|1850/1859|1850er"
    "|between 1850 and 1859|1850-03-07/1859-12-31",
    "1850/1869": "1850s-60s|1850s to 1860s|1850-01-01 - 1869-12-31",
    "1800/1899": "19th century|18--|18XX|19. Jh.",
    "1700/1899": "18th-19th century",
    "1699/1700": "1699/1700|1699/00",
    "0800": "800|c. 800|0800",
    "0079": "AD 79|79 CE|0079",
    "1066-10-14": "1066-10-14|14 October 1066",
    "-0044": "44 BC|44 B.C.E.|-44",
    "2001-09-09": "1000000000|1000000000000",
}


@pytest.mark.parametrize(("label", "value"), [(k, v) for k, vs in SPELLINGS.items() for v in vs.split("|")])
def test_date_spellings(label, value):
    assert parse_date(value).label == label


@pytest.mark.parametrize("value", [*NO_DATES.split("|"), "vol. 123"])
def test_what_names_no_year_is_no_date(value):
    assert parse_date(value) is None


@given(st.dates().filter(lambda date: 1000 <= date.year <= 2099))
def test_the_year_survives_every_format(date):
    for pattern in ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%B %d, %Y", "%a %d %b %Y", "%Y%m%d"):
        parsed = parse_date(date.strftime(pattern))
        assert (parsed.first_year, parsed.last_year) == (date.year, date.year)
        assert date.isoformat().startswith(parsed.label)


@given(st.text("0123456789-/. :sTxbc?th²", max_size=24))
def test_any_value_gives_an_ordered_range_or_nothing(value):
    date = parse_date(value)
    assert date is None or date.first_year <= date.last_year


@pytest.mark.parametrize(
    ("path", "label"),
    {
        "1790-Washington-1.txt": "1790",
        "corpus_1946-2022.tar/Session 47 - 1992/USA_47_1992.txt": "1992",
        "0002647/1824/0217/0002647_18240217_0001.xml": "1824-02-17",
        "times/1824/02/17/a.txt": "1824-02-17",
        "1918_267_1129.xml": "1918",
        "1850/page_1900.txt": "1850",
        "1850/1234.txt": "1850",
        "1850s/a.txt": "1850/1859",
        "1850-1899/a.txt": "1850/1899",
        "scans_2019/letter_1850_scanned-2019-03-01.txt": "1850",
        "sotu1850.txt": "1850",
        "1215_magna_carta.txt": "1215",
        "ENG18400_Trollope.xml": None,
        "doc1850.txt": None,
        "part-2001.jsonl": None,
    }.items(),
)
def test_dates_in_paths(path, label):
    date = date_in_path(path)
    assert (date and date.label) == label


@pytest.mark.parametrize("path", ["orwell_1984_1949.txt", "1850/1900.txt"])
def test_rival_years_in_a_path_are_refused(path):
    with pytest.raises(Unreadable, match="could mean"):
        date_in_path(path)


def test_a_field_outranks_the_table_which_outranks_the_path(reading):
    result = reading(
        {
            "1900.jsonl": jsonl(
                {"id": "a", "date": 1700, "text": "x"}, {"id": "b", "date": "NA", "text": "x"}
            ),
            "metadata.csv": "id,year\na,1800\nb,1801\n1901,1802\n",
            "1901.txt": "x",
            "1902.txt": "x",
        }
    )
    assert result.dates == ["1700", "1801", "1802", "1902"]


@pytest.mark.parametrize("odd", [{}, {"date": None}, {"date": "soon"}])
def test_the_name_of_an_export_does_not_date_its_undated_rows(reading, odd):
    result = reading({"dump-2023.jsonl": jsonl(odd | {"text": "x"}, {"date": 1850, "text": "y"})})
    assert result.dates == ["1850"]
    assert [rejection.reason[:7] for rejection in result.rejections] == ["line 1:"]


def test_dates_of_digitisation_are_not_used(reading):
    row = {"date_scanned": "2019", "modified": "2020", "timestamp": "2021", "text": "x"}
    assert reading({"a.jsonl": jsonl(row)}).kinds == {"no_date": 1}
    assert reading({"a.jsonl": jsonl(row)}, date_field="Timestamp").dates == ["2021"]


def test_each_document_says_where_its_date_came_from(reading):
    files = {"a.jsonl": jsonl({"year": 1700, "text": "x"}), "metadata.csv": "id,year\nb,1800\n"}
    result = reading(files | {"b.txt": "x", "c_1900.txt": "x"})
    assert [document.date_source for document in result.documents] == ["field year", "metadata table", "path"]
