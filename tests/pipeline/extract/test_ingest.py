"""No document is lost or doubled, whatever the format of a feed and however the store began."""

from functools import partial

import pytest

import xllexeme
from tests import corpus
from tests.archive.samples import jsonl, write
from tests.pipeline.extract.formats import FORMATS, as_jsonl, rows, sentence
from xllexeme import UserError

NIGHTS = [["monday", "moon"], ["tuesday", "tune"], ["friday", "fries"]]


@pytest.fixture
def extract(spark, tmp_path):
    """Return a function that runs the stage which settles a store's documents."""
    return partial(
        xllexeme.run, store=tmp_path / "store", stages=["extract"], periods=corpus.PERIODS, min_count=1
    )


@pytest.fixture
def archive(extract, tmp_path):
    """Eight documents in two files, which the store already holds."""
    folder = corpus.write(tmp_path / "archive", corpus.documents(8), files=2)
    extract(folder)
    return folder


def put(path, content):
    write(path.parent, {path.name: content})
    return path


def tally(summary):
    return [summary[name] for name in ("documents", "added", "replaced", "removed")]


def held(summary):
    return [rejection["file"] for rejection in summary["rejected"] if rejection["kind"] == "held_back"]


@pytest.mark.parametrize("ending", FORMATS)
def test_the_nights_of_a_feed_stay_once_in_every_format(extract, archive, ending):
    feed = archive / f"today.{ending}"
    spelt = FORMATS[ending]
    assert tally(extract(put(feed, spelt(NIGHTS[0])), append=True)) == [10, 2, 0, 0]
    assert tally(extract(put(feed, spelt([*NIGHTS[1], NIGHTS[0][1]])), append=True)) == [12, 2, 0, 0]
    feed.touch()
    assert tally(extract(archive, match="form")) == [12, 0, 0, 0]


