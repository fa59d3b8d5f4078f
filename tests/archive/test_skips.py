"""Every file is read, rejected by name, or counted under a reason for skipping."""

import bz2
import gzip
import io
import os
import struct
import tarfile
import zipfile
import zlib

import pytest

from tests.archive.samples import jsonl, read_all, tarred, write, zipped
from tests.corpus import ROOT

CASES = ROOT / "tests/cases"
BESIDE = {
    "1850/a.txt": "The ferry left.",
    "1850/a.jp2": "x",
    "1850/b.TIF": "x",
    "1850/._a.txt": "x",
    "1850/LICENSE.txt": "x",
    "license.txt": "x",
    "README.md": "x",
    "sums.md5": "x",
    "fetch.py": "x",
    "1851.txt.part": "x",
    "stopwords.csv": "word,count\nthe,9\n",
    "metadata.csv": "file,author\na,Eliot\n",
    "1850/a.mp3": "x",
}
POSTS = jsonl({"created_utc": 1200000000, "body": "The ferry left."}, {"year": 2009, "body": "It came."})


@pytest.mark.parametrize("piece_bytes", [1, 1 << 24])
@pytest.mark.parametrize("packed", [BESIDE, {"x.zip": zipped(BESIDE)}, {"x.tar": tarred(BESIDE)}])
def test_each_file_is_counted_once_in_a_folder_or_a_container(reading, packed, piece_bytes):
    result = reading(packed, piece_bytes=piece_bytes)
    assert (result.texts, result.kinds) == (["The ferry left."], {"unsupported": 1})
    once = dict.fromkeys(["hidden", "checksum", "code", "unfinished", "no_documents", "metadata"], 1)
    assert result.skipped == once | {"image": 2, "documentation": 3}


def test_stores_pipes_and_loops_are_counted(tmp_path):
    write(tmp_path, {"1850.txt": "x", "store/xllexeme-store.json": "{}", "store/t/a.parquet": "x"})
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "1851.txt")
    assert read_all(tmp_path).skipped == {"store": 1, "special": 2}


def test_links_and_replaced_members_of_a_tar_file_are_counted(reading):
    buffer = io.BytesIO(tarred({"1850.txt": "old"}))
    with tarfile.open(fileobj=buffer, mode="a") as archive:
        link = tarfile.TarInfo("1851.txt")
        link.type = tarfile.SYMTYPE
        archive.addfile(link)
        newer = tarfile.TarInfo("1850.txt")
        newer.size = 3
        archive.addfile(newer, io.BytesIO(b"new"))
    result = reading({"x.tar": buffer.getvalue(), "empty.zip": zipped({})})
    assert (result.texts, result.skipped) == (["new"], {"special": 1, "superseded": 1, "no_documents": 1})


def test_a_text_that_is_named_like_documentation_or_metadata_is_rejected_by_name():
    rejected = {why.file: why.kind for why in read_all(CASES / "skipped-files").rejections}
    assert rejected["1950/Licence.txt"] == rejected["articles_metadata.csv"] == "bad_name"


def test_no_file_with_dated_text_is_skipped():
    result = read_all(CASES / "skipped-files")
    named = {why.file for why in result.rejections} | {id.partition("#")[0] for id in result.ids}
    assert named >= {"tweets.csv", "no-header_1999.csv", "posts.json"} and not result.skipped


def test_a_metadata_table_of_texts_is_read_if_there_is_nothing_else():
    assert read_all(CASES / "skipped-files/articles_metadata.csv").dates == ["1901", "1951"]


def test_a_metadata_table_may_have_a_summary_of_each_file(reading):
    result = reading({"a.txt": "x", "metadata.csv": "file,year,content\na.txt,1850,a letter about ferries\n"})
    assert (result.dates, result.rejections) == (["1850"], [])


def test_zstd_with_a_long_window_is_read():
    result = read_all(CASES / "zstd-long-window")
    assert (len(result.documents), result.rejections) == (2, [])


def test_a_dump_without_an_extension_is_json_lines():
    result = read_all(CASES / "pushshift-file-names/RC_2008-01.bz2")
    assert (result.ids[0], result.dates[0]) == ("c1", "2008-01-10")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("RC_2008-01", POSTS),
        ("AA/wiki_00", POSTS),
        ("comments.bz2", bz2.compress(POSTS.encode())),
        ("c4.00001-of-01024.gz", gzip.compress(POSTS.encode())),
        ("posts.jsonl.1", POSTS),
        ("download", tarred({"a.jsonl": POSTS})),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
@pytest.mark.parametrize("piece_bytes", [20, 1 << 24])
def test_the_content_tells_the_format_where_the_name_does_not(reading, name, content, piece_bytes):
    assert reading({name: content}, piece_bytes=piece_bytes).texts == ["The ferry left.", "It came."]


def test_other_files_without_an_extension_are_rejected_by_name(reading):
    result = reading({"1850/AUTHORS": "A. Smith", "1850/b.gz": gzip.compress(b"\0\1"), "c.bak": POSTS})
    assert (result.documents, result.kinds) == ([], {"unsupported": 3})


def test_zip_names_without_the_utf8_flag_find_their_rows():
    result = read_all(CASES / "zip-names-without-utf8-flag")
    assert dict(zip(result.ids, result.dates, strict=True)) == {
        "batch-2019.zip/письмо.txt": "1925",
        "batch-2019.zip/заметка.txt": "1935",
        "batch-2019.zip/plain.txt": "1985",
    }


def zip_with_name(name, extra=b"", others=()):
    """The standard library would write the name as UTF-8, so it is put in afterwards."""
    placeholder = b"#" * len(name)
    info = zipfile.ZipInfo(placeholder.decode())
    info.extra = extra
    buffer = io.BytesIO(zipped(dict(others)))
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.writestr(info, "text")
    return buffer.getvalue().replace(placeholder, name)


@pytest.mark.parametrize(
    ("name", "code_page"),
    [("表紙.txt", "cp932"), ("书信.txt", "gbk"), ("łąka.txt", "cp852"), ("Brücke.txt", "cp437")],
)
def test_a_table_inside_tells_the_code_page(reading, name, code_page):
    table = {"metadata.csv": f"file,year\n{name},1925\n"}
    result = reading({"x.zip": zip_with_name(name.encode(code_page), others=table)})
    assert (result.ids, result.dates) == ([f"x.zip/{name}"], ["1925"])


def test_without_a_table_a_name_is_read_as_the_zip_format_says(reading):
    assert reading({"1850.zip": zip_with_name("Brücke.txt".encode("cp437"))}).ids == ["1850.zip/Brücke.txt"]
    name = "письмо.txt".encode("cp866")
    field = struct.pack("<BI", 1, zlib.crc32(name)) + "письмо.txt".encode()
    extra = struct.pack("<HH", 0x7075, len(field)) + field
    assert reading({"1850.zip": zip_with_name(name, extra)}).ids == ["1850.zip/письмо.txt"]


def test_tar_names_that_are_not_utf8_stay_apart(reading):
    names = [os.fsdecode(name.encode("cp1251")) for name in ("мост.txt", "река.txt")]
    files = {"x.tar": tarred(dict.fromkeys(names, "x")), "metadata.csv": "file,year\nмост,1925\nрека,1935\n"}
    assert reading(files).dates == ["1925", "1935"]
