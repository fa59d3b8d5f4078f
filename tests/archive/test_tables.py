"""Tables of documents, metadata tables, word lists and spelling tables."""

import csv
import datetime
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.archive.samples import marked_words, read_all, workbook, write
from xllexeme.archive.io.tables import read_table
from xllexeme.common.errors import UserError

ROWS = [["ID", "Date", "Text"], ["a", "1850", 'He said, "no;\nnever".'], ["b", "1950", "Straße"]]
WUG = "lemma\tpos\tdate\tgrouping\tidentifier\tcontext\tindexes_target_token\n"


def saved(rows, separator=",", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, **dialect).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [["Letters, 1850 to 1950; a list"], ["Date", "2020-01-01"], [], *ROWS],
        [["Letters", "", ""], ["", "", ""], ROWS[0], [], ROWS[1], ["", "", ""], ROWS[0], ROWS[2], []],
        [["", *row, ""] for row in ROWS],
        [row[::-1] for row in ROWS],
    ],
    ids=["clean", "titles", "gaps", "empty columns", "text first"],
)
def test_tables_as_people_save_them(reading, rows, separator):
    quoted = saved(rows, separator, quoting=csv.QUOTE_ALL)
    for name, content in [
        ("a.csv", "\ufeff" + saved(rows, separator)),
        ("a.tsv", quoted),
        ("a.xlsx", workbook(rows)),
    ]:
        result = reading({name: content})
        assert [list(row) for row in zip(result.ids, result.dates, result.texts, strict=True)] == ROWS[1:]
        assert not result.rejections


@given(
    st.lists(st.text('ab ,;"\n', min_size=1).filter(lambda t: t == t.strip()), min_size=1),
    st.sampled_from(",;\t"),
)
def test_whatever_a_csv_writer_quotes_reads_back(tmp_path_factory, texts, separator):
    content = saved([["date", "text", "page"], *([1850, text, 1] for text in texts)], separator)
    assert read_all(write(tmp_path_factory.mktemp("csv"), {"a.csv": content})).texts == texts


@pytest.mark.parametrize("layout", ["{date}\t{text}\n", "{text}\t{date}\n", "x\t{text}\t{date}\n"])
@pytest.mark.parametrize(
    "texts",
    [
        ['"Come in, he said', "and waited", 'for ever."'],
        ['"Never closed', "at all", "here"],
        ['"No," he said', '"Yes', '"Perhaps" so'],
    ],
)
def test_a_stray_quotation_mark_swallows_no_tsv_row(reading, layout, texts):
    rows = [layout.format(date=1850 + number, text=text) for number, text in enumerate(texts)]
    result = reading({"a.tsv": layout.format(date="date", text="text") + "".join(rows)})
    assert (result.texts, result.dates) == (texts, ["1850", "1851", "1852"])


def test_csv_rows_that_run_together_or_overflow_are_named(reading):
    result = reading({"a.csv": 'date,text\n1850,"Come in\n1851,he said"\n1852,one, two\n1853,sound\n'})
    assert result.texts == ["sound"]
    assert [rejection.reason[:19] for rejection in result.rejections] == [
        "line 2: a quotation",
        "line 4: 3 cells und",
    ]


def test_a_spreadsheets_day_number_is_not_taken_for_a_year(reading):
    result = reading({"a.csv": "date,text\n18590,x\n3000,y\n", "b.csv": "date,text\n"})
    assert result.kinds == {"bad_date": 2, "empty": 1} and "day number" in result.rejections[0].reason


def test_a_table_without_a_text_column_is_named_unless_it_is_only_a_list(reading):
    result = reading({"a.csv": "date,blurb\n1850,x\n", "people.csv": "person,party\nAdams,Federalist\n"})
    (rejection,) = result.rejections
    assert rejection.file == "a.csv" and "blurb" in rejection.reason and "--text-field" in rejection.reason


def test_wug_usages_mark_their_word(reading):
    rows = 'plane_nn\tnn\t1836\t1\tu1\t"Two planes"\t5:11\nplane_nn\tnn\t1918-1990\t2\tu2\t"A plane\t3:8\n'
    result = reading({"data/plane_nn/uses.csv": WUG + rows + "plane_nn\tnn\t1836\t1\tu3\tshort\t3:80\n"})
    assert list(map(marked_words, result.documents)) == [
        [("planes", "plane", "nn")],
        [("plane", "plane", "nn")],
    ]
    assert result.documents[1].date == ("1918/1990", 1918, 1918)
    assert result.kinds == {"bad_span": 1}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("metadata.csv", "file,date,author\ntexts/007.txt,1850-03-07,Eliot\n"),
        ("Metadata.TSV", "Our letters\r\n\r\nFile Name\tPub. Date\tAUTHOR\r\n007\t7 March 1850\tEliot\r\n"),
        (
            "letters_metadata.csv",
            "sep=;\nNo.;Scan;Datum;Author\n1;C:\\data\\texts\\007.TXT;07.03.1850;Eliot\n",
        ),
        (
            "texts/metadata.xlsx",
            workbook([["Notes"]], [["id", "date", "author"], [7, datetime.date(1950, 3, 7), "Eliot"]]),
        ),
    ],
    ids=range(4),
)
def test_metadata_tables_date_and_describe_files(reading, name, content):
    result = reading({name: content, "texts/007.txt": "x"})
    assert result.dates == ["1950-03-07" if name.endswith("xlsx") else "1850-03-07"]
    assert result.documents[0].metadata["author"] == "Eliot" and not result.rejections


def test_files_of_one_name_get_their_own_rows(reading):
    table = "path,year\nx/a.txt,1850\ny/a.txt,1950\nb.txt,1800\nb.txt,1900\n"
    result = reading({"metadata.csv": table} | dict.fromkeys(["x/a.txt", "y/a.txt", "z/a.txt", "b.txt"], "x"))
    assert (result.dates, result.kinds) == (["1850", "1950"], {"no_date": 1, "bad_date": 1})


def test_a_table_beside_the_archive_is_used_unless_it_is_anothers(tmp_path):
    write(tmp_path, {"texts/a.txt": "x", "other_metadata.csv": "file,year\na,1900\n"})
    assert read_all(tmp_path / "texts").kinds == {"no_date": 1}
    write(tmp_path, {"metadata.csv": "file,year\ntexts/a.txt,1850\n"})
    assert read_all(tmp_path / "texts").dates == ["1850"]
    assert read_all(tmp_path / "texts", metadata=str(tmp_path / "other_metadata.csv")).dates == ["1900"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        ("file,year\nb,1850\n", "--id-field"),
        (b"file\n\xe9\n", "--encoding"),
        ("file,year\na,1,2\n", "line 2"),
    ],
)
def test_a_named_table_that_cannot_be_used_is_an_error(tmp_path, content, cause):
    write(tmp_path, {"texts/a.txt": "x"} | ({"t.csv": content} if content else {}))
    with pytest.raises(UserError, match=cause):
        read_all(tmp_path / "texts", metadata=str(tmp_path / "t.csv"))


def test_a_header_of_unknown_names_is_found_by_its_width(tmp_path):
    write(tmp_path, {"t.csv": "My table\n\nLeft;Right\n1,5;2\n"})
    assert read_table(str(tmp_path / "t.csv")) == [{"left": "1,5", "right": "2"}]
