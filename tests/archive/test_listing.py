import os
import pickle
import subprocess
import sys

import pytest

from tests.archive.samples import jsonl, read_all, write
from tests.archive.test_ocr import ISSUE
from xllexeme.archive.listing.sources import list_sources
from xllexeme.archive.options import ReadOptions
from xllexeme.archive.reading import read, split
from xllexeme.common.errors import UserError


def stamps(archive, only=None):
    sources, _ = list_sources(str(archive), ReadOptions(), only)
    assert pickle.loads(pickle.dumps(sources)) == sources
    return {source.path: source.stamp for source in sources}


def changed(archive, files):
    before = stamps(archive)
    after = stamps(write(archive, files))
    return [path for path in after if after[path] != before[path]]


def test_what_lies_beside_documents_is_not_read(reading):
    others = (
        "README.md readme_en.txt LICENSE.txt ._1850.txt .git/1850.txt __MACOSX/1850.txt 1850.jp2 ~$a.xlsx"
    )
    others += " store/xllexeme-store.json store/deep/1850.parquet manifest.json _SUCCESS"
    result = reading(dict.fromkeys([*others.split(), "license_act_1850.txt", "1850.mobi"], "x"))
    assert result.ids == ["license_act_1850.txt"]
    assert [(rejection.file, rejection.kind) for rejection in result.rejections] == [
        ("1850.mobi", "unsupported")
    ]


def test_documents_with_names_like_those_of_other_files_are_read(reading):
    files = dict.fromkeys(["1850/licence_to_kill.txt", "1850/Manifest.txt", "1850/source.txt"], "x")
    assert reading(files | {"texts_with_metadata.csv": "date,text\n1850,x\n"}).texts == ["x"] * 4


def test_a_missing_or_empty_archive_is_an_error(tmp_path):
    with pytest.raises(UserError, match="no such file"):
        stamps(tmp_path / "nowhere")
    with pytest.raises(UserError, match="no files to read"):
        stamps(write(tmp_path, {"README.md": "x", "a.mobi": "x"}))


def test_one_file_is_an_archive(tmp_path):
    write(tmp_path, {"a.txt": "x", "1900.txt": "y", "metadata.csv": "file,year\na,1850\n"} | ISSUE)
    assert read_all(tmp_path / "a.txt").dates == ["1850"]
    assert read_all(tmp_path / "issue/mets.xml").texts == read_all(tmp_path / "issue").texts


def test_links_pipes_and_odd_names_stop_nothing(tmp_path):
    write(tmp_path, {"a/1850.txt": "x", os.fsdecode(b"1850\xff.txt"): "x"})
    (tmp_path / "a/loop").symlink_to(tmp_path)
    (tmp_path / "1851.txt").symlink_to("gone")
    os.mkfifo(tmp_path / "1852.txt")
    result = read_all(tmp_path)
    assert (result.ids, result.kinds) == (["a/1850.txt"], {"bad_name": 1, "io_error": 1})


def test_a_file_that_vanishes_is_told_from_a_damaged_one(tmp_path):
    write(tmp_path, {"1850.txt": "x", "1851.txt.bz2": "not bzip2"})
    archive, options = str(tmp_path), ReadOptions()
    sources, _ = list_sources(archive, options)
    (tmp_path / "1850.txt").unlink()
    found = [item for source in sources for item in read(archive, *split(archive, source, options), options)]
    assert [rejection.kind for rejection in found] == ["io_error", "unreadable"]


def test_a_stamp_follows_all_that_reading_depends_on(tmp_path):
    table = "id,year\na,1850\nb,{}\n"
    write(
        tmp_path,
        {"a.txt": "x", "b.txt": "x", "c.jsonl": jsonl({"text": "x"}), "metadata.csv": table.format(1850)},
    )
    assert changed(tmp_path, {}) == []
    assert changed(tmp_path, {"a.txt": "xy"}) == ["a.txt"]
    assert changed(tmp_path, {"metadata.csv": table.format("c. 1860")}) == ["b.txt", "c.jsonl"]
    write(tmp_path, ISSUE)
    assert changed(tmp_path, {"issue/alto/2.xml": "<alto/>"}) == ["issue/mets.xml"]


@pytest.mark.parametrize(
    ("only", "expected"),
    [
        (["new/a.txt", "gone.txt"], ["new/a.txt"]),
        (["./new/"], ["new/a.txt", "new/b.txt"]),
        (["issue/alto/2.xml"], ["issue/mets.xml"]),
        (["issue/mets.xml"], ["issue/mets.xml"]),
        (["store/t/a.parquet", "new/.a.txt"], []),
    ],
)
def test_a_part_is_listed_as_it_is_in_the_whole(tmp_path, only, expected):
    names = [
        "old.txt",
        "new/a.txt",
        "new/b.txt",
        "new/.a.txt",
        "store/xllexeme-store.json",
        "store/t/a.parquet",
    ]
    write(tmp_path, dict.fromkeys(names, "x") | ISSUE | {"metadata.csv": "file,year\na,1850\n"})
    whole = stamps(tmp_path)
    assert stamps(tmp_path, only) == {path: whole[path] for path in expected}


def test_a_part_must_lie_within_the_archive(tmp_path):
    with pytest.raises(UserError, match="within the archive"):
        stamps(tmp_path, ["../a.txt"])


@pytest.mark.parametrize(
    "setting",
    [{"encoding": "klingon"}, {"encoding": "hex"}, {"min_ocr_confidence": 80}, {"max_document_mb": 0}],
)
def test_bad_options_name_their_flag(setting):
    with pytest.raises(UserError, match=next(iter(setting)).replace("_", "-")):
        ReadOptions(**setting)


def test_listing_imports_no_heavy_library():
    code = "import sys, xllexeme.archive.reading; print({'pyarrow', 'lxml', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
