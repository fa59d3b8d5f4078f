"""Tables that describe the documents within a file, and rows that describe nothing."""

from pathlib import Path

import pytest

from tests.archive.samples import read_all, write, zipped
from xllexeme.archive.listing.sources import list_sources
from xllexeme.archive.options import ReadOptions

CASES = Path(__file__).parents[1] / "cases"
SPEECHES = "spk-1\tThe bridge fell.\nspk-2\tPaint it.\n"
ROWS = "Text_ID\tID\tDate\tParty\nsitting\tspk-1\t1996\tBlue\nsitting\tspk-2\t2018\tGreen\n"


def values(result, name):
    return [document.metadata.get(name) for document in result.documents]


def test_each_line_of_parlamint_text_has_its_own_row():
    result = read_all(CASES / "parlamint-text-ids")
    assert result.texts == ["The bridge needs paint.", "The budget has no room for paint."]
    assert (values(result, "speaker_party"), result.rejections) == (["Blue", "Green"], [])


def test_a_table_named_after_a_file_describes_its_documents():
    result = read_all(CASES / "parlamint-meta-tables")
    assert (result.dates, result.rejections) == (["2016-03-01"] * 2 + ["2021-10-05"] * 2, [])
    assert values(result, "speaker_party") == ["Blue", "Green"] * 2


@pytest.mark.parametrize("table", ["sitting-meta.tsv", "sitting_meta.tsv", "metadata.tsv"])
@pytest.mark.parametrize("in_zip", [False, True])
def test_rows_by_id_wherever_the_table_lies(reading, table, in_zip):
    files = {"sitting.txt": SPEECHES, table: ROWS}
    result = reading({"2021.zip": zipped(files)} if in_zip else files)
    assert (result.dates, values(result, "party")) == (["1996", "2018"], ["Blue", "Green"])


def test_a_speech_without_a_row_gets_only_what_all_rows_say(reading):
    result = reading(
        {"sitting.txt": SPEECHES + "spk-3\tNo.\n", "sitting-meta.tsv": ROWS.replace("2018", "1996")}
    )
    assert (result.dates, values(result, "party")) == (["1996"] * 3, ["Blue", "Green", None])


def test_a_file_that_is_named_alone_finds_its_table(tmp_path):
    write(tmp_path, {"sitting.txt": SPEECHES, "sitting-meta.tsv": ROWS})
    assert read_all(tmp_path / "sitting.txt").dates == ["1996", "2018"]


def test_a_file_is_read_again_only_when_its_own_table_changes(tmp_path):
    def stamps():
        return [source.stamp for source in list_sources(str(tmp_path), ReadOptions())[0]]

    write(tmp_path, {"a.txt": SPEECHES, "a-meta.tsv": ROWS, "b.txt": SPEECHES, "b-meta.tsv": ROWS})
    before = stamps()
    write(tmp_path, {"b-meta.tsv": ROWS.replace("Blue", "Red")})
    assert [old == new for old, new in zip(before, stamps(), strict=True)] == [True, False]


def test_a_table_of_texts_is_read_whatever_it_is_called(reading):
    table = "date,text\n1850,The ferry crossed at dawn.\n"
    result = reading({"a-meta.csv": table, "b-meta.csv": table, "1900/b.txt": "x", "b.jsonl": ""})
    assert result.dates == ["1900", "1850", "1850"]


def test_coca_texts_are_dated_by_the_table_of_sources(tmp_path):
    files = {"texts/fic.txt": "@@11 One .\n@@12 Two .\n", "sources.txt": "textID\tyear\n11\t1991\n12\t2016\n"}
    write(tmp_path, files)
    assert read_all(tmp_path / "texts", metadata=str(tmp_path / "sources.txt")).dates == ["1991", "2016"]


@pytest.mark.parametrize(("in_zip", "kind"), [(False, "unmatched_row"), (True, "unmatched_member_row")])
@pytest.mark.parametrize(("name", "count"), [("leter.txt", 1), ("letter.txt", 0)])
def test_rows_that_match_no_file_are_counted(reading, in_zip, kind, name, count):
    files = {f"2019/{name}": "x", "2019/note.txt": "y"}
    table = {"metadata.csv": "file,date\nletter.txt,1925\nnote.txt,1935\n"}
    assert reading(table | ({"a.zip": zipped(files)} if in_zip else files)).skipped[kind] == count
