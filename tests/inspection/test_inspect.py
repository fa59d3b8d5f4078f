"""`inspect` shows what a run would make of a small archive, exactly."""

import json
import subprocess
import sys
import unicodedata

import pytest

import xllexeme
from tests.archive.samples import jsonl, write, zipped
from tests.corpus import ROOT

FERRY = "The ferries left the harbour before dawn, and nobody on the quay saw them go."
GERMAN = "Die Fähre verließ den Hafen vor Sonnenaufgang, und niemand am Ufer sah sie davonfahren."
ROWS = [
    {"id": "a", "date": "1850-03-07", "year": 1850, "text": FERRY, "body": "ferry news", "genre": "news"},
    {"id": "b", "date": "1950s", "year": 1950, "text": f"{FERRY} Again.", "body": "more", "genre": "letter"},
]
FILES = {
    "rows.jsonl": jsonl(*ROWS) + "not JSON\n",
    "x.zip": zipped({"1901/a.txt": f"Once. {FERRY}", "1901/a.jp2": "x", "b.txt": "The mill stood still."}),
    "metadata.csv": "file,year\nb.txt,1902\n",
    "talk.mp3": "x",
}


@pytest.fixture
def archive(tmp_path):
    return write(tmp_path / "archive", FILES)


def test_it_counts_what_is_read_rejected_and_skipped(archive):
    facts = xllexeme.inspect(archive, periods="1800-1899,1900-1949")
    assert (facts["sampled"], facts["files_read"], facts["documents"]) == (False, 2, 4)
    assert facts["formats"] == {"jsonl": 2, "text": 2}
    assert facts["years"] == {"1850": 1, "1901": 1, "1902": 1, "1950/1959": 1}
    assert facts["date_sources"] == {"field date": 2, "metadata table": 1, "path": 1}
    assert facts["fields"]["text"] == {"chosen": {"text": 2}, "candidates": ["body"]}
    assert facts["fields"]["date"] == {"chosen": {"date": 2}, "candidates": ["year"]}
    assert facts["periods"] == {"1800-1899": 1, "1900-1949": 2}
    assert facts["left_out"]["outside_periods"] == 1
    assert facts["first_lines"][0] == {"id": "a", "date": "1850-03-07", "text": FERRY}
    assert (facts["words"]["the"], facts["content_words"]["ferry"]) == (10, 3)
    assert (facts["language"], facts["warnings"]) == ("en", [])
    assert {row["file"]: row["kind"] for row in facts["rejected"]} == {
        "rows.jsonl": "bad_json",
        "talk.mp3": "unsupported",
    }
    skipped = {row["kind"]: (row["count"], row["example"]) for row in facts["skipped"]}
    assert skipped == {"image": (1, "x.zip/1901/a.jp2"), "metadata": (1, "metadata.csv")}


def test_flags_override_the_settings_file(archive, tmp_path, cli):
    write(tmp_path, {"run.toml": 'text_field = "body"\nwhere = ["genre=letter"]\nmodel = "absent"\n'})
    status, out, _ = cli(
        "inspect", archive, "--config", tmp_path / "run.toml", "--where=genre=news", "--json"
    )
    facts = json.loads(out)
    assert status == 0 and facts["fields"]["text"]["chosen"] == {"body": 2}
    assert (facts["periods"], facts["left_out"]["filtered_out"]) == ({"1850": 1}, 3)
    assert facts == xllexeme.inspect(archive, text_field="body", where=["genre=news"])


def test_the_table_shows_each_part(archive, cli):
    _, out, _ = cli("inspect", archive)
    shown = ["4 (jsonl: 2, text: 2)", "1950/1959: 1", "metadata table: 1", "other candidates: body", FERRY]
    shown += ["ferry: 3", "talk.mp3: is not named as", "images: 1, such as x.zip/1901/a.jp2"]
    assert [part for part in shown if part not in out] == []


def test_it_warns_of_settings_that_do_not_fit(tmp_path):
    write(tmp_path, {"1850.txt": GERMAN, "1950.txt": GERMAN})
    assert xllexeme.inspect(tmp_path, language="German")["warnings"] == []
    (warning,) = xllexeme.inspect(tmp_path)["warnings"]
    assert "looks like 'de'" in warning
    (warning,) = xllexeme.inspect(tmp_path, language="de", unit="author")["warnings"]
    assert "no document has the field 'author'" in warning
    assert xllexeme.inspect(tmp_path, pos="NOUN")["rejected_by_kind"] == {}
    assert xllexeme.inspect(tmp_path, pos="SUBST")["rejected_by_kind"] == {"language": 2}


def test_an_archive_with_nothing_to_read_is_described_too(tmp_path, cli):
    status, out, _ = cli("inspect", write(tmp_path, {"a.mbox": "x", "a.png": "x"}))
    assert status == 0 and "a.mbox: is not named as" in out and "a run would stop" in out


@pytest.mark.parametrize("flags", [["--periods", "soon"], ["--language", "elvish"], ["--where", "genre"]])
def test_a_bad_setting_is_one_line(archive, cli, flags):
    status, out, err = cli("inspect", archive, *flags)
    assert (status, out, err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_archive_text_cannot_drive_the_terminal(tmp_path, cli, flags):
    escape = "\x1b[2J\x9b31m\x07\u202e"
    row = {"id": escape, "date": 1850, "text": f"red {escape} ferry", escape: "x"}
    _, out, _ = cli("inspect", write(tmp_path, {"a.jsonl": jsonl(row), f"{escape}.mp3": "x"}), *flags)
    assert "ferry" in out and {char for char in out if unicodedata.category(char) in ("Cc", "Cf")} == {"\n"}


def test_one_noisy_file_or_kind_does_not_take_all_the_lines(tmp_path, cli):
    files = {"a.jsonl": "x\n" * 50, "b.zip": zipped({f"{number}.txt": "x" for number in range(50)})}
    files |= {f"c{number}.mp3": "x" for number in range(50)} | {"z.xml": "<"}
    _, out, _ = cli("inspect", write(tmp_path, files))
    assert [out.count(name) for name in ("a.jsonl:", "b.zip/", ".mp3:", "z.xml:")] == [1, 1, 7, 1]


def test_it_loads_no_spark_and_no_model(archive):
    code = (
        "import sys, xllexeme; xllexeme.inspect(sys.argv[1]); print({'pyspark', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, archive], text=True, cwd=ROOT) == "set()\n"


def test_a_language_that_a_file_states_is_heeded_however_short_its_text(tmp_path):
    write(tmp_path, {"1850.txt": FERRY, "1950.xml": '<TEI xml:lang="de"><text><p>Ja.</p></text></TEI>'})
    (warning,) = xllexeme.inspect(tmp_path)["warnings"]
    assert "1 of the documents state another language, such as 'de'" in warning