@pytest.mark.parametrize("ending", ["parquet", "xml", "conllu", "zip"])
def test_a_file_that_is_cut_off_loses_nothing(extract, archive, ending):
    whole = FORMATS[ending](NIGHTS[0] + NIGHTS[1])
    file = put(archive / f"rows.{ending}", whole)
    extract(archive)
    summary = extract(put(file, whole[: len(whole) * 2 // 3]).parent)
    assert (tally(summary), held(summary)) == ([12, 0, 0, 0], [file.name])


def test_a_vanished_metadata_table_takes_no_document_with_it(extract, archive):
    write(archive, {f"letters/{word}.txt": sentence(word) for word in NIGHTS[0]})
    listing = "file,date,genre\nmonday.txt,1990,a\nmoon.txt,1991,a\n"
    table = put(archive / "letters" / "metadata.csv", listing)
    assert tally(extract(archive)) == [10, 2, 0, 0]
    table.unlink()
    summary = extract(archive)
    assert (tally(summary), held(summary)) == ([10, 0, 0, 0], ["letters/monday.txt", "letters/moon.txt"])
    put(table, listing)
    summary = extract(archive)
    assert (tally(summary), summary["rejected"]) == ([10, 0, 0, 0], [])


def test_new_metadata_replaces_a_text_file(extract, archive):
    put(archive / "letters" / "monday.txt", sentence("monday"))
    table = put(archive / "letters" / "metadata.csv", "file,date,genre\nmonday.txt,1990,a\n")
    extract(archive)
    put(table, "file,date,genre\nmonday.txt,1990,b\n")
    assert tally(extract(archive)) == [9, 0, 1, 0]


@pytest.mark.parametrize("is_folder", [False, True])
def test_a_store_can_begin_with_an_append(extract, tmp_path, is_folder):
    file = put(tmp_path / "feed" / "today.jsonl", jsonl(*corpus.documents(8)))
    feed = file.parent if is_folder else file
    assert tally(extract(feed, append=True)) == [8, 8, 0, 0]
    put(file, as_jsonl(NIGHTS[0]))
    assert tally(extract(feed, append=True)) == [10, 2, 0, 0]
    assert tally(extract(feed)) == [10, 0, 0, 0]


def test_an_archive_does_not_replace_a_first_append_unasked(extract, tmp_path):
    extract(put(tmp_path / "feed" / "today.jsonl", jsonl(*corpus.documents(8))), append=True)
    archive = put(tmp_path / "archive" / "rows.jsonl", as_jsonl(NIGHTS[0])).parent
    with pytest.raises(UserError, match="--append would add to them"):
        extract(archive)
    assert tally(extract(archive, append=True)) == [10, 2, 0, 0]


def test_an_archive_can_be_a_single_file(extract, tmp_path):
    documents = corpus.documents(8)
    file = put(tmp_path / "archive" / "all.jsonl", jsonl(*documents))
    extract(file)
    assert tally(extract(put(file, jsonl(*documents[1:])))) == [7, 0, 0, 1]
    assert tally(extract(put(file.with_name("today.jsonl"), as_jsonl(NIGHTS[0])), append=True)) == [
        9,
        2,
        0,
        0,
    ]
    with pytest.raises(UserError):
        extract(file.with_name("missing.jsonl"))
    assert held(extract(put(file, ""))) == ["all.jsonl"]
    put(file, jsonl(*documents[1:]))
    assert tally(extract(file.parent)) == [9, 0, 0, 0]


@pytest.mark.parametrize("is_folder", [False, True])
def test_a_feed_that_holds_the_archive_does_not_double_it(extract, tmp_path, is_folder):
    documents = corpus.documents(8)
    file = put(tmp_path / "all" / "archive" / "rows.jsonl", jsonl(*documents))
    archive = file.parent if is_folder else file
    extract(archive)
    put(file, jsonl(documents[0] | {"text": sentence("corrected")}, *documents[1:]))
    put(tmp_path / "all" / "today.jsonl", as_jsonl(NIGHTS[0]))
    assert tally(extract(tmp_path / "all", append=True)) == [10, 2, 1, 0]
    assert tally(extract(archive)) == [10, 0, 0, 0]


def test_two_feeds_of_one_file_name_stay_apart(extract, archive, tmp_path):
    def send(agency, words):
        named = [row | {"id": str(number)} for number, row in enumerate(rows(words))]
        return tally(extract(put(tmp_path / agency / "today.jsonl", jsonl(*named)), append=True))

    assert send("north", NIGHTS[0]) == [10, 2, 0, 0]
    assert send("south", NIGHTS[1]) == [12, 2, 0, 0]
    assert send("north", ["corrected"]) == [12, 0, 1, 0]
    put(archive / "today.jsonl", as_jsonl(NIGHTS[2]))
    assert tally(extract(archive)) == [14, 2, 0, 0]


def test_a_new_setting_takes_nothing_from_a_feed(extract, archive, tmp_path):
    feed = tmp_path / "feed"
    put(feed / "old.jsonl", as_jsonl(NIGHTS[0]))
    extract(feed, append=True)
    put(feed / "new.jsonl", as_jsonl(NIGHTS[1]).replace('"text"', '"story"'))
    summary = extract(feed, append=True, text_field="story")
    assert (tally(summary), held(summary)) == ([12, 2, 0, 0], [str(feed / "old.jsonl")])
    summary = extract(feed, append=True, text_field="")
    assert (tally(summary), held(summary)) == ([12, 0, 0, 0], [str(feed / "new.jsonl")])
    assert tally(extract(feed, append=True, confirm=True)) == [10, 0, 0, 2]


def test_a_feed_under_two_spellings_is_one_feed(extract, archive, tmp_path):
    feed = put(tmp_path / "feed" / "today.jsonl", jsonl(rows(["monday"])[0] | {"id": "a"}))
    extract(feed, append=True)
    put(feed, jsonl(rows(["corrected"])[0] | {"id": "a"}))
    assert tally(extract(feed.parent, append=True)) == [9, 0, 1, 0]
