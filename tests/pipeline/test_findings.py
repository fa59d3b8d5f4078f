"""A run says what it has read before it encodes, and what it could not read even if it stops."""

import logging
import shutil
from functools import partial

import pytest

import xllexeme
from tests import corpus
from tests.archive.samples import write, zipped
from tests.archive.test_copies import FERRY, alto
from xllexeme import UserError


@pytest.fixture
def extract(spark, tmp_path, caplog):
    caplog.set_level(logging.INFO, "xllexeme")
    return partial(
        xllexeme.run, store=tmp_path / "store", stages=["extract"], periods=corpus.PERIODS, min_count=1
    )


def test_a_run_that_stops_names_every_file_that_it_could_not_read(extract, tmp_path, caplog):
    archive = shutil.copytree(corpus.ROOT / "tests/cases/rejections-hidden-by-stop", tmp_path / "archive")
    write(archive, {"AA/noisy.jsonl": "x\n" * 30})
    with pytest.raises(UserError, match="fewer than two periods"):
        extract(archive, confirm=True)
    # Of the case's six files, the hOCR page and the WET file can be read.
    unread = ["AA/wiki_00", "list-1997.mbox", "novel.epub", "wiki-20160305-pages.xml", "AA/noisy.jsonl"]
    assert [name for name in unread if f"rejected {name}:" not in caplog.text] == []
    assert "3 (html: 1, text: 1, warc: 1)" in caplog.text


def test_a_run_with_nothing_to_read_names_the_files(tmp_path, caplog):
    with pytest.raises(UserError, match="no files to read"):
        xllexeme.run(write(tmp_path / "archive", {"a\x1b.mbox": "x"}), tmp_path / "store", stages=["extract"])
    assert "rejected a .mbox:" in caplog.text


def test_the_short_form_is_of_this_runs_files_and_skips_are_no_rejections(extract, tmp_path, caplog):
    archive = corpus.write(tmp_path / "archive", corpus.documents(4))
    scans = {f"{number}.jp2": "x" for number in range(20)}
    summary = extract(write(archive, scans | {"scans.zip": zipped(scans), "more.zip": zipped(scans)}))
    assert (summary["skipped"], summary["rejected"]) == ({"image": 60}, [])
    assert all(part in caplog.text for part in ("4 (jsonl: 4)", "field date: 4", "image: 60"))
    caplog.clear()
    extract(archive)
    assert "dated by" not in caplog.text
    extract(write(archive, {"1850/a.txt": FERRY}))
    assert "1 (text: 1)" in caplog.text and FERRY in caplog.text


def test_a_page_stays_one_document_as_its_formats_come_and_go(extract, tmp_path):
    archive = write(corpus.write(tmp_path / "archive", corpus.documents(4)), {"1850/a.txt": FERRY})
    extract(archive)
    summary = extract(write(archive, {"1850/a.xml": alto(FERRY)}))
    assert (summary["documents"], summary["rejected"], summary["skipped"]) == (5, [], {"copy": 1})
    (archive / "1850/a.xml").unlink()
    summary = extract(archive)
    assert (summary["documents"], summary["rejected"], summary["skipped"]) == (5, [], {})
