"""Scans, web pages and files without an extension that lie beside a corpus do not stop a run."""

import pytest

import xllexeme
from tests import corpus
from tests.archive.made_files import page
from tests.archive.samples import write
from xllexeme import UserError

SIDE_FILES = {f"site/{name}{end}": page() for name in "abc" for end in (".html", ".pdf", "")}


def test_rejected_side_files_stop_neither_a_run_nor_a_quiet_night(spark, one_pass_model, tmp_path):
    archive = write(corpus.write(tmp_path / "archive", corpus.documents(), files=2), SIDE_FILES)
    settings = {"model": one_pass_model, **corpus.SETTINGS}
    documents = xllexeme.run(archive, tmp_path / "store", **settings)["documents"]
    assert documents == len(corpus.documents())
    write(archive, {"notes": "To do."})
    assert xllexeme.run(archive, tmp_path / "store", append=True, **settings)["documents"] == documents


def test_a_web_site_that_is_mostly_rejected_is_refused(spark, one_pass_model, tmp_path):
    archive = write(tmp_path / "archive", SIDE_FILES | {"1850.html": page(), "1950.html": page()})
    with pytest.raises(UserError, match="2 documents were read and 9 rejected"):
        xllexeme.run(archive, tmp_path / "store", model=one_pass_model, **corpus.SETTINGS)
